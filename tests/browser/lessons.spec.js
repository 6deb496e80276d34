// The lessons.
import { expect } from "@playwright/test";
import { test } from "./app.js";

const words = (page) => page.getByRole("region", { name: "Lesson" });

test("each stop has a link, and words that fit beside what they describe", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 640 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.click("Lessons", /^How an IPU adds/);
  const links = new Set();
  let told = "";
  while (await words(page).isVisible()) {
    await expect(page.locator(".teaching p")).toHaveCount(2);
    links.add(page.url());
    told += await words(page).innerText();
    expect(await page.locator(".card").evaluate((it) => it.scrollHeight - it.clientHeight), page.url()).toBe(0);
    await app.click(/^(Continue|Next lesson|Finish)$/);
  }
  expect(links.size).toBe(25);
  const terms = ["tile", "partial", "worker", "exchange", "grain", "bulk-synchronous", "superstep", "bitonic"];
  for (const term of terms) expect(told).toContain(term);
  expect(page.url()).not.toContain("lesson");
});

test("a link opens its stop, where a change is made and compared", async ({ app, page }) => {
  await app.visit("./?lesson=third-stage");
  await expect(words(page)).toContainText("so the plan has 2 stages");
  await app.click("65 tiles");
  await expect(words(page)).toContainText("so the plan has 3 stages");
  await expect(words(page).getByRole("listitem")).toHaveText([/^64 tiles 2 stages/, /^65 tiles 3 stages/]);

  await app.press("PageDown");
  await page.reload();
  await expect(words(page).getByRole("heading")).toHaveText("A middle stage, close up");

  await app.visit("./?lesson=advice");
  await app.click("Best advice");
  await expect(words(page).getByRole("listitem")).toHaveCount(2);
  await expect(words(page)).not.toContainText("1,436 tiles hold");
});

test("the work in hand, its step and its undo outlast a lesson", async ({ app, page }) => {
  await app.set("Shape", "12, 4");
  await app.press("PageDown");
  const picture = async () => {
    await page.waitForTimeout(1600);
    return app.picture();
  };
  const before = await picture();

  await app.click("Lessons", /^How a bitonic network sorts/, "In order");
  await app.press("Control+z", "ArrowRight", "ArrowRight", "f", "PageDown");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "1,2\n3,4");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await app.press("Escape");

  await expect(app.field("Shape")).toHaveValue("12 × 4");
  await expect(app.status).toHaveText("Step 1 of 3");
  expect((await picture()) === before).toBe(true);
  await app.click("Undo");
  await expect(app.field("Shape")).toHaveValue("8 × 4");
});

test("Back goes to the lesson's previous page, and then to the work", async ({ app, page }) => {
  await app.set("Shape", "12, 4");
  await app.click("Lessons", /^How an IPU adds/, "Continue");
  await page.goBack();
  await expect(words(page).getByRole("heading")).toHaveText("Tiles");
  await page.goForward();
  await expect(words(page).getByRole("heading")).toHaveText("Partials");
  await page.goBack();
  await page.goBack();
  await expect(app.field("Shape")).toHaveValue("12 × 4");
  await app.click("Undo");
  await expect(app.field("Shape")).toHaveValue("8 × 4");
});
