import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./app.js";

test("GPT-2's layer norm plays, overflows as half, replans and exports", async ({ app }) => {
  await app.example("GPT-2 sums of squares");
  await expect(app.headline).toContainText("2 stages · 3,068 bytes moved");
  await app.click("Play");
  await expect(await app.account()).toContainText("768 tiles reduce 49,152 values");
  await expect(await app.account()).toContainText("send 3,068 bytes of partials to 8 tiles");
  await expect(app.status).toHaveText("Step 3 of 3");
  await app.proved();
  await app.tab("Result");
  await expect(app.side.getByRole("row", { name: "[0]" })).toContainText(/9,122,45[5-9]/);

  await app.set("Output type", "half");
  await app.click(/^Overflow at step \d on tile \d+: .* does not fit half/);
  await expect(app.side).toContainText("∞");

  await app.set("Mapping", "grid");
  await expect(app.headline).toContainText("1 stage · ");
  expect(readFileSync(await app.export("Plan diagram (SVG)"), "utf8")).toContain("1 stage · ");
});

test("a shape and data are read as people type them", async ({ app }) => {
  await app.set("Shape", "(16 x 4)");
  await app.set("Data", Array(64).fill(2).join(" "));
  await app.tab("Result");
  await expect(app.side.getByRole("row", { name: "[3]" })).toContainText("32");
  await app.click("Dimension 1 4");
  await expect(app.description).toContainText("over dims 0, 1");
});

test("stepping, scrubbing and keys reach the same picture", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.click("Next step", "Next step");
  const picture = await app.picture();
  await app.click("Previous step");
  expect((await app.picture()) === picture).toBe(false);
  await page.locator("#track .exchange").click({ force: true });
  await app.idle();
  expect((await app.picture()) === picture).toBe(true);
  await app.press("End", "ArrowLeft");
  expect((await app.picture()) === picture).toBe(true);

  await app.press("j");
  await expect(app.side).toContainText("Receives 48 bytes from 3 tiles");
  await app.press("ArrowRight");
  await expect(app.side.locator(".workers li")).toHaveCount(6);
});

test("storage order doubles batch norm's stages, and one tile overflows", async ({ app }) => {
  await app.example("Batch-norm statistics, NCHW");
  await expect(app.headline).toContainText("2 stages");
  await app.set("Stored", "NHWC (channels last)");
  await expect(app.headline).toContainText("4 stages");
  await app.click("Timeline");
  expect(readFileSync(await app.export("This view (SVG)"), "utf8")).toContain("31% of the time waiting");
  await app.set("Mapping", "single");
  await expect(app.button("Does not fit on tile 0")).toBeVisible();
  await app.click("Does not fit on tile 0");
  await expect(app.side).toContainText(/Does not fit: tile 0 is over by ≈9\d\d kB at step/);
});

test("a convolution's stages follow its depth", async ({ app }) => {
  await app.example("ResNet weight update");
  await expect(await app.tab("Plan")).toContainText(/368 → 51.*51 → 7.*7 → 1/);
  await app.set("Multi-stage", false);
  await expect(app.headline).toContainText("1 stage");
});
