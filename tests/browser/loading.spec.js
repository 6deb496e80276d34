import { expect } from "@playwright/test";
import { gzipSync } from "node:zlib";
import { App, test } from "./app.js";

test("the first picture loads under 900 kB, and the engine waits until it is wanted", async ({ browser }) => {
  const context = await browser.newContext();
  const loaded = new Set();
  context.on("response", (response) => loaded.add(response.url()));
  const page = await context.newPage();
  const app = await new App(page).visit();
  await expect(page.getByText("Dataflow proved")).toBeVisible();
  const hasEngine = () => [...loaded].some((address) => address.endsWith("engine_bg.wasm"));
  expect(hasEngine()).toBe(false);
  const site = await Promise.all(
    [...loaded].filter((address) => address.startsWith("http")).map((address) => context.request.get(address)),
  );
  let bytes = 0;
  for (const response of site) bytes += gzipSync(await response.body()).length;
  expect(bytes).toBeGreaterThan(100_000);
  expect(bytes).toBeLessThan(900_000);

  await app.click("Next step");
  await expect.poll(hasEngine).toBe(true);
});

test("an engine that cannot be loaded is said, loses nothing, and is tried again", async ({ browser }) => {
  const context = await browser.newContext();
  await context.route("**/engine.js*", (route) => route.abort());
  const app = await new App(await context.newPage()).visit();
  await app.set("Shape", "16, 4");
  await app.click("Timeline");
  await expect(app.alert).toContainText("the rest of tilescope could not be loaded");

  await context.unroute("**/engine.js*");
  await app.click("Dismiss");
  await expect(await app.tab("Plan")).toContainText("in place of 64 values");
  await expect(app.alert).toHaveCount(0);
});
