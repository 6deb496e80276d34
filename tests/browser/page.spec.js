// The page around the picture.
import { expect } from "@playwright/test";
import { test } from "./app.js";

test("the first screen has few controls, says what a tile is, and leads to the first lesson", async ({ app, page }) => {
  const controls = page.locator("button, a[href], input, select, textarea, summary").filter({ visible: true });
  expect(await controls.count()).toBeLessThanOrEqual(28);
  const { width, height } = await page.locator(".stage").boundingBox();
  expect(width).toBe(1440);
  expect(height).toBeGreaterThan(600);

  await expect(page.getByText(/tiles: small processors, each with its own memory/)).toBeVisible();
  await app.click("start the first lesson");
  await expect(page.getByRole("heading", { name: "How an IPU adds" })).toBeVisible();
});

test("a menu closes on Escape, which leaves the selection alone", async ({ app, page }) => {
  await app.press("j");
  await app.click("More");
  await page.keyboard.press("Escape");
  await expect(app.button("Compare")).toHaveCount(0);
  await expect(app.button("More")).toBeFocused();
  await expect(app.side.getByRole("heading", { level: 2 })).toHaveText("Tile 0");
});

test("a mistake dims the picture and hides its cost, and a reload does not wait for ever", async ({ app, page }) => {
  await app.proved();
  await app.set("Tiles", "9999");
  await expect(app.alert).toBeInViewport();
  await expect(page.getByText("This is the last valid plan.")).toBeVisible();
  await expect(page.getByText(/Dataflow proved|Fits in memory/)).toHaveCount(0);

  // Only planning finds that two tiles hold one element, so this mistake is stored.
  await app.set("Tiles", "4");
  await app.set("Mapping", "explicit");
  await app.set("Ranges", "[[[0,32]],[[0,8]]]");
  await page.reload();
  await expect(app.status).toHaveText("No plan");
  await expect(app.alert).toBeInViewport();
  await app.set("Mapping", "grid");
  await expect(app.status).toHaveText("Step 0 of 3");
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
  const named = (await app.account()).getByRole("button", { name: /^tile \d+$/ }).first();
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
  await app.example("GPT-2 sums of squares");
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
