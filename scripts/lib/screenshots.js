// What scripts/screenshots takes.
import { test } from "@playwright/test";
import { writeFileSync } from "node:fs";
import { App, examples, tilescope } from "../../tests/browser/app.js";

/** @typedef {import("@playwright/test").Browser} Browser */

/** @type {Record<string, import("@playwright/test").BrowserContextOptions>} */
const SCREENS = {
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2 },
};
/** Far enough into a step that values are on their way. */
const MID_STEP_MS = 450;
const THUMBNAIL = { width: 480, height: 280, quality: 0.8 };
const TABLE_CORNER = { x: 16, y: 130, width: 840, height: 490 };

/** The page's clock is ours, so that an animation can be held still. @param {Browser} browser @param {string} screen */
async function open(browser, screen) {
  const page = await browser.newPage(SCREENS[screen]);
  await page.addInitScript(() => (performance.now = () => Reflect.get(window, "heldTime") ?? 0));
  return new App(page).visit();
}

/** Plays a step for so long. @param {App} app @param {number} step @param {number} milliseconds */
async function playInto(app, step, milliseconds) {
  await app.field("Step").fill(`${step - 1}`);
  await app.idle();
  await app.click("Next step");
  await app.page.mouse.move(0, 0);
  await app.page.evaluate((time) => Reflect.set(window, "heldTime", performance.now() + time), milliseconds);
  await app.idle();
}

/** Step 2 is a reduction's first exchange; a network is most telling a third of the way in. @param {App} app */
async function tellingStep(app) {
  const last = Number(await app.field("Step").getAttribute("max"));
  return Math.min(last, last > 10 ? 2 * Math.round(last / 6) : 2);
}

for (const screen of Object.keys(SCREENS)) {
  test(`every view, ${screen}`, async ({ browser }) => {
    const app = await open(browser, screen);
    for (const { name, title } of examples()) {
      await app.example(title);
      for (const view of await app.views()) {
        await app.click(view);
        if (view !== "Table") await playInto(app, await tellingStep(app), MID_STEP_MS);
        await app.page.screenshot({ path: `target/screenshots/${name}-${view.toLowerCase()}-${screen}.png` });
      }
    }
  });
}

test("thumbnails", async ({ browser }) => {
  for (const [screen, suffix] of Object.entries({ light: "", dark: "-dark" })) {
    const app = await open(browser, screen);
    for (const { name, title } of examples()) {
      await app.example(title);
      const table = app.page.getByRole("table", { name: "Operations" });
      // A table has no canvas to copy, so the corner of its figure is photographed.
      const corner = (await table.isVisible()) ? await app.page.screenshot({ clip: TABLE_CORNER }) : undefined;
      if (!corner) await playInto(app, await tellingStep(app), 10_000);
      const address = await app.page.evaluate(
        async ({ width, height, quality, photo }) => {
          const small = Object.assign(document.createElement("canvas"), { width, height });
          const context = /** @type {CanvasRenderingContext2D} */ (small.getContext("2d"));
          context.imageSmoothingQuality = "high";
          const layers = photo
            ? [await createImageBitmap(new Blob([new Uint8Array(photo)]))]
            : document.querySelectorAll("canvas");
          layers.forEach((layer) => context.drawImage(layer, 0, 0, width, height));
          return small.toDataURL("image/webp", quality);
        },
        { ...THUMBNAIL, photo: corner && [...corner] },
      );
      writeFileSync(`static/thumbnails/${name}${suffix}.webp`, Buffer.from(address.split(",")[1], "base64"));
    }
  }
});

test("manual figures", () => {
  const column = ["--width", "3.3in", "--font-size", "8", "--bare"];
  for (const [example, file, ...options] of [
    ["batch-norm-nhwc", "partials.gif", "--bare"],
    ["batch-norm-nhwc", "funnel.svg", ...column],
    ["sort-8", "sort-8.svg", "--view", "network", ...column, "--without", "legend,reasons,path", "--palette", "grey"],
    ["softmax-small", "layer.png", "--view", "layer", "--bare"],
  ]) {
    tilescope(["export", "-", "-o", `docs/pictures/${file}`, ...options], tilescope(["example", example]).toString());
  }
});

test("manual", async ({ browser }) => {
  /** @type {Record<string, (app: App) => Promise<void>>} */
  const pictures = {
    async partials(app) {
      await app.example("Batch-norm statistics, NHWC");
      await playInto(app, 2, 10_000);
    },
    async groups(app) {
      await app.example("A BERT layer's gradient norms");
      await playInto(app, 1, 10_000);
    },
    async trace(app) {
      await app.press("End", "o", "j");
    },
    async network(app) {
      await app.example("GPT-2 top 50");
      await playInto(app, 75, 10_000);
    },
    async advice(app) {
      await app.open("softmax.json", '{"version": 1, "softmax": {"input": {"shape": [4, 50257], "type": "half"}}}');
      await app.click("Make it faster");
      await app.side.getByRole("button", { name: "Apply" }).first().waitFor();
      await app.page.getByRole("progressbar", { name: "Searching" }).waitFor({ state: "detached" });
    },
    async table(app) {
      await app.field("Open file").setInputFiles(["tests/fixtures/model/tiny.json", "tests/fixtures/model/tiny.npz"]);
      await app.caption.getByText("overflows in half").waitFor();
      await app.idle();
    },
  };
  for (const [name, reach] of Object.entries(pictures)) {
    const app = await open(browser, "light");
    await reach(app);
    await app.page.screenshot({ path: `docs/pictures/${name}.png` });
  }
});
