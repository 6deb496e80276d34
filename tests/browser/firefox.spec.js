// The main job, in an ordinary Firefox. Playwright drives only its own build of that, so Puppeteer does it here.
import { expect, test } from "@playwright/test";
import { readFileSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import puppeteer from "puppeteer-core";

let browser;
let page;
let complaints;

test.beforeEach(async ({ baseURL }, info) => {
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.TILESCOPE_FIREFOX,
    // Downloads go to the test's own folder, and are not opened.
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": info.outputPath(),
      "browser.download.viewableInternally.enabledTypes": "",
    },
  });
  page = await browser.newPage();
  await page.setViewport({ width: 1440, height: 900 });
  complaints = [];
  page.on("pageerror", (error) => complaints.push(String(error)));
  await page.goto(baseURL);
  await idle();
});

test.afterEach(async () => {
  await browser.close();
  expect(complaints).toEqual([]);
});

const SHAPE = '::-p-aria([name="Shape"][role="textbox"])';

const idle = () => page.waitForSelector('main[aria-busy="false"]');
const says = (words) => expect.poll(() => page.evaluate(() => document.body.innerText)).toMatch(words);
const shape = () => page.$eval(SHAPE, (field) => field.value);
const picture = () => page.$eval("canvas", (canvas) => canvas.toDataURL());

async function click(...names) {
  for (const name of names) {
    await page.locator(`::-p-xpath(//button[@aria-label="${name}" or starts-with(., "${name}")])`).click();
    await idle();
  }
}

/** Waits for the download whose name has this ending, and returns its text. */
async function downloaded(ending) {
  const folder = test.info().outputPath();
  const text = () => {
    const name = readdirSync(folder).find((name) => name.endsWith(ending));
    return name ? readFileSync(resolve(folder, name), "utf8") : "";
  };
  await expect.poll(text).not.toBe("");
  return text();
}

test("in Firefox a typed shape is planned, stepped through and kept", async () => {
  await page.locator(SHAPE).click({ count: 3 });
  await page.keyboard.type("512, 768", { delay: 60 });
  expect(await page.$eval(SHAPE, (field) => field === document.activeElement)).toBe(true);
  expect(await shape()).toBe("512, 768");
  await click("Details");
  await says("Dataflow proved");

  const before = await picture();
  await click("Partials", "Next step");
  await says("Step 1 of");
  await expect.poll(async () => (await picture()) === before).toBe(false);

  await page.reload();
  await idle();
  await expect.poll(shape).toMatch(/^512\D+768$/);
});

test("in Firefox a table is opened and summed, and its scenario and plan are exported", async () => {
  const chooser = await page.$("input[type=file]");
  await chooser.uploadFile(resolve("tests/fixtures/inputs/pandas-default.csv"));
  await expect.poll(shape).toMatch(/^2\D+3$/);
  await click("Details", "Result");
  await says(/\[2\]\s+9\.125/);

  await click("Export", "Save scenario…");
  const saved = JSON.parse(await downloaded(".json"));
  expect(saved.reduce.input.data).toEqual([1.5, 2.25, 3, 4.5, -5, 6.125]);
  await click("Export", "Plan diagram (SVG)");
  expect(await downloaded(".svg")).toMatch(/<svg.*<text.*<\/svg>\s*$/s);
});

test("in Firefox a figure of a full chip is previewed", async () => {
  await click("Examples", "GPT-2 top 50");
  await says("91 rounds");
  await click("Export", "Figure");
  await expect.poll(() => page.evaluate(() => document.querySelector(".preview img")?.naturalWidth)).toBe(1200);
});
