import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./app.js";

test("the JSON can be edited, and the C++ follows and is copied", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.tab("Code");
  const text = await app.field("Scenario as JSON").inputValue();
  await app.set("Scenario as JSON", text.replace('"add"', '"max"'));
  await expect.poll(() => app.value("Op")).toBe("max");
  await app.click("Copy C++");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("Operation::MAX");

  await app.set("Scenario as JSON", text.replace('"dims"', '"dimms"'));
  await expect(app.alert).toContainText("unknown key `dimms`");
  await app.click("Discard this text");
  await app.set("Shape", "12, 4");
  await expect(app.field("Scenario as JSON")).toHaveValue(/\[12, 4\]/);
  await expect(app.side).toContainText("{12, 4}");
});

test("a threshold is changed beside its choice, swept, and put back", async ({ app, page }) => {
  await app.set("Tiles", "16");
  await app.set("Shape", "32, 2");
  await app.set("Split", "16, 1");
  await app.tab("Plan");
  await app.side.getByLabel("Partials per column").fill("8");
  await page.keyboard.press("Enter");
  await expect(app.headline).toContainText("3 stages");
  await expect(page.getByText("This is not PopLibs' plan")).toBeVisible();

  await app.click("Sweep");
  await app.field("Vary").selectOption({ label: "partials per column (what if)" });
  await app.set("To", "20");
  await page.keyboard.press("Enter");
  await expect(app.field("To")).toHaveAttribute("placeholder", "20");
  const download = page.waitForEvent("download");
  await app.click("Export CSV");
  const rows = readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\n");
  expect(rows).toHaveLength(20);

  await app.click("Back to 64");
  await expect(app.headline).toContainText("2 stages");
  await expect(page.getByText("This is not PopLibs' plan")).toHaveCount(0);
});

test("the C++ is not copied while the scenario has a mistake, and Copied is said only when it was", async ({
  app,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("as it was"));
  await app.tab("Code");
  await app.set("Shape", "8, four");
  await app.click("Copy C++");
  await expect(app.alert.filter({ hasText: "Nothing was saved or shared" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("as it was");

  await app.set("Shape", "8, 4");
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await app.click("Copy C++");
  await expect(app.side).toContainText("does not allow copying");
  await expect(app.side).not.toContainText("Copied");
});
