// The number fields outside the editor, typed in a key at a time.
import { expect } from "@playwright/test";
import { test } from "./app.js";

/** Types into whatever has the focus, and lets the page catch up after each key. */
async function typeKeys(app, label, keys) {
  for (const key of keys) {
    await app.page.keyboard.press(key);
    await app.idle();
    await expect(app.field(label), `after ${key}`).toBeFocused();
  }
}

test("Go to tile keeps the cursor, whichever topic was open", async ({ app }) => {
  await app.set("Tiles", "200");
  await app.tab("Result");
  await app.press("g");
  await typeKeys(app, "Go to tile", ["1", "Backspace", "-", "Backspace", "1", "2", "3"]);
  await expect(app.side.getByRole("heading", { level: 2 })).toHaveText("Tile 123");
});

test("a sweep's ends keep the cursor, through a range that is refused", async ({ app }) => {
  await app.click("Sweep");
  await app.field("From").click();
  await typeKeys(app, "From", ["2", "0", "Enter"]);
  await app.field("To").click();
  await typeKeys(app, "To", ["3", "Enter"]);
  await expect(app.alert).toBeInViewport();
  await typeKeys(app, "To", ["2", "Enter"]);
  await expect(app.field("To")).toHaveAttribute("placeholder", "32");
  await expect(app.field("From")).toHaveValue("20");
  await expect(app.alert).toHaveCount(0);
});

test("the brush's tile and the batch row can be emptied and retyped", async ({ app }) => {
  await app.example("Mixture-of-experts routing");
  await app.field("Batch row").press("End");
  await typeKeys(app, "Batch row", ["Backspace", "7", "0"]);
  await expect(app.field("Batch row")).toHaveValue("70");
  await app.click("Paint");
  await app.field("Paint for tile").press("End");
  await typeKeys(app, "Paint for tile", ["Backspace", "1", "2"]);
  await expect(app.field("Paint for tile")).toHaveValue("12");
});
