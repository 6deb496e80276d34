// The browser's ratios of docs/performance.md.
import { test } from "@playwright/test";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { App, examples } from "../tests/browser/app.js";

/** @typedef {import("@playwright/test").Page} Page */

const SITE = "target/host/some/sub.js/tilescope";

/** @param {string} work @param {number} ours @param {number} against @param {number} target @param {boolean} [atLeast] */
function row(work, ours, against, target, atLeast = false) {
  const ratio = ours / against;
  const [a, b, c] = [ours, against, ratio].map((figure) => figure.toFixed(2).padStart(8));
  const verdict = (atLeast ? ratio >= target : ratio <= target) ? "" : "  MISSED";
  console.log(`${work.padEnd(58)} ${a} / ${b} = ${c.slice(3)}  (at ${atLeast ? "least" : "most"} ${target})${verdict}`);
}

/** @param {number[]} figures */
const median = (figures) => figures.toSorted((a, b) => a - b)[figures.length >> 1];

/** @param {Page} page @param {boolean} [bare] Repaints 1,472 squares on a canvas of its own. */
function framesASecond(page, bare = false) {
  return page.evaluate(async (bare) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 900, height: 700 });
    const context = bare ? document.body.appendChild(canvas).getContext("2d") : null;
    const start = await new Promise(requestAnimationFrame);
    for (let frames = 1; ; frames++) {
      for (let tile = 0; context && tile < 1472; tile++) {
        context.fillStyle = `hsl(${(tile + frames) % 360} 60% 50%)`;
        context.fillRect((tile % 46) * 19, Math.floor(tile / 46) * 21, 18, 20);
      }
      const elapsed = (await new Promise(requestAnimationFrame)) - start;
      if (elapsed > 3000) return (1000 * frames) / elapsed;
    }
  }, bare);
}

/**
 * From a change in a field to the frames that paint its first picture and its last. The two differ where a plan is
 * shown before its values.
 *
 * @param {App} app @param {string} label @param {string} value
 */
function untilPainted(app, label, value) {
  return app.field(label).evaluate(async (field, value) => {
    const start = performance.now();
    /** @param {string} selector @param {MutationObserverInit} changes @param {(element: Element) => boolean} isDone */
    const painted = async (selector, changes, isDone) => {
      const element = /** @type {Element} */ (document.querySelector(selector));
      await new Promise((done) => new MutationObserver(() => isDone(element) && done(null)).observe(element, changes));
      await new Promise(requestAnimationFrame);
      return performance.now() - start;
    };
    const described = painted(
      ".description",
      { subtree: true, childList: true, characterData: true },
      (line) => line.textContent?.replaceAll(",", "").includes(`${value} tiles`) === true,
    );
    const finished = painted("main", { attributes: true }, (main) => main.ariaBusy === "false");
    Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    return { first: await Promise.race([described, finished]), last: await finished };
  }, value);
}

/** Until some text is on the page, in a fresh profile. @param {import("@playwright/test").Browser} browser @param {string[]} load */
async function loadTime(browser, [address, sign]) {
  const page = await browser.newPage();
  await page.addInitScript((sign) => {
    const look = () =>
      document.body?.textContent?.includes(sign)
        ? Reflect.set(window, "shown", performance.now())
        : requestAnimationFrame(look);
    look();
  }, sign);
  // The profile's own start-up would otherwise share the processor.
  await page.waitForTimeout(700);
  await page.goto(address);
  const shown = await page.waitForFunction(() => Reflect.get(window, "shown"), null, { polling: 200 });
  return shown.jsonValue().finally(() => page.close());
}

/** Each example as it is, and then on four IPUs. @param {string[]} titles */
const onOneAndFourIpus = (titles) => [
  ...titles.map((title) => ({ title, ipus: "", name: title })),
  ...titles.map((title) => ({ title, ipus: "4", name: `${title}, 4 IPUs` })),
];

