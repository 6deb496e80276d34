import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./app.js";

/** @param {number[]} shape */
function sumOverRows(shape) {
  return JSON.stringify({ version: 1, reduce: { input: { shape, type: "half" }, dims: [0] } });
}

/** The numbers in an `.npy` file of halves, after its header. @param {string} path */
function halves(path) {
  const file = readFileSync(path);
  const body = file.subarray(10 + file.readUInt16LE(8));
  return Array.from({ length: body.length / 2 }, (_, index) => {
    const bits = body.readUInt16LE(2 * index);
    const exponent = (bits >> 10) & 31;
    const size = exponent === 0 ? (bits & 1023) / 2 ** 24 : (1024 + (bits & 1023)) * 2 ** (exponent - 25);
    return bits >> 15 ? -size : size;
  });
}

test("the best drop-in for a bias gradient copies it, and gives the same sums", async ({ app, page }) => {
  await app.open("bias.json", sumOverRows([2048, 3072]));
  await expect(app.headline).toContainText(/≈28,\d{3} cycles/);
  const before = halves(await app.export("Result (NumPy)"));

  await app.takeBest(/^Drop-in/);
  await expect(app.headline).toContainText(/≈5,\d{3} cycles/);
  await expect(await app.setting("Copy first")).toBeChecked();
  await expect.poll(() => app.value("Mapping")).toBe("linear");

  await app.press("Home");
  const still = await app.picture();
  await app.click("Play");
  await expect(await app.account()).toContainText(/send [\d,]+ bytes of the input/);
  expect((await app.picture()) === still).toBe(false);
  await expect(app.status).toHaveText(/Step (\d+) of \1$/);
  await app.proved();

  // The floats are added in another order, which can tip the rounding to half by one place.
  const after = halves(await app.export("Result (NumPy)"));
  expect(after).toHaveLength(3072);
  expect(after.filter((sum, at) => !(Math.abs(sum - before[at]) <= Math.abs(before[at]) / 1024 + 1e-4))).toEqual([]);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.click("Code", "Copy C++");
  const cpp = await page.evaluate(() => navigator.clipboard.readText());
  expect(cpp).toBe(readFileSync(await app.export("Poplar C++"), "utf8"));
  expect(cpp).toMatch(/poplar::program::Copy\(input, copy\)[^]*popops::reduce/);
});

test("the best drop-in for a softmax takes its cycles, and gives the same probabilities", async ({ app, page }) => {
  const softmax = { input: { shape: [4, 50257], type: "half" } };
  await app.open("softmax.json", JSON.stringify({ version: 1, softmax }));
  const before = halves(await app.export("Result (NumPy)"));

  await app.click("Make it faster");
  await expect(page.getByRole("progressbar", { name: "Searching" })).toHaveCount(0, { timeout: 90_000 });
  const best = app.side.getByRole("list", { name: /^Drop-in/ });
  const promised = Number(/→ ([\d,]+) cycles/.exec(await best.innerText())?.[1].replaceAll(",", ""));
  await app.takeBest(/^Drop-in/);
  const startUp = 550;
  await expect(app.headline).toContainText(`≈${(promised + startUp).toLocaleString("en")} cycles`);

  const after = halves(await app.export("Result (NumPy)"));
  expect(after).toHaveLength(4 * 50257);
  expect(after.filter((value, at) => !(Math.abs(value - before[at]) <= before[at] / 256 + 1e-7))).toEqual([]);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.click("Code", "Copy C++");
  const cpp = await page.evaluate(() => navigator.clipboard.readText());
  expect(cpp).toMatch(
    /reduceWithOutput\(graph, input.reshape\(\{4, 29, 1733\}\)[^]*popops::exp\([^]*popops::mulInPlace/,
  );
});

test("suggestions appear while the search runs, and outlast its being cancelled", async ({ app, page }) => {
  await app.open("embedding.json", sumOverRows([16, 1024, 768]));
  await app.click("Make it faster");
  await expect(app.button("Apply")).toBeVisible({ timeout: 90_000 });
  await app.click("Cancel", "C++ changes");
  await expect(app.side.locator("ins").first()).toHaveText(/^\+ auto (copy|stored|output)/);
  await expect(page.getByRole("progressbar", { name: "Searching" })).toHaveCount(0);
  await expect(app.button("Find a better mapping")).toBeVisible();
  await expect(app.button("Apply")).toBeVisible();
});

test("a copy is set up in the editor, and a different result is offered only if allowed", async ({ app }) => {
  await app.set("Copy first", true);
  await app.set("Copy stored", "transposed");
  await app.set("Copy mapping", "grid");
  await expect.poll(() => app.value("Copy split")).toBe("4 × 1");
  await app.click("Next step");
  await expect(await app.account()).toContainText("4 tiles send 96 bytes of the input");
  await app.set("Copy first", false);
  await expect(app.headline).toContainText("2 stages · 48 bytes moved");

  const top_k = { keys: { shape: [4, 4096] }, k: 8, carry: "indices", stable: true };
  await app.open("ranking.json", JSON.stringify({ version: 1, top_k }));
  await app.click("Make it faster");
  await expect(app.side).toContainText("The cycles of a top-k are");
  await expect(app.side).not.toContainText("stable off");
  await app.field("Allow a different result").check();
  await expect(app.side).toContainText(/The result may differ.*stable off/);
});

test("calls on different tensors are fused only once they are said to be independent", async ({ app, page }) => {
  const calls = [64, 96, 128].map((rows) => ({ reduce: { input: { shape: [rows, 4] }, dims: [0] } }));
  await app.open("layers.json", JSON.stringify({ version: 1, target: { tiles: 16 }, calls }));
  await app.click("Make it faster");
  await expect(app.side).toContainText("fused only if you say that they are independent");
  await expect(page.getByRole("progressbar", { name: "Searching" })).toHaveCount(0);
  await expect(app.side).not.toContainText("into a reduceMany");
  await app.field("The calls are independent").check();
  await expect(app.side).toContainText(/into a reduceMany.*saves ≈/);
  await expect(page.getByRole("progressbar", { name: "Searching" })).toHaveCount(0);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.click("C++ changes", "Copy the whole function");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("popops::reduceMany");
});
