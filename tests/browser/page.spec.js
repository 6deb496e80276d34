// The page around the picture.
import { expect } from "@playwright/test";
import { test } from "./app.js";

test("the first screen says what to press, and is mostly picture", async ({ app, page }) => {
  await expect(app.caption).toContainText("Press Play");
  const area = async () => {
    const { width, height } = await page.locator(".stage").boundingBox();
    return width * height;
  };
  const first = await area();
  expect(first).toBeGreaterThan((1440 * 900 * 2) / 3);
  await app.tab("Plan");
  expect(await area()).toBeLessThan(first);
  await app.click("Fold the panel away", "Editor");
  expect(await area()).toBeGreaterThan(first);
});

test("something shows while the module loads, and a browser that cannot run it is told", async ({ browser }) => {
  const slow = await browser.newPage();
  await slow.route("**/*.wasm", () => {});
  await slow.goto("./", { waitUntil: "commit" });
  await expect(slow.getByText("Loading…")).toBeVisible();

  const old = await browser.newPage();
  await old.addInitScript(() => Reflect.deleteProperty(window, "WebAssembly"));
  await old.goto("./");
  await expect(old.getByRole("alert")).toContainText("This browser cannot run tilescope");
});

test("every example has its thumbnail", async ({ app, page }) => {
  await app.click("Examples");
  const addresses = await page
    .locator(".thumbnail")
    .evaluateAll((all) => all.flatMap((each) => each.getAttribute("style").match(/thumbnails\/[^)]+/g)));
  expect(addresses.length).toBeGreaterThan(30);
  for (const address of addresses) expect((await page.request.get(address)).ok(), address).toBe(true);
});

test("a tile that is named in text, typed in or listed can be gone to", async ({ app }) => {
  await app.example("Batch-norm statistics, NCHW");
  await app.press("PageDown");
  const named = app.caption.getByRole("button", { name: /^tile \d+$/ }).first();
  const name = await named.textContent();
  await named.click();
  await expect(app.side.getByRole("heading", { level: 2 })).toHaveText(name.replace("t", "T"));

  await app.press("g");
  await expect(app.field("Go to tile")).toBeFocused();
  await app.set("Go to tile", "1471");
  await expect(app.side.getByRole("heading", { level: 2 })).toHaveText("Tile 1471");
});

test("the tile table sorts, reaches every tile, and has no scroller of its own", async ({ app }) => {
  await app.example("Batch-norm statistics, NCHW");
  await app.click("Next step", "All tiles");
  await app.side.getByRole("button", { name: /cycles/ }).click();
  await app.click(/^Show the other/);
  const rows = await app.side.locator("tbody tr").evaluateAll((rows) =>
    rows.map((row) => ({
      tiles: row.cells[0].textContent,
      cycles: Number(row.cells[3].textContent.replace(",", "")),
    })),
  );
  expect(rows.map((row) => row.cycles)).toEqual(rows.map((row) => row.cycles).toSorted((a, b) => b - a));
  const size = (/** @type {number[]} */ [first, last = first]) => last - first + 1;
  expect(rows.reduce((sum, row) => sum + size(row.tiles.split("–").map(Number)), 0)).toBe(1472);

  const scrollers = await app.side.evaluate((side) =>
    [...side.querySelectorAll("*")]
      .filter((each) => /auto|scroll/.test(getComputedStyle(each).overflowY))
      .map((each) => each.scrollWidth - each.clientWidth),
  );
  expect(scrollers).toEqual([0]);
  await app.side.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, 500));
  await app.example("GPT-2 layer norm");
  expect(await app.side.locator(".scroller").evaluate((scroller) => scroller.scrollTop)).toBe(0);
});

test("the keyboard reaches the editor, leaves it, and is never dropped", async ({ app, page }) => {
  let tabs = 0;
  for (; !(await app.field("Shape").evaluate((field) => field === document.activeElement)); tabs++) {
    await page.keyboard.press("Tab");
  }
  expect(tabs).toBeLessThan(14);
  await page.keyboard.press("Escape");
  await page.keyboard.press("PageDown");
  await expect(app.status).toHaveText("Step 1 of 3");

  await app.export("Plan (JSON)");
  await expect(app.button("Export")).toBeFocused();
  await app.example("Sort 8");
  await expect(app.button("Examples")).toBeFocused();
  await app.click("Lessons", /^How an IPU adds/, "Leave lesson");
  await expect(page.locator("#picture")).toBeFocused();
});
