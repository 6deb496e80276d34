import { expect } from "@playwright/test";
import axe from "axe-core";
import { test } from "./app.js";

async function violations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html}`));
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in ${colorScheme}`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    const states = [
      () => app.idle(),
      () => app.click("Make it faster"),
      () => app.click("Compare", "All tiles", "Paint", "Next step", "View options"),
      () => page.keyboard.press("Escape").then(() => app.click("Export")),
      () => app.click("Other formats…"),
      () => app.click("Close", "Plan"),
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
  await app.button("More").press("Enter");
  await app.button("Paint").press("Enter");
  await app.set("Paint for tile", "3");
  await app.press("i", "j", "p");
  await expect.poll(() => app.value("Ranges")).toMatch(/\[\[1,2\],\[24,32\]\]\]$/);
});
