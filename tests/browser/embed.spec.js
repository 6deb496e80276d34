// A figure within someone else's page.
import { expect } from "@playwright/test";
import { test } from "./app.js";

/** The iframe that Share gives for an example. */
async function snippet(app, title, ...views) {
  await app.example(title);
  await app.click(...views, "Share");
  return app.field("Iframe").inputValue();
}

/** Opens a long page that holds some markup, in a profile of its own. */
async function host(browser, markup, viewport = { width: 1000, height: 800 }) {
  const page = await browser.newPage({ viewport });
  const body = `<!doctype html><body style="margin:0"><h1>Week 3</h1>${markup}<div style="height:4000px"></div>`;
  await page.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("/course.html");
  const figure = page.frameLocator("iframe").first();
  await expect(figure.getByRole("main")).toHaveAttribute("aria-busy", "false");
  return { page, figure };
}

const scrolled = (page) => page.evaluate(() => window.scrollY);

test("it steps, and the host keeps its wheel and keys until the picture is clicked", async ({ app, browser }) => {
  const { page, figure } = await host(browser, await snippet(app, "Three stages", "Timeline"));
  const status = figure.getByRole("status");
  const fit = figure.getByRole("button", { name: "Fit" });
  const turnWheel = async (pixels) => {
    await page.mouse.move(380, 215);
    await page.mouse.wheel(0, pixels);
  };

  await turnWheel(20);
  await expect.poll(() => scrolled(page)).toBe(20);
  await figure.getByRole("button", { name: "Next step" }).click();
  await expect(status).toHaveText(/^Step 1 of/);
  await turnWheel(-20);
  await expect.poll(() => scrolled(page)).toBe(0);
  await expect(fit).toHaveCount(0);

  await figure.getByRole("img").click({ position: { x: 4, y: 4 } });
  await page.keyboard.press("PageDown");
  await expect(status).toHaveText(/^Step 2 of/);
  await turnWheel(-200);
  await expect(fit).toBeVisible();

  await page.getByRole("heading").click();
  await turnWheel(30);
  await expect.poll(() => scrolled(page)).toBe(30);
  await page.keyboard.press("PageDown");
  await expect.poll(() => scrolled(page)).toBeGreaterThan(300);
  await expect(status).toHaveText(/^Step 2 of/);
});

for (const width of [760, 360]) {
  test(`it is complete at ${width} px, and links to the whole page`, async ({ app, browser }) => {
    const { page, figure } = await host(browser, await snippet(app, "Top 3 of 13"), { width, height: 800 });
    const link = figure.getByRole("link", { name: "Open in tilescope" });
    const parts = [
      link,
      figure.getByRole("img"),
      figure.getByRole("status"),
      figure.getByRole("button", { name: "Play" }),
    ];
    for (const part of parts) await expect(part).toBeInViewport({ ratio: 0.99 });
    for (let step = 1; step <= 8; step++) {
      await figure.getByRole("button", { name: "Next step" }).click();
      await expect(figure.getByRole("status")).toHaveText(`Step ${step} of 18`);
      expect(await figure.locator("figcaption").evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
    }

    const opened = page.waitForEvent("popup");
    await link.click();
    await expect((await opened).getByLabel("Shape", { exact: true })).toHaveValue("13");
  });
}

test("six play at once, with a worker each, and leave storage and history alone", async ({ app, browser }) => {
  const markup = (await snippet(app, "Two stages")).repeat(6);
  const { page } = await host(browser, markup, { width: 2400, height: 1100 });
  const entries = await page.evaluate(() => history.length);
  const figures = [0, 1, 2, 3, 4, 5].map((index) => page.frameLocator("iframe").nth(index));
  for (const figure of figures) await expect(figure.getByRole("status")).toHaveText("Step 0 of 3");
  for (const figure of figures) await figure.getByRole("button", { name: "Play" }).click();
  for (const figure of figures) await expect(figure.getByRole("status")).toHaveText("Step 3 of 3");

  expect(page.workers()).toHaveLength(6);
  const traces = async () => [localStorage.length, sessionStorage.length, await indexedDB.databases(), history.state];
  for (const frame of page.frames()) expect(await frame.evaluate(traces)).toEqual([0, 0, [], null]);
  expect(await page.evaluate(() => history.length)).toBe(entries);
});

test("a damaged link is said to be, and no other figure takes its place", async ({ app, page }) => {
  await app.visit("./?embed#v1.damaged");
  await expect(app.alert).toContainText("damaged");
  await expect(page.getByRole("img")).toHaveCount(0);
});
