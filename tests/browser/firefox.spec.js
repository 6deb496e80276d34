// The main job, in an ordinary Firefox. Playwright drives only its own build of that, so Puppeteer does it here.
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";

let browser;
test.beforeAll(async () => {
  browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.TILESCOPE_FIREFOX });
});
test.afterAll(() => browser?.close());

test("in Firefox the page plans, edits, steps, keeps its work and previews a figure", async ({ baseURL }) => {
  const page = await browser.newPage();
  await page.setViewport({ width: 1440, height: 900 });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(String(error)));
  const says = (words) => expect.poll(() => page.evaluate(() => document.body.innerText)).toContain(words);
  const click = (name) =>
    page.locator(`::-p-xpath(//button[@aria-label="${name}" or starts-with(., "${name}")])`).click();
  const picture = () => page.$eval("canvas", (canvas) => canvas.toDataURL());

  await page.goto(baseURL);
  await click("Details");
  await says("Dataflow proved");
  await page.locator('::-p-aria([name="Shape"][role="textbox"])').fill("512, 768");
  await says("[512, 768] tensor over dim 0");
  const before = await picture();
  await click("Partials");
  await click("Next step");
  await says("Step 1 of");
  await expect.poll(async () => (await picture()) === before).toBe(false);

  await page.reload();
  await says("[512, 768] tensor over dim 0");
  await click("Examples");
  await click("GPT-2 top 50");
  await says("91 rounds");
  await click("Export");
  await click("Figure");
  await expect.poll(() => page.evaluate(() => document.querySelector(".preview img")?.naturalWidth)).toBe(1200);
  expect(complaints).toEqual([]);
});
