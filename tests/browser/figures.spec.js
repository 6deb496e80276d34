import { expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { App, test, tilescope } from "./app.js";

const preview = (app) => app.page.getByRole("img", { name: "The figure as it will be saved" });
const previewed = (app) => preview(app).evaluate(async (image) => (await fetch(image.src)).text());

async function save(app, kind) {
  const download = app.page.waitForEvent("download");
  await app.button(`Save ${kind}`).click();
  return (await download).path();
}

test("the preview follows each setting, and the files are those of the command line", async ({ app, page }) => {
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await app.example("Batch-norm statistics, NHWC");
  await app.click("Export", /^Figure/);
  expect(await previewed(app)).toContain("Drawn by tilescope");
  await app.click("Column");
  await page.getByLabel(/^Bare/).check();
  await app.set("Palette", "grey");
  expect(await previewed(app)).not.toContain("Drawn by tilescope");
  expect(Math.round((await preview(app).boundingBox()).width)).toBe(317);

  await app.set("Width", "1in");
  await expect(app.alert).toContainText("with 8 pt text a figure can be from 2.63in");
  await app.set("Width", "85mm");
  await app.set("Height, at most", "3in");
  await app.set("Legend", false);
  await expect(app.alert).toHaveCount(0);

  const limits = ["--height", "3in", "--without", "legend"];
  const options = [
    "export",
    "-",
    ...limits,
    "--width",
    "85mm",
    "--font-size",
    "8",
    "--bare",
    "--palette",
    "grey",
    "--format",
  ];
  const native = (format) => tilescope([...options, format], tilescope(["example", "batch-norm-nhwc"]));
  expect(readFileSync(await save(app, "SVG"), "utf8")).toBe(native("svg").toString());
  expect(loaded.some((address) => address.includes("renderer"))).toBe(false);

  await app.click("Export", /^Figure/, "PDF");
  expect(execFileSync("pdftotext", [await save(app, "PDF"), "-"]).toString()).toContain("1,465 partials");
  await app.click("Export", /^Figure/, "PNG");
  await app.set("Dots per inch", "254");
  expect(readFileSync(await save(app, "PNG")).readUInt32BE(16)).toBe(850);
});

test("an animation shows its progress, can be cancelled, and plays the steps asked for", async ({ app, page }) => {
  await app.example("GPT-2 top 50");
  await app.click("Export", /^Animation/);
  await app.button("Save GIF").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("progressbar", { name: "Drawing" })).toHaveAttribute("value", /^0\.\d/);
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await app.idle();

  await app.set("Steps to play", "170..171");
  const count = "import sys; from PIL import Image, ImageSequence as S; i = Image.open(sys.argv[1]); ";
  const rests = "print(i.width, sum(it.info['duration'] > 1500 for it in S.Iterator(i)))";
  expect(execFileSync("python3", ["-c", count + rests, await save(app, "GIF")]).toString()).toBe("960 2\n");
  await expect(dialog).toHaveCount(0);
  await expect(app.status).toHaveText(/^Step 0 of/);
});

test("a renderer that cannot be loaded is said, and tried again", async ({ browser }) => {
  const context = await browser.newContext();
  await context.route("**/renderer.js*", (route) => route.abort());
  const app = await new App(await context.newPage()).visit();
  await app.click("Export", /^Figure/, "PDF", "Save PDF");
  await expect(app.alert).toContainText("could not be loaded");
  await context.unroute("**/renderer.js*");
  expect(readFileSync(await save(app, "PDF"), "latin1")).toMatch(/^%PDF/);
});
