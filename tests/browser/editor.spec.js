// The sentence, and typing in every text field of the page. Typing is by real keystrokes, since
// `fill` would hide a field that is made anew after one of them.
import { expect } from "@playwright/test";
import axe from "axe-core";
import { test } from "./app.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("@playwright/test").Locator} Locator */

const TEXT_FIELDS = ":is(input[type=text], input[type=number], textarea):not([readonly]):visible";

/**
 * Presses keys one at a time, and checks after each that the same element still has the cursor.
 *
 * @param {App} app @param {Locator} field @param {string[]} keys
 */
async function typeKeys(app, field, keys) {
  const element = await field.elementHandle();
  for (const key of keys) {
    await app.page.keyboard.press(key);
    await app.idle();
    expect(await element?.evaluate((it) => it === document.activeElement), `${field} after ${key}`).toBe(true);
  }
}

/**
 * Types a field's text into a value that is out of range, then into nonsense, and back again.
 *
 * @param {App} app @param {Locator} field
 */
async function typeThroughMistake(app, field) {
  const before = await field.inputValue();
  await field.focus();
  const wrong = (await field.getAttribute("type")) === "number" ? ["9", "9"] : ["9", "?"];
  await typeKeys(app, field, ["Control+End", ...wrong]);
  await expect(field).toHaveValue(before + wrong.join(""));
  await typeKeys(app, field, ["Backspace", "Backspace"]);
  await expect(field).toHaveValue(before);
  await expect(field).not.toHaveAttribute("aria-invalid", "true");
}

/**
 * Types in each text field within a part of the page that has not had its turn yet.
 *
 * @param {App} app @param {Locator} within @param {Set<string>} done The labels of those that have.
 */
async function typeInEach(app, within, done) {
  const labels = await within
    .locator(TEXT_FIELDS)
    .evaluateAll((fields) =>
      fields.map((it) => it.ariaLabel ?? /** @type {HTMLInputElement} */ (it).labels?.[0].textContent?.trim() ?? ""),
    );
  for (const label of labels.filter((label) => !done.has(label))) {
    done.add(label);
    await typeThroughMistake(app, within.getByLabel(label, { exact: true }));
  }
}

/** @param {App} app @param {object} scenario */
function open(app, scenario) {
  return app.open("scenario.json", JSON.stringify({ version: 1, target: { tiles: 4 }, ...scenario }));
}

test("every field of the sentence keeps the cursor through a mistake and out of it", async ({ app, page }) => {
  test.slow();
  const grouped = { stored_shape: [2, 4, 2], shuffle: [1, 0, 2] };
  const copy_to = { view: grouped, mapping: { kind: "single", tile: 1 } };
  const scenarios = [
    {
      reduce: {
        input: { shape: [4, 4], view: grouped, copy_to },
        dims: [0],
        update: true,
        output_mapping: { kind: "grid", split: [2] },
      },
    },
    { top_k: { keys: { shape: [4], mapping: { kind: "explicit", tiles: [[[0, 4]]] } }, k: 2, carry: "values" } },
    { conv_reduce: { partials: { shape: [2, 2], mapping: { kind: "regions", tiles: [[[[0, 4]]]] } } } },
    {
      tensors: { x: { shape: [2, 2] }, gain: { shape: [2] } },
      calls: [{ layer_norm: { input: "x", result: "y" } }, { map: { op: "mul", inputs: ["y", "gain"] } }],
    },
    { map: { op: "mul", inputs: [{ shape: [2, 2] }, { shape: [2] }] } },
    { map: { op: "div", inputs: [{ shape: [2] }, 4] } },
    { tensors: { x: { shape: [8] } }, calls: [{ top_k: { keys: "x", k: 1 } }, { reduce: { input: "x", dims: [0] } }] },
  ];
  const done = new Set();
  const editor = page.getByRole("form", { name: "Scenario" });
  for (const scenario of scenarios) {
    await open(app, scenario);
    for (const label of ["Shape", "k"]) done.delete(label);
    await typeInEach(app, editor, done);
    for (const part of await app.parts.all()) {
      await app.openPart(part);
      await typeInEach(app, app.settings, done);
    }
    await app.closeSettings();
    await expect(app.alert).toHaveCount(0);
  }
  const some = ["Shape", "Tiles", "k", "Data", "Group size", "Copy on tile", "Old output", "Regions", "Title"];
  expect([...done]).toEqual(expect.arrayContaining([...some, "Result name", "Epsilon", "Its shape", "Number"]));
});

