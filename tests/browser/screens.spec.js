// The page on screens of each size.
import { expect } from "@playwright/test";
import { test } from "./app.js";

const SCREENS = {
  "a low laptop": { width: 1280, height: 640 },
  "a tablet": { width: 820, height: 1100 },
  "a phone": { width: 390, height: 844 },
  "a phone on its side": { width: 844, height: 390 },
};

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

for (const [name, viewport] of Object.entries(SCREENS)) {
  test.describe(`on ${name}`, () => {
    test.use({ viewport, reducedMotion: "reduce" });

    test("nothing overflows, and every control can be pressed", async ({ app, page }) => {
      for (const title of ["Two stages", "GPT-2 top 50", "A BERT layer's gradient norms"]) {
        await app.example(title);
        await app.click("Next step");
        expect(await overflow(page), title).toBe(0);
        for (const control of [
          "Undo",
          "Share",
          "Export",
          "More",
          "Make it faster",
          "Details",
          "Play",
          "View options",
        ]) {
          await app.button(control).click({ trial: true });
        }
        for (const field of ["Shape", "Tiles"]) await app.field(field).click({ trial: true });
        expect((await page.locator(".stage").boundingBox()).height, title).toBeGreaterThanOrEqual(280);
        expect(await app.caption.evaluate((it) => it.scrollHeight - it.clientHeight), title).toBe(0);
      }
    });

    test("the drawer opens in view, and leaves the picture its height", async ({ app, page }) => {
      await app.example("Batch-norm statistics, NHWC");
      const height = async () => (await page.locator(".stage").boundingBox()).height;
      const before = await height();
      await app.click("Details");
      await expect(app.button("Close the drawer")).toBeInViewport();
      expect(await height()).toBeGreaterThan(0.8 * before);
      expect(await overflow(page)).toBe(0);
    });

    test("a lesson's Continue brings its next words into view", async ({ app, page }) => {
      await app.visit("./?lesson=tiles");
      await app.button("Next step").scrollIntoViewIfNeeded();
      await app.click("Continue");
      await expect(page.getByRole("heading", { name: "Partials", exact: true })).toBeInViewport();
      expect(await overflow(page)).toBe(0);
    });
  });
}

test("at 1280 × 640 the whole page is in view", async ({ app, page }) => {
  await page.setViewportSize(SCREENS["a low laptop"]);
  await app.example("GPT-2 top 50");
  for (const name of ["Export", "Make it faster", "Play", "View options"]) {
    await expect(app.button(name)).toBeInViewport({ ratio: 1 });
  }
  await expect(page.locator(".stage")).toBeInViewport({ ratio: 1 });
});

test.describe("on a phone's dense screen", () => {
  test.use({ viewport: { width: 390, height: 800 }, deviceScaleFactor: 3 });

  test("a link opens and steps, sharp and within the width", async ({ app, page }) => {
    await app.example("Sort 8");
    await app.visit(await app.share());
    await app.click("Next step");
    await expect(app.status).toHaveText("Step 1 of 12");
    for (const part of [app.status, app.caption, app.button("Play")]) await expect(part).toBeInViewport();
    const widths = () => [document.documentElement.scrollWidth, document.querySelector("canvas").width];
    expect(await page.evaluate(widths)).toEqual([390, 1170]);
  });
});
