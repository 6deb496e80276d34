// The picture under a mouse and under fingers.
import { expect } from "@playwright/test";
import { test } from "./app.js";

test("pointing at a tile lights it, and shows that it can be clicked", async ({ app, page }) => {
  await app.example("Batch-norm statistics, NHWC");
  const stage = page.locator(".stage");
  const { x, y, width, height } = await stage.boundingBox();
  await page.mouse.move(0, 0);
  await app.idle();
  const unlit = await app.picture();
  await page.mouse.move(x + 0.15 * width, y + 0.75 * height);
  await expect(stage).toHaveCSS("cursor", "pointer");
  await expect.poll(async () => (await app.picture()) === unlit).toBe(false);
  await page.mouse.move(0, 0);
  await expect.poll(async () => (await app.picture()) === unlit).toBe(true);
});

test("while comparing, only a drag on B paints", async ({ app, page }) => {
  await app.click("Compare", "Paint");
  await app.set("Paint for tile", "0");
  const { x, y, width } = await page.locator(".stage").boundingBox();
  const dragOverInput = async (/** @type {number} */ left) => {
    await page.mouse.move(left + 40, y + 90);
    await page.mouse.down();
    await page.mouse.move(left + 120, y + 180, { steps: 3 });
    await page.mouse.up();
    await app.idle();
  };
  await dragOverInput(x);
  await expect.poll(() => app.value("Mapping")).toBe("grid");
  await dragOverInput(x + width / 2);
  await expect.poll(() => app.value("Mapping")).toBe("explicit");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("a drag scrolls the page until a pinch has zoomed, and then pans", async ({ app, page }) => {
    await app.example("Batch-norm statistics, NHWC");
    await app.click("Timeline");
    const stage = page.locator(".stage");
    const devtools = await page.context().newCDPSession(page);
    /** Moves fingers from the middle of the picture. @param {(moved: number) => number[][]} offsets */
    const touch = async (offsets) => {
      const { x, y, width, height } = await stage.boundingBox();
      for (let moved = 0; moved <= 60; moved += 10) {
        const touchPoints = offsets(moved).map(([across, down], id) => ({
          x: x + width / 2 + across,
          y: y + height / 2 + down,
          id,
        }));
        await devtools.send("Input.dispatchTouchEvent", { type: moved ? "touchMove" : "touchStart", touchPoints });
        await app.idle();
      }
      await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await app.idle();
    };
    const top = async () => (await stage.boundingBox()).y;

    const unscrolled = await top();
    await touch((moved) => [[0, -moved]]);
    expect(await top()).toBeLessThan(unscrolled);

    await touch((moved) => [
      [-20 - moved, 0],
      [20 + moved, 0],
    ]);
    await expect(stage).toHaveCSS("touch-action", "none");
    const zoomed = await app.picture();
    const scrolled = await top();
    await touch((moved) => [[0, -moved]]);
    expect((await app.picture()) === zoomed).toBe(false);
    expect(await top()).toBe(scrolled);
  });
});
