import { expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { App, test, tilescope } from "./app.js";

const run = (program, ...args) => execFileSync(program, args, { maxBuffer: 1 << 28 }).toString("latin1");

async function transfer(app, kind, { name, bytes, text }) {
  await app.page.evaluate(
    ([kind, name, bytes, text]) => {
      const data = new DataTransfer();
      if (text) data.setData("text/plain", text);
      else data.items.add(new File([new Uint8Array(bytes)], name));
      const event =
        kind === "drop"
          ? new DragEvent(kind, { dataTransfer: data })
          : new ClipboardEvent(kind, { clipboardData: data });
      window.dispatchEvent(event);
    },
    [kind, name, bytes && [...bytes], text],
  );
  await app.idle();
}

test("a dropped array and a pasted mapping are shared as a link", async ({ app, page, browser }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await transfer(app, "drop", { name: "mine.npy", bytes: readFileSync("tests/fixtures/arrays/fortran.npy") });
  await expect(app.field("Shape")).toHaveValue("2 × 3");
  await transfer(app, "paste", { text: "{{[0,3)},{},{[2,6)}}" });
  await app.click("Use mapping");
  await expect(app.alert).toContainText("element 2 is on both tile 0 and tile 2");
  await page.getByRole("dialog").getByRole("textbox").fill("{{[0,3)},{},{[3,6)}}");
  await app.field("Stored as").selectOption({ label: "transposed" });
  await app.click("Use mapping");
  await expect.poll(() => app.value("Ranges")).toBe("[[[0,1],[2,3],[4,5]],[],[[1,2],[3,4],[5,6]]]");
  await app.press("Home", "ArrowRight", "j");
  await expect(await app.account()).toContainText("Exchange.");

  const other = await new App(await (await browser.newContext()).newPage()).visit(await app.share());
  await expect(other.side).toHaveText(await app.side.textContent());
  expect((await other.picture()) === (await app.picture())).toBe(true);
});

/** NumPy's sums of the sample tables' columns, as the Result tab should list them. */
async function expectColumnSums(app, sums) {
  await app.tab("Result");
  for (const [column, sum] of sums.entries()) {
    await expect(
      app.side
        .getByRole("row", { name: `[${column}]` })
        .getByRole("cell")
        .first(),
    ).toHaveText(sum);
  }
}

const sample = (name) => ({ name, bytes: readFileSync(`tests/fixtures/inputs/${name}`) });

test("a default pandas table and a float16 checkpoint give NumPy's sums", async ({ app }) => {
  const sum = "import numpy; print(*('%g' % x for x in numpy.array([[1.5, 2.25, 3], [4.5, -5, 6.125]]).sum(0)))";
  const sums = run("python3", "-c", sum).trim().split(" ");
  for (const [name, type] of [
    ["pandas-default.csv", "float"],
    ["half.safetensors", "half"],
  ]) {
    await transfer(app, "drop", sample(name));
    await expect(app.description).toContainText(`${type} [2, 3]`);
    await expectColumnSums(app, sums);
  }
});

/** The text of the previewed cells that were read in one way, such as "header". */
const readAs = (page, role) => page.getByRole("dialog").locator(`td.${role}`);

async function chooseLayout(app, setting, name) {
  await app.page.getByRole("group", { name: setting }).getByRole("button", { name, exact: true }).click();
  await app.idle();
}

test("an ambiguous table is shown, and settled with one click", async ({ app, page }) => {
  await transfer(app, "drop", sample("year-headings.csv"));
  await expect(readAs(page, "header")).toHaveText(["2021", "2022", "2023"]);
  await expect(app.field("Shape")).toHaveValue("8 × 4");
  await app.click("Headings");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expectColumnSums(app, ["6", "-2.75", "9.125"]);
});

test("a table can be seen as it was read, and each part of its layout changed", async ({ app, page }) => {
  await app.open("mine.tsv", "<b>a</b>\tb\tc\n7\t1.500\t2\n3\t2.500\t4\n5\t3.500\t9\n4\t1.250\t1\n");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await app.click("See how it was read");
  await expect(readAs(page, "header")).toHaveText(["<b>a</b>", "b", "c"]);

  await chooseLayout(app, "Header rows", "0");
  await expect(readAs(page, "unread")).toHaveCount(3);
  await chooseLayout(app, "Header rows", "2");
  await chooseLayout(app, "Label columns", "1");
  await chooseLayout(app, "Total row", "The last");
  await chooseLayout(app, "Decimal mark", "Comma");
  await expect(readAs(page, "labels")).toHaveText(["3", "5"]);
  await expect(readAs(page, "total")).toHaveText(["4", "1.250", "1"]);
  await expect(page.getByRole("dialog")).toContainText("shape [2, 2]");
  await page.keyboard.press("Escape");
  await expectColumnSums(app, ["6,000", "13"]);
});

test("a table that is refused can be read with another layout", async ({ app, page }) => {
  await transfer(app, "drop", sample("percent-first-column.csv"));
  await expect(app.alert).toContainText('line 2, column 1: "10%" is not a number');
  await app.click("See the table");
  await chooseLayout(app, "Label columns", "1");
  await page.keyboard.press("Escape");
  await expectColumnSums(app, ["4", "6"]);
});

test("each export opens in the program that reads it", async ({ app, page }) => {
  await app.example("GPT-2 sums of squares");
  for (const item of ["Plan diagram (SVG)", "This view (SVG)", "Storyboard (SVG)"]) {
    expect(run("rsvg-convert", await app.export(item)).slice(1, 4)).toBe("PNG");
  }
  expect(readFileSync(await app.export("This view (PNG)")).readUInt32BE(16)).toBe(2400);
  expect(run("dot", "-Tsvg", await app.export("Graph (DOT)"))).toContain("Exchange and finish");
  const load = "import numpy, sys; a = numpy.load(sys.argv[1]); print(a.dtype, a.shape, round(a[0] / 100))";
  expect(run("python3", "-c", load, await app.export("Result (NumPy)"))).toBe("float32 (64,) 91225\n");
  const sum = "import numpy, sys; print(numpy.genfromtxt(sys.argv[1], delimiter=',', names=True)['bytes_sent'].sum())";
  expect(run("python3", "-c", sum, await app.export("Tiles (CSV)"))).toBe("3068.0\n");

  copyFileSync(await app.export("Trace (Perfetto)"), "target/host/trace.json");
  const viewer = await page.context().newPage();
  await viewer.goto("/speedscope/index.html#profileURL=/trace.json");
  await expect(viewer.getByText(/GPT-2 sums of squares \(estimated times\).*steps/).first()).toBeVisible();
});

test("opened data survives a reload, Back and a closed tab", async ({ app, page, context }) => {
  await app.open("mine.csv", "\ufeffa;b\r\n1;20\r\n3;400\r\n");
  await app.tab("Result");
  const hasResult = (app) => expect(app.side.getByRole("row", { name: "[1]" })).toContainText("420");
  await hasResult(app);
  await page.reload();
  await hasResult(app);
  await app.example("Sort 8");
  await page.goBack();
  await hasResult(app);
  await app.set("Tiles", "3");
  await page.close();
  await hasResult(await new App(await context.newPage()).visit());
});

test("opened data is the page's own copy, whatever becomes of the file", async ({ app }, { outputDir }) => {
  const path = `${outputDir}.csv`;
  writeFileSync(path, "1,2\n3,4");
  await app.field("Open file").setInputFiles(path);
  await expect(app.description).toContainText("[2, 2]");
  writeFileSync(path, "rewritten since it was opened");
  await app.open("other.csv", "1,2,3\n4,5,6");
  await app.click("Undo this");
  await expect((await app.tab("Result")).getByRole("row", { name: "[1]" })).toContainText("6");
});

test("reloading and editing keeps one record, and a new tab opens on the same step", async ({ app, page }) => {
  for (const tiles of ["5", "6", "7"]) {
    await app.field("Tiles").fill(tiles);
    await page.reload();
    await expect(app.field("Tiles")).toHaveValue(tiles);
  }
  await app.click("Timeline", "Next step", "Examples");
  await expect(page.locator(".recent button")).toHaveCount(1);
  const other = await new App(await page.context().newPage()).visit();
  await expect(other.status).toHaveText(/^Step 1 of/);
  await expect(other.button("Timeline")).toHaveAttribute("aria-pressed", "true");
});

test("a browser that keeps nothing says so in plain words", async ({ browser }) => {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("denied", "SecurityError");
    };
    IDBFactory.prototype.open = refuse;
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: refuse });
  });
  const app = await new App(page).visit();
  await app.set("Op", "max");
  await expect(app.alert).toContainText("could not keep your work, as its storage is full or switched off");
  await expect(app.description).toContainText("Maximum of");
});

