import { expect } from "@playwright/test";
import { test } from "./app.js";

test("BERT's norms: why two matrices are slow, the same one by one, and one norm's trace", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.example("A BERT layer's gradient norms");
  await expect(app.button("Groups")).toHaveAttribute("aria-pressed", "true");
  await expect(await app.account()).toContainText("16 reductions merge into 4 groups");
  await app.click("Make it faster");
  await expect(app.side).toContainText("w_up, w_down) has 1 worker per tile for 4,718,592 values");

  await app.click("One by one");
  await expect(app.side.getByRole("row", { name: /^compute sets/ })).toHaveText(/44\s*4/);
  await app.click("Compare");

  await app.tab("Result");
  await app.click("square_add of b_up");
  await expect(app.side).toContainText("Output square_add of b_up");
  await expect(app.side).toContainText("Its trace takes in 3,072 inputs");
  await expect(app.field("Shape")).toHaveValue("3072");
  await app.proved();
});
