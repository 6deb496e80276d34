// Whole layers, and a value that is followed from call to call.
import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./app.js";

/** @type {{examples: {name: string, result: number[]}[]}} */
const numpy = JSON.parse(readFileSync("tests/fixtures/layers/numpy.json", "utf8"));

test("GPT-2's sampling plays to NumPy's probabilities, and the first is traced to its logit", async ({ app }) => {
  await app.example("GPT-2 sampling");
  await expect(app.button("Layer")).toHaveAttribute("aria-pressed", "true");
  await app.set("Speed", "8×");
  await app.click("Play");
  await expect(app.status).toHaveText(/^Step (\d+) of \1$/, { timeout: 90_000 });
  await expect(app.caption).toContainText("The likeliest word is “total”, with a probability of ≈0.182");

  await app.tab("Result");
  await app.click(/^softmax of tempered/, "Result");
  const rows = app.side.getByRole("row", { name: /^\[0, \d+\]/ });
  await expect(rows.first()).toContainText('" total"');
  const listed = await rows.locator("> :nth-child(3)").allTextContents();
  const expected = numpy.examples.find((example) => example.name === "gpt2-sampling")?.result ?? [];
  expect(listed.length).toBeGreaterThan(10);
  listed.forEach((text, place) => expect(Number(text) / expected[place]).toBeCloseTo(1, 3));

  await app.click("[0, 0]");
  await expect(app.side).toContainText(/exp × inv_sum = 1 × 0\.1822\d* = 0\.1822/);
  await expect(app.side.getByRole("row", { name: /^max\[0, 0\]/ })).toContainText("max of tempered");
  await app.click(/^sum\[0, 0\]/);
  await expect(app.side).toContainText("Its trace takes in 50 inputs");
  await app.click(/^logits\[0, 2472\] " total"/);
  await expect(app.side).toContainText("Its rank is 1 of 50,257");
});

test("the views of one call follow the call that is running", async ({ app }) => {
  await app.example("Softmax on four tiles");
  await app.click("Partials", "Next step");
  await expect(app.caption).toContainText("each tile takes the maximum of its own values");
  await app.click("Next step", "Next step", "Next step");
  await expect(app.caption).toContainText("Follow 5 from tile 0 to tile 2.");
  await app.click("Chip", "Next step");
  await expect(app.caption).toContainText("On tile 2, 4 − 5 = −1.");
});
