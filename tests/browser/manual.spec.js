// The manual, as it is published with the site.
import { expect } from "@playwright/test";
import { test } from "./app.js";

test("Help leads to the manual, whose every link and picture is there", async ({ app, page }) => {
  await app.click("Help");
  const opened = page.waitForEvent("popup");
  await page.getByRole("link", { name: "Read the manual" }).click();
  const manual = await opened;
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("tilescope");

  const addresses = (selector) => manual.locator(selector).evaluateAll((all) => all.map((it) => it.href ?? it.src));
  const pages = await addresses("nav a[href$='.html']");
  expect(pages.length).toBeGreaterThan(8);
  const wanted = new Set();
  for (const address of pages) {
    await manual.goto(address);
    for (const link of await addresses("a[href], img")) wanted.add(link);
  }
  for (const link of [...wanted].filter((link) => link.startsWith(new URL(page.url()).origin))) {
    const response = await page.request.get(link);
    expect(response.ok(), link).toBe(true);
    const { hash } = new URL(link);
    if (hash) expect((await response.text()).includes(`id="${hash.slice(1)}"`), link).toBe(true);
  }
});
