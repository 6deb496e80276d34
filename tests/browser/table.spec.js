import { expect } from "@playwright/test";
import axe from "axe-core";
import { readFileSync } from "node:fs";
import { test, tilescope } from "./app.js";

const SCENARIO = "tests/fixtures/model/tiny.json";
const VALUES = "tests/fixtures/model/tiny.npz";

const table = (page) => page.getByRole("table", { name: "Operations" });
const names = (page) => table(page).getByRole("rowheader").getByRole("button");

/** Drops both files of the recording, and waits until every row has been tried in half. */
async function dropRecording(app) {
  const files = [VALUES, SCENARIO].map((path) => ({ name: path.split("/").pop(), bytes: [...readFileSync(path)] }));
  await app.page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, files);
  await expect(app.caption).toContainText("1 of 8 operations overflows in half");
  await app.idle();
}

test("a dropped recording is sorted by cycles, and the layer that overflows is stepped through", async ({
  app,
  page,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await dropRecording(app);
  await expect(app.caption).toContainText("Matrix multiplications and convolutions are not counted");
  await expect(app.caption).toContainText("a linear mapping is assumed");

  await app.click("Cycles");
  const cycles = (await page.locator("td.of-cycles").allTextContents()).map((text) => +text.replace(/\D/g, ""));
  expect(cycles).toHaveLength(8);
  expect(cycles).toEqual([...cycles].sort((a, b) => b - a));
  await expect(names(page).first()).toHaveText("topk");

  await table(page).getByRole("cell", { name: "none" }).click();
  await app.idle();
  await expect(page.getByRole("main")).toContainText("energyIn half precision, an overflow spoils 5 results.");
  const step = async () => Number((await app.status.textContent())?.match(/\d+/)?.[0]);
  const first = await step();
  await app.click("Next step");
  expect(await step()).toBe(first + 1);
  await app.click("Previous step", /Overflow at step/);
  await expect(app.side).toContainText("∞");

  await app.click("All 8 operations");
  await expect(names(page).first()).toHaveText("topk");
  await expect(app.button("energy")).toBeVisible();
});

test("the page saves the same CSV as the command line", async ({ app, page }) => {
  await dropRecording(app);
  const download = page.waitForEvent("download");
  await app.click("Save as CSV");
  const expected = tilescope(["export", SCENARIO, "--data", VALUES, "--format", "operations"]);
  expect(readFileSync(await (await download).path(), "utf8")).toBe(expected.toString());
});

test("the keyboard unfolds GPT-2's layers, opens one and comes back to it", async ({ app, page }) => {
  await app.open("gpt2.json", tilescope(["example", "gpt2-model"]));
  await expect(names(page)).toHaveText(["25 × layer norm", "12 × softmax"]);
  await app.button("25 × layer norm").focus();
  for (const key of ["Enter", "ArrowDown", "ArrowDown", "Enter"]) {
    await page.keyboard.press(key);
    await app.idle();
  }
  await expect(app.status).toBeVisible();
  await expect(page.locator(".tool b")).toHaveText("transformer.h.0.ln_2");
  await page.keyboard.press("Escape");
  await expect(app.button("transformer.h.0.ln_2")).toBeFocused();

  await app.field("Filter").pressSequentially("h.11 soft");
  await expect(names(page)).toHaveText(["transformer.h.11.attn.softmax"]);
  await app.field("Filter").pressSequentially("est");
  await expect(page.getByText("No operation matches.")).toBeVisible();
});

test("2,048 rows are filled in, and only those near the window are drawn", async ({ app, page }) => {
  const layers = [...Array(2048).keys()];
  const tensor = (layer) => ({ shape: [2], data: [layer === 2000 ? 300 : 1, 1], temporary: true });
  const scenario = {
    version: 1,
    target: { tiles: 4 },
    tensors: Object.fromEntries(layers.map((layer) => [`x${layer}`, tensor(layer)])),
    calls: layers.map((layer) => ({ reduce: { input: `x${layer}`, op: "square_add", result: `<i>${layer}` } })),
  };
  await app.open("long.json", JSON.stringify(scenario));
  await app.field("Group similar operations").uncheck();
  await expect(app.caption).toContainText("1 of 2,048 operations overflows", { timeout: 60_000 });
  await page.locator(".operations .rows").evaluate((rows) => rows.scrollTo(0, rows.scrollHeight));
  await expect(app.button("<i>2047")).toBeInViewport();
  expect(await names(page).count()).toBeLessThan(100);

  await app.click("<i>2040", "All 2,048 operations");
  await expect(app.button("<i>2040")).toBeInViewport();
  await app.click("Overflows");
  await expect(names(page).first()).toHaveText("<i>2000");
  await expect(names(page).first()).toBeInViewport();
  await app.field("Only overflows").check();
  await expect(names(page)).toHaveText(["<i>2000"]);
});

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 1280],
  ["dark", 360],
])) {
  test(`the table fits ${width} pixels, and axe finds nothing in ${colorScheme}`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 740 });
    await dropRecording(app);
    await page.evaluate(axe.source);
    const states = [
      () => app.idle(),
      () => app.field("Group similar operations").check(),
      () => app.click("3 × softmax", "Headroom"),
      () => app.click("blocks.1.attention.softmax"),
    ];
    for (const reach of states) {
      await reach();
      expect((await page.evaluate(() => window.axe.run())).violations).toEqual([]);
      const scrollers = page.locator("html, .operations .rows");
      expect(await scrollers.evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth))).toEqual([]);
    }
  });
}