/** Makes the database refuse the values of one class, such as "Blob". */
function refuseToStore(refused) {
  const put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = function (value, key) {
    if (value.constructor.name === refused) throw new DOMException("refused", "DataCloneError");
    return put.call(this, value, key);
  };
}

test("opened data is kept by a browser that stores no blobs", async ({ page }) => {
  await page.addInitScript(refuseToStore, "Blob");
  const app = await new App(page).visit();
  await app.open("mine.csv", "1,20\n3,400");
  await expectColumnSums(app, ["4", "420"]);
  await page.reload();
  await expect(app.side.getByRole("row", { name: "[1]" })).toContainText("420");
});

test("a record is not kept without its file", async ({ page }) => {
  await page.addInitScript(refuseToStore, "ArrayBuffer");
  const app = await new App(page).visit();
  await app.open("mine.csv", "1,20\n3,400");
  await expect(app.alert).toContainText("could not keep your work");
  const records = await page.evaluate(async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    const database = await result(indexedDB.open("tilescope"));
    return result(database.transaction("works").objectStore("works").getAll());
  });
  expect(records.join()).not.toContain("mine.csv");
});

test("two tabs keep their own work", async ({ app, page, context }) => {
  await app.set("Shape", "16, 4");
  const other = await new App(await context.newPage()).visit();
  await other.set("Shape", "24, 4");
  await app.set("Op", "max");
  await Promise.all([page.reload(), other.page.reload()]);
  await expect(page.locator(".description")).toContainText("Maximum of a float [16, 4]");
  await expect(other.page.locator(".description")).toContainText("Sum of a float [24, 4]");
});

