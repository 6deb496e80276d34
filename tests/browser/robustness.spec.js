import { expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { App, test } from "./app.js";

test("typing, scrubbing and switching in a hurry end on the right picture", async ({ app, page, browser }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.example("GPT-2 top 50");
  await app.button("Play").click();
  await app.field("k").pressSequentially("000");
  for (const step of ["90", "3", "150"]) await app.field("Step").fill(step);
  await app.button("Play").click();
  await app.button(/^Operation: /).click();
  await app.button("Conv partials").click();
  await app.button("Reduce").click();
  await app.field("Tiles").fill("4");
  await app.field("Shape").clear();
  await app.field("Shape").pressSequentially("3000x4000");
  await app.field("Step").fill("0");
  await app.field("Shape").press("End");
  await app.field("Shape").press("Backspace");
  await app.idle();
  await expect(page.locator(".description")).toHaveText(
    "Sum of a half [3000, 400] tensor over dim 1, on 4 tiles of a Mk2",
  );
  const calm = await new App(await (await browser.newContext()).newPage()).visit(await app.share());
  await expect(calm.status).toHaveText(await app.status.textContent());
  expect((await calm.picture()) === (await app.picture())).toBe(true);
});

test("a dead worker is reported and replaced, and the scenario is kept", async ({ app, page }) => {
  await app.set("Shape", "16, 4");
  await app.proved();
  await expect.poll(() => page.workers().length).toBe(1);
  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await expect.poll(() => page.workers().length).toBe(0);
  await app.button("Next step").click();
  await expect(app.alert).toContainText("The worker stopped");
  await expect(app.status).toHaveText(/Step 1 of/);
  await expect(await app.account()).toContainText("4 tiles reduce 64 values");
});

test("a long simulation shows its plan first, and can be cancelled", async ({ app, page }) => {
  await app.example("Sort 100,000");
  await app.field("Shape").fill("2000000");
  await expect(app.headline).toContainText("231 rounds");
  await app.click("Cancel");
  await expect(page.getByText("The simulation was stopped")).toBeVisible();
  await expect(await app.tab("Result")).toContainText("No values were computed.");
});

test("a slow plan shows its progress, and cancelling it keeps the last picture", async ({ app, page }) => {
  await app.example("Four long rows");
  await app.set("Mapping", "cyclic");
  await app.set("Grain", "3");
  const headline = await app.headline.textContent();
  await app.field("Shape").fill("20001, 20001");
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^0\.\d*[1-9]/);
  await app.click("Cancel");
  await expect(app.alert).toContainText("Planning was stopped");
  await expect(app.headline).toHaveText(headline);
  await expect(app.field("Shape")).toHaveValue(/^20001\D+20001$/);
});

test("past the limits, values are left out and then the shape is refused", async ({ app, page }) => {
  await app.example("Four long rows");
  await app.set("Shape", "16384, 16384");
  await expect(page.getByText("The plan is shown without values")).toBeVisible();
  await app.set("Shape", "65536, 65536");
  await expect(app.alert).toContainText("over the limit of 1,073,741,824 elements");
});

test("markup in titles and file names stays text", async ({ app, page }) => {
  const markup = '<img src=x onerror="alert(1)"> & ]]> "\\';
  await app.open(`${markup}.csv`, "1,2\n3,4");
  await expect(app.button(/^Values: /)).toContainText(markup.slice(0, 16));
  await app.set("Title", markup);
  await app.open(markup, markup);
  await expect(app.alert).toContainText(markup);
  await expect(page.locator(".title")).toHaveText(markup);
  await app.click("Examples");
  await expect(page.getByRole("dialog")).toContainText(markup);
  await expect(page.locator("img")).toHaveCount(0);
  await app.click("Close");

  const texts = (svg) =>
    page.evaluate(
      (svg) =>
        [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text")].map((text) =>
          text.textContent.trim(),
        ),
      svg,
    );
  for (const item of ["Plan diagram (SVG)", "This view (SVG)", "Storyboard (SVG)"]) {
    expect(await texts(readFileSync(await app.export(item), "utf8"))).toContain(markup);
  }
  expect(await texts(execFileSync("dot", ["-Tsvg", await app.export("Graph (DOT)")]).toString())).toContain(markup);
});
