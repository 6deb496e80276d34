import { expect } from "@playwright/test";
import { test } from "./app.js";

test("GPT-2's top 50 plays through 91 rounds", async ({ app }) => {
  await app.example("GPT-2 top 50");
  await expect(app.headline).toContainText("91 rounds · 2,769,908 bytes moved");
  await app.set("Speed", "8×");
  await app.click("Play");
  await expect(app.status).toHaveText("Step 184 of 184", { timeout: 90_000 });
  await expect(await app.tab("Result")).toContainText(
    /\[0, 0\]\D+[.\d]+2472\[0, 1\]\D+[.\d]+2160\[0, 2\]\D+[.\d]+1271/,
  );
  await app.set("Stable", true);
  await expect(app.side).toContainText("All 50 equal a stable sort's.");
});

test("a key is followed to the comparison that knocks it out", async ({ app }) => {
  await app.example("Top 3 of 13");
  await app.press("i");
  await expect(app.side).toContainText("Its key, 2, is knocked out in round 4, having last been compared with 12");
  await app.click("Go to that round");
  await expect(await app.account()).toContainText("Round 4 of 9");
  await app.click("Next phase");
  await expect(await app.account()).toContainText("Round 6 of 9");
  await app.click("Previous round");
  await app.press("Escape", "j");
  await expect(app.side).toContainText("Worker 0 starts at offset 0 and compares 1 pair");
});

test("the result follows the batch row", async ({ app }) => {
  await app.example("Mixture-of-experts routing");
  await app.set("Batch row", "700");
  await app.tab("Result");
  await expect(app.button("[700, 0]")).toBeVisible();
  await app.click("Go to [699, 1]");
  await expect(app.button("[699, 0]")).toBeVisible();
  await expect(app.field("Batch row")).toHaveValue("699");
});

test("a NaN key is refused by position", async ({ app }) => {
  await app.example("Ties");
  await app.set("Data", "1 2 3 nan 5 6 7 8");
  await expect(app.alert).toContainText("element [3] is NaN");
});
