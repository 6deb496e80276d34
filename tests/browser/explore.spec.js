import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./app.js";

test("softmax is explained, improved, compared and traced", async ({ app, page }) => {
  await app.example("Four long rows");
  await app.click("Make it faster");
  await expect(page.locator(".findings li").first()).toContainText("columns that do not fill whole vectors");
  await app.click(/A fix could save/);
  await expect(page.locator(".findings")).toBeVisible();
  await expect(await app.tab("Selection")).toContainText("It is of the slow kind");
  await app.takeBest(/^Layouts/);
  await app.click("Show before and after");
  await expect(app.side.getByRole("row", { name: /^stages/ })).toHaveText("stages32-33%");
  await expect(app.side.getByRole("row", { name: /^≈ cycles/ })).toContainText(/-[78]\d%/);
  expect(readFileSync(await app.export("This comparison (SVG)"), "utf8")).toMatch(/3 stages[^]*2 stages/);
  await app.press("End");
  await expect(app.status).toHaveText("Step 6 of 6");
  await expect(await app.tab("Plan")).toContainText("B has finished. A: Exchange and finish");
  await app.click("Result", "[2]");
  await expect(app.side).toContainText("Its trace takes in 50,257 inputs");
});

test("painting changes the plan, and can be undone and redone", async ({ app, page }) => {
  await app.click("Paint");
  await app.set("Paint for tile", "0");
  const { x, y, height } = await page.locator(".stage").boundingBox();
  await page.mouse.move(x + 50, y + 45);
  await page.mouse.down();
  await page.mouse.move(x + 400, y + height - 20, { steps: 3 });
  await page.mouse.up();
  await expect(app.headline).toContainText("1 stage · 0 bytes moved");
  await app.click("Undo");
  await expect(app.headline).toContainText("2 stages · 48 bytes moved");
  await app.press("Control+y");
  await expect.poll(() => app.value("Mapping")).toBe("explicit");
});

test("a swept point opens when it is clicked", async ({ app, page }) => {
  await app.click("Sweep");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await app.idle();
  const { x, y } = await page.locator(".stage").boundingBox();
  const tip = page.locator(".tip");
  // The first point is near the top left corner of the first chart.
  for (let place = 0; (await tip.count()) === 0 && place < 100; place++) {
    await page.mouse.move(x + 80 + 10 * (place % 5), y + 30 + 10 * Math.floor(place / 5));
  }
  await expect(tip).toContainText("tiles 1: ≈");
  await page.mouse.down();
  await page.mouse.up();
  await expect(app.field("Tiles")).toHaveValue("1");
  await app.tab("Points");
  await app.button("1,024").press("Enter");
  await expect(app.field("Tiles")).toHaveValue("1,024");
});
