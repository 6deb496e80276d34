import { expect } from "@playwright/test";
import { test } from "./app.js";

test("the IPUs field adds chips, and the page says what crosses between them", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.set("Tiles", "2");
  await app.set("IPUs", "2");
  await expect(app.headline).toContainText("48 bytes moved, 32 between IPUs");
  await app.press("Home", "ArrowRight", "ArrowRight");
  await expect(await app.account()).toContainText("IPU links carry 32 bytes (67%).");
  await app.click("Make it faster");
  await expect(page.getByText("PopLibs takes no care to keep traffic on one chip")).toBeVisible();

  await app.set("IPUs", "17");
  await expect(app.alert).toContainText("must be from 1 to 16");
});