test("neither a bad file nor a link destroys the work in hand", async ({ app, page }) => {
  const link = await app.share();
  await app.set("Shape", "16 × 4");
  for (const [name, contents, cause] of [
    ["typo.json", '{"version": 1,\n"reduse": {}}', /typo.json: .*unknown key `reduse`.* line 2/],
    ["future.json", '{"version": 2}', /format version 2, from a newer tilescope/],
    ["objects.npy", readFileSync("tests/fixtures/arrays/pickled.npy"), /pickled/],
  ]) {
    await app.open(name, contents);
    await expect(app.alert).toContainText(cause);
  }
  await app.visit(link.slice(0, -20));
  await expect(app.alert).toContainText("damaged or cut short");
  await expect(app.field("Shape")).toHaveValue("16 × 4");
  await app.visit(link);
  await expect(app.field("Shape")).toHaveValue("8 × 4");
  await page.goBack();
  await expect(app.field("Shape")).toHaveValue("16 × 4");
});

test("data too large for a link is said to be left out, and a saved file holds it", async ({ app, browser }) => {
  await app.open("hidden.npy", readFileSync("static/samples/gpt2-hidden.npy"));
  await app.tab("Result");
  const other = await new App(await (await browser.newContext()).newPage()).visit(await app.share());
  await expect(other.page.getByText("data was too large and was left out")).toBeVisible();
  await other.open("saved.json", readFileSync(await app.export("Save scenario…")));
  await expect(other.side).toHaveText(await app.side.textContent());
});

async function store(page, record) {
  await page.evaluate(async (record) => {
    const opening = indexedDB.open("tilescope");
    await new Promise((done) => (opening.onsuccess = done));
    const writing = opening.result.transaction(["works", "files"], "readwrite");
    writing.objectStore("works").put(record, "kept");
    writing.objectStore("files").put(new Blob(["1,2,3\n10,20,30"]), "file-1");
    await new Promise((done) => (writing.oncomplete = done));
    localStorage.clear();
    localStorage.setItem("tilescope.latest", "kept");
  }, record);
  return new App(await page.context().newPage()).visit();
}

test("version 1 of browser storage opens whole, and a newer one is refused by name", async ({ app, page }) => {
  const record = readFileSync("tests/fixtures/version-1/storage.json", "utf8");
  const restored = await store(app.page, record);
  await expect(restored.status).toHaveText("Step 1 of 2");
  await expect(await restored.tab("Selection")).toContainText("Tile 1");
  await expect(await restored.tab("A and B")).toContainText("A against B");
  await expect(await restored.tab("Result")).toContainText("[2]33");
  const newer = await store(page, record.replace('"version": 1', '"version": 2'));
  await expect(newer.alert).toContainText("format version 2, from a newer tilescope");
});

test("plans and values are those of the command line", async ({ app }) => {
  const lines = readFileSync("tests/fixtures/recorded/plans.jsonl", "utf8").trim().split("\n");
  const recorded = lines.map((line) => JSON.parse(line)).filter((each, at) => each.expect && at % 8 === 0);
  const large = { version: 1, reduce: { input: { shape: [3, 5_000_000], type: "half" }, dims: [1], op: "log_add" } };
  const examples = ["long-rows", "resnet", "sort-100k"].map((name) => JSON.parse(tilescope(["example", name])));
  const huge = { version: 1, top_k: { keys: { shape: [30_000_000] }, k: 1000, carry: "indices" } };
  for (const scenario of [...recorded.map((each) => each.scenario), large, ...examples, huge]) {
    const text = JSON.stringify(scenario);
    await app.open("scenario.json", text);
    const formats = [
      ["Plan (JSON)", "json"],
      ["Result (NumPy)", "npy"],
    ];
    for (const [item, format] of formats.slice(0, scenario === huge ? 1 : 2)) {
      const native = tilescope(["export", "-", "--format", format, "--operation", "1"], text);
      expect(readFileSync(await app.export(item)).equals(native), `${format} of ${text}`).toBe(true);
    }
  }
});
