import { expect } from "@playwright/test";
import axe from "axe-core";
import { test } from "./app.js";

async function violations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations
    .filter((each) => /serious|critical/.test(each.impact))
    .flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html}`));
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in ${colorScheme}`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    const states = [
      () => app.click("Advice", "Compare", "More options", "All tiles", "Paint"),
      () => app.press("End", "j"),
      () => app.set("Tiles", "9999"),
      () => app.example("Mixture-of-experts routing"),
      () => app.click("Examples"),
      () => app.click("Close", "Help"),
      () => app.click("Close", "Paste from a program…"),
      () => app.click("Close", "Share"),
      () => app.click("Close", "Present"),
      () => app.click("Stop presenting", "Lessons"),
      () => app.click(/^How an IPU adds/, "Continue", "Rows"),
      () => app.visit("./?embed"),
    ];
    for (const reach of states) {
      await reach();
      expect(await violations(page)).toEqual([]);
    }
  });
}

test("the keys are listed, and paint a mapping with no pointer", async ({ app, page }) => {
  await app.press("?");
  await expect(page.getByRole("dialog")).toContainText("Play or pause");
  await page.keyboard.press("Escape");
  await app.button("Paint").press("Enter");
  await app.set("Paint for tile", "3");
  await app.press("i", "j", "p");
  await expect(app.field("Ranges")).toHaveValue(/\[\[1,2\],\[24,32\]\]\]$/);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, deviceScaleFactor: 3 });

  test("a link opens and steps, sharp and within the width", async ({ app, page }) => {
    await app.example("Sort 8");
    await app.visit(await app.share());
    await app.click("Next step");
    await expect(app.status).toHaveText("Step 1 of 12");
    for (const part of [app.status, app.caption, app.button("Zoom in")]) await expect(part).toBeInViewport();
    const widths = () => [document.documentElement.scrollWidth, document.querySelector("canvas").width];
    expect(await page.evaluate(widths)).toEqual([390, 1170]);
  });
});

test("everything is in view at 1280 × 720", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.example("GPT-2 sampling");
  for (const name of ["Export", "Advice", "Play", "Zoom in"])
    await expect(app.button(name)).toBeInViewport({ ratio: 1 });
  expect((await page.locator(".stage").boundingBox()).height).toBeGreaterThan(480);
});