test("every other text field keeps the cursor through a mistake and out of it", async ({ app, page }) => {
  test.slow();
  const done = new Set(["Shape", "Tiles", "k"]);
  const typeInAll = () => typeInEach(app, page.locator("body"), done);
  for (const panel of ["Code", "Plan", "Selection", "Paint"]) {
    await app.click(panel);
    await typeInAll();
  }
  await app.click("Sweep");
  await typeInAll();
  await app.click("Paste from a program…");
  await typeInEach(app, page.getByRole("dialog"), done);
  await app.click("Close", "Export", "Animation…");
  await typeInEach(app, page.getByRole("dialog"), done);
  await app.click("Close");
  await open(app, { top_k: { keys: { shape: [3, 4] } } });
  await typeInAll();
  const some = ["Scenario as JSON", "Partials per column", "Go to tile", "Paint for tile", "From", "To", "Width"];
  expect([...done]).toEqual(expect.arrayContaining([...some, "Batch row"]));
});

test("the JSON's 4 tiles can be retyped as 16, though it is no JSON in between", async ({ app }) => {
  await app.tab("Code");
  const json = app.field("Scenario as JSON");
  await json.evaluate((/** @type {HTMLTextAreaElement} */ field) => {
    const after = field.value.indexOf('"tiles": 4') + '"tiles": 4'.length;
    field.focus();
    field.setSelectionRange(after, after);
  });
  await typeKeys(app, json, ["Backspace"]);
  await expect(app.alert).toBeVisible();
  await typeKeys(app, json, ["1", "6"]);
  await expect(app.alert).toHaveCount(0);
  await expect(app.field("Tiles")).toHaveValue("16");
});

test("a mistake is named under the sentence, even once its settings are closed or the page is reloaded", async ({
  app,
  page,
}) => {
  await app.set("Update", true);
  await app.set("Op", "max");
  for (const reloads of [false, true]) {
    if (reloads) await page.reload();
    await expect(app.alert).toContainText("Update: works only with add");
    await expect(app.alert).toBeInViewport();
    await expect(app.status).not.toContainText("Loading");
  }
  await app.set("Update", false);
  await expect(app.alert).toHaveCount(0);
  await expect(app.status).toContainText("Step");

  await app.set("Partials per column", "0");
  await expect(app.alert).toHaveText("Partials per column: must be from 2 to 32,768");
});

test("the sentence says what is planned, in few controls", async ({ app, page }) => {
  await app.example("Batch-norm statistics, NHWC");
  await expect(app.parts).toHaveText(["Sum", "half", "0, 2, 3", "linearly, as NHWC", "a Mk2"]);
  await expect(app.field("Shape")).toHaveValue("4 × 64 × 56 × 56");
  await expect(page.getByRole("form", { name: "Scenario" }).locator("button, input, select")).toHaveCount(7);

  await app.field("Tiles").focus();
  await expect(page.getByText("A tile is one of the chip's many small processors")).toBeVisible();
  await app.button(/^Values/).click();
  await expect(page.getByText("half is a 16-bit floating-point number")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.settings).toHaveCount(0);
  await expect(app.button(/^Values/)).toBeFocused();
});

test("a long reduceMany draws only the lines in sight, and any can be chosen", async ({ app, page }) => {
  const name = (/** @type {number} */ layer) => `model.encoder.layer.${layer}.attention.self.query.weight`;
  const layers = [...Array(1000).keys()];
  await open(app, {
    tensors: Object.fromEntries(layers.map((layer) => [name(layer), { shape: [layer + 2] }])),
    reduce_many: layers.map((layer) => ({ input: name(layer), dims: [0] })),
  });
  const list = page.getByRole("list", { name: "Calls" });
  await list.locator("..").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await app.click("1000 Sum …layer.999.attention… over dim 0");
  await expect(app.field("Shape")).toHaveValue("1001");
  expect(await list.getByRole("listitem").count()).toBeLessThan(40);
});

test("calls are added, fused and removed from the sentence", async ({ app, page }) => {
  const lines = page.getByRole("list", { name: "Calls" }).getByRole("listitem");
  await expect(lines).toHaveCount(0);
  await app.click("Add another call");
  await app.set("Op", "max");
  await app.click("Fuse");
  await expect(lines).toContainText(["reduceMany (2 reductions)", "Maximum of"]);
  await app.click("1 Sum x over dim 0");
  expect(await app.value("Op")).toBe("add");
  await app.click("Remove", "Separate");
  await expect(lines).toHaveCount(0);
  await expect(app.parts.first()).toHaveText("Maximum of");
});

for (const viewport of [
  { width: 360, height: 740 },
  { width: 844, height: 390 },
]) {
  test(`each part's settings fit a ${viewport.width} × ${viewport.height} phone, and pass axe`, async ({
    app,
    page,
  }) => {
    await page.setViewportSize(viewport);
    await page.evaluate(axe.source);
    await app.click("Add another call");
    for (const label of ["Shape", "Tiles"]) await expect(app.field(label)).toBeInViewport({ ratio: 1 });
    for (const part of await app.parts.all()) {
      await app.openPart(part);
      await expect(app.settings).toBeInViewport({ ratio: 1 });
      expect((await page.evaluate(() => window.axe.run(".editor"))).violations).toEqual([]);
    }
  });
}
