import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./app.js";

// The queries of a fused [8, 96] projection that is stored as [96/16][8][16], as the dialog's C++ prints them.
const printed = readFileSync("tests/fixtures/printed/q-of-fused-qkv.json", "utf8");

test("one paste reproduces a Q cut from a fused QKV, and its plan steps through", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.click("Paste from a program…");
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator("pre")).toContainText("containsAliases()");
  await dialog.getByRole("textbox").fill(printed);
  await expect(dialog).toHaveCount(0);
  await expect(app.field("Shape")).toHaveValue("8 × 32");
  await app.idle();

  await expect.poll(() => app.value("Type")).toBe("half");
  await expect.poll(() => app.value("Mapping")).toBe("regions");
  await expect.poll(() => app.value("Regions")).toMatch(/^\[\[\[\[0,16\],\[32,48\],/);
  await expect(app.headline).toContainText("2 stages");

  await app.press("Home", "ArrowRight");
  await expect(await app.account()).toContainText("3 tiles reduce 256 values");
  await app.press("ArrowRight");
  await expect(await app.account()).toContainText("Exchange.");
  await app.press("ArrowRight");
  await expect(app.status).toHaveText("Step 3 of 3");
  await app.proved();
});

test("groups of any size are padded, and follow the shape", async ({ app }) => {
  const stored = async () => (await app.setting("Stored")).locator("option:checked");
  await app.set("Shape", "8, 64");
  await app.set("Stored", "[C/16][rows][16] (dim 1 in groups)");
  await app.set("Group size", "12");
  await expect(await stored()).toHaveText("[C/12][rows][12] (dim 1 in groups, padded to 72)");
  await app.set("Shape", "8, 48");
  await expect(await stored()).toHaveText("[C/12][rows][12] (dim 1 in groups)");
  await expect(app.alert).toHaveCount(0);
});
