// The picture, for a room.
import { expect } from "@playwright/test";
import { test } from "./app.js";

test.use({ viewport: { width: 1920, height: 1080 } });

const fillsScreen = (page) => page.evaluate(() => document.fullscreenElement !== null);

test("one key gives the picture and a large caption the screen, and the page keys step", async ({ app, page }) => {
  await app.press("f");
  await expect.poll(() => fillsScreen(page)).toBe(true);
  await expect(app.field("Shape")).toHaveCount(0);
  const { width, height } = await page.getByRole("img").boundingBox();
  expect(width * height).toBeGreaterThan(1920 * 1080 * 0.8);
  expect(await page.locator(".what").evaluate((what) => parseFloat(getComputedStyle(what).fontSize))).toBeGreaterThan(
    36,
  );

  for (const key of ["PageDown", "PageDown", "PageUp"]) await page.keyboard.press(key);
  await expect(app.status).toHaveText("Step 1 of 3");

  await page.keyboard.press("Escape");
  await expect(app.field("Shape")).toBeVisible();
  await expect(app.status).toHaveText("Step 1 of 3");
  await expect.poll(() => fillsScreen(page)).toBe(false);
});

test("the pointer finds what is under it in the magnified picture", async ({ app, page }) => {
  await app.click("Present");
  const { x, y, width, height } = await page.getByRole("img").boundingBox();
  const at = { x: x + 0.93 * width, y: y + 0.2 * height };
  await page.mouse.move(at.x, at.y);
  await expect(page.locator(".tip")).toContainText(/tile 3/i);
  expect(Math.abs((await page.locator(".tip").boundingBox()).y - at.y)).toBeLessThan(60);
});

test("leaving the full screen by the browser's own means ends it", async ({ app, page }) => {
  await app.click("Present");
  await expect.poll(() => fillsScreen(page)).toBe(true);
  await page.evaluate(() => document.exitFullscreen());
  await expect(app.field("Shape")).toBeVisible();
});