test("wasm", async ({ page }) => {
  await new App(page).visit();
  for (const { name, native, bytes } of JSON.parse(readFileSync("target/requests.json", "utf8"))) {
    const wasm = await page.workers()[0].evaluate(
      async ([bindings, bytes]) => {
        const { receive, default: instantiate } = await import(bindings);
        await instantiate();
        self.postMessage = () => {};
        const times = [];
        for (const begun = performance.now(); performance.now() - begun < 2000;) {
          const start = performance.now();
          receive(new Uint8Array(bytes), new Map());
          times.push(performance.now() - start);
        }
        return Math.min(...times);
      },
      [new URL(`${readdirSync(SITE).find((name) => /^modules-/.test(name))}/engine.js`, page.url()).href, bytes],
    );
    row(`${name} in wasm / native`, wasm, native, 1.4);
  }
});

test("response", async ({ page }) => {
  const frame = 1000 / (await framesASecond(page, true));
  const app = await new App(page).visit();
  const titles = ["GPT-2 layer norm", "Batch-norm statistics, NCHW", "Batch-norm statistics, NHWC", "GPT-2 sampling"];
  const others = examples().filter(({ title, target }) => !titles.includes(title) && (target.ipus ?? 1) === 1);
  const alone = others.map(({ title }) => ({ title, ipus: "", name: title }));
  for (const { title, ipus, name } of [...onOneAndFourIpus(titles), ...alone]) {
    await app.example(title);
    if (ipus) await app.set("IPUs", ipus);
    const [edits, jumps, last] = [Array(0), Array(0), Number(await app.field("Step").getAttribute("max"))];
    const few = Number((await app.value("Tiles")).replace(",", ""));
    const most = few && few < 1000 ? few + 7 : 1471;
    for (let tiles = most; tiles > most - 7; tiles--) edits.push(await untilPainted(app, "Tiles", `${tiles}`));
    for (const step of new Set([1, 0.3, 0.9, 0.5, 0.15, 0.7].map((share) => Math.ceil(share * last)))) {
      jumps.push((await untilPainted(app, "Step", `${step}`)).last);
    }
    const [picture, values] = ["first", "last"].map((which) => median(edits.map((edit) => edit[which])));
    row(`an edit, ${name} / a frame`, picture, frame, ipus ? 6 : 3);
    if (values > picture + 1) row("  until its values / a frame", values, frame, 6);
    row(`the slowest jump, ${name} / a frame`, Math.max(...jumps), frame, 6);
  }
});

test("loading", async ({ page, browser }) => {
  const app = await new App(page).visit();
  const site = page.url();
  await app.example("GPT-2 sampling");
  const link = await app.share();
  await page.close();
  writeFileSync("target/host/tiny.txt", "a;b 1\na;c 2\n");
  const speedscope = new URL("/speedscope/index.html#profileURL=/tiny.txt", site).href;
  const loads = [
    [site, "Step 0 of"],
    [link, "Step 0 of"],
    [speedscope, "Left Heavy"],
  ];
  /** @type {number[][]} */
  const times = [[], [], []];
  for (let run = 0; run < 9 * loads.length; run++) times[run % 3].push(await loadTime(browser, loads[run % 3]));
  const [first, top50, other] = times.map(median);
  row("loading GPT-2's top 50 / the first example", top50, first, 1.3);
  row("loading the first example / speedscope", first, other, 1);
});

test("playing", async ({ page }) => {
  const bare = await framesASecond(page, true);
  const app = await new App(page).visit();
  const titles = examples().flatMap(({ title, target }) => (target.tiles ? [] : [title]));
  for (const { title, ipus, name } of onOneAndFourIpus(titles)) {
    await app.example(title);
    if (ipus) await app.set("IPUs", ipus);
    const rates = [];
    for (const view of await app.views()) {
      await app.click(view);
      await app.press("Home", " ");
      rates.push({ view, rate: await framesASecond(page) });
    }
    const { view, rate } = rates.toSorted((a, b) => a.rate - b.rate)[0];
    row(`frames a second, ${name}: ${view}`, rate, bare, 0.9, true);
  }
});
