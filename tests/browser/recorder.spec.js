import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./app.js";

test("the page offers the PyTorch recorder", async ({ app, page }) => {
  await app.click("Examples");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "tilescope_recorder.py" }).click();
  expect(readFileSync(await (await download).path())).toEqual(readFileSync("static/tilescope_recorder.py"));
});

for (const order of [
  ["tiny.json", "tiny.npz"],
  ["tiny.npz", "tiny.json"],
]) {
  test(`a recording is filled when ${order.join(" is dropped before ")}`, async ({ app, page }) => {
    for (const name of order) {
      const bytes = [...readFileSync(`tests/fixtures/model/${name}`)];
      const dataTransfer = await page.evaluateHandle(
        ({ name, bytes }) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], name));
          return transfer;
        },
        { name, bytes },
      );
      await page.locator("body").dispatchEvent("drop", { dataTransfer });
      await app.idle();
    }
    await expect(page.getByRole("main")).toContainText("Values were read from tiny.npz");
    await expect(page.getByRole("main")).toContainText("linear mapping is assumed");
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await expect(app.alert).toHaveCount(0);
  });
}
