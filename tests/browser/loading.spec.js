import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { App, test } from "./app.js";

/** Holds back the files that match, until the function that it returns is called. */
async function holdBack(context, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await context.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

for (const [late, pattern] of [
  ["any module", "**/*.wasm"],
  ["the engine", "**/engine_bg.wasm"],
]) {
  test(`the first picture shows before ${late} arrives, and a press of Play is kept`, async ({ context, page }) => {
    const release = await holdBack(context, pattern);
    const app = new App(page);
    await page.goto("./", { waitUntil: "commit" });
    if (late === "the engine") await expect(app.field("Shape")).toBeVisible();
    await expect(page.locator("#first-picture svg")).toBeVisible();
    await expect(page.locator("#first-picture")).toContainText(/tile 3/i);
    await app.button("Play").click();
    await expect(app.button("Pause")).toBeVisible();

    release();
    await expect(app.status).toHaveText(/Step [1-9] of/);
    await expect(page.locator("#first-picture")).toHaveCount(0);
  });
}

test("an engine that cannot be loaded is said, loses nothing, and is tried again", async ({ context, page }) => {
  await context.route("**/engine.js*", (route) => route.abort());
  const app = await new App(page).visit();
  await app.set("Shape", "16, 4");
  await expect(app.alert).toContainText("the rest of tilescope could not be loaded");
  await expect(app.field("Shape")).toHaveValue(/16.+4/);
  const saved = JSON.parse(readFileSync(await app.export("Save scenario…"), "utf8"));
  expect(saved.reduce.input.shape).toEqual([16, 4]);

  await context.unroute("**/engine.js*");
  await app.set("Tiles", "2");
  await expect(await app.tab("Plan")).toContainText("in place of 64 values");
  await expect(app.alert).toHaveCount(0);
});

test("after a new release replaces the modules, the page says to reload", async ({ app, context }) => {
  await context.route("**/modules-*/*", (route) => route.fulfill({ status: 404 }));
  await app.set("Tiles", "3");
  await expect(app.alert).toContainText(/could not be checked.*new release.*Reload the page/);
});

test("a frame whose sandbox keeps the modules out names the sandbox", async ({ page, baseURL }) => {
  const frame = (sandbox) => `<iframe sandbox="${sandbox}" src="${baseURL}?embed" width="760" height="480"></iframe>`;
  const body = frame("allow-scripts") + frame("allow-scripts allow-same-origin");
  await page.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("/course.html");
  await expect(page.frameLocator("iframe >> nth=0").getByRole("alert")).toContainText("allow-same-origin");
  await expect(page.frameLocator("iframe >> nth=1").getByRole("status")).toHaveText(/^Step \d+ of/);
});

test("a browser without :has() is told which versions work", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.addInitScript(() => (CSS.supports = (feature) => !feature.includes(":has")));
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText(/cannot run tilescope.*Firefox 121/);
});
