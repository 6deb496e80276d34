// The browser's ratios of docs/performance.md.
import { test } from "@playwright/test";
import { appendFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { App, examples } from "../tests/browser/app.js";
import { slowHost } from "./slow-host.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{name: string, ours: number, theirs: number}} Case */

const SITE = "target/host/some/sub.js/tilescope";
/** The rows are collected here, and `scripts/bench` prints them. */
const TABLE = "target/page-ratios.md";

/**
 * Adds the case with the worst ratio to the table, and logs every case.
 *
 * @param {string} work @param {string} against @param {{most?: number, least?: number}} target @param {Case[]} cases
 */
function row(work, against, { most, least }, cases) {
  for (const { name, ours, theirs } of cases)
    console.log(`${work}, ${name}: ${ours.toFixed(1)} / ${theirs.toFixed(1)}`);
  const rising = cases.toSorted((a, b) => a.ours / a.theirs - b.ours / b.theirs);
  const { name, ours, theirs } = rising[least ? 0 : rising.length - 1];
  const ratio = ours / theirs;
  const bold = ratio > (most ?? Infinity) || ratio < (least ?? 0) ? "**" : "";
  const cells = [
    `${work} (${cases.length > 1 ? `worst of ${cases.length}: ` : ""}${name})`,
    against,
    `${ours.toFixed(1)} / ${theirs.toFixed(1)}`,
    `${bold}${ratio.toFixed(2)}${bold}`,
    (most && `≤ ${most}`) ?? (least && `≥ ${least}`) ?? "none",
  ];
  appendFileSync(TABLE, `| ${cells.join(" | ")} |\n`);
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
      if (elapsed > 1000) return (1000 * frames) / elapsed;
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

/**
 * The milliseconds until each of some things is on the page, in a fresh profile.
 *
 * @param {import("@playwright/test").Browser} browser @param {string} address
 * @param {{selector: string, text?: string}[]} signs
 * @returns {Promise<number[]>}
 */
async function loadTimes(browser, address, signs) {
  const page = await browser.newPage();
  await page.addInitScript((signs) => {
    const shown = signs.map(async ({ selector, text = "" }) => {
      while (!document.querySelector(selector)?.textContent?.includes(text)) await new Promise(requestAnimationFrame);
      // It is on the screen once the frame that holds it has been painted.
      await new Promise(requestAnimationFrame);
      return performance.now();
    });
    Reflect.set(window, "shown", Promise.all(shown));
  }, signs);
  // The profile's own start-up would otherwise share the processor.
  await page.waitForTimeout(700);
  await page.goto(address);
  return page.evaluate(() => Reflect.get(window, "shown")).finally(() => page.close());
}

/** @param {App} app @param {string} title @param {number} ipus */
async function openExample(app, title, ipus) {
  await app.example(title);
  if (ipus > 1) await app.set("IPUs", `${ipus}`);
}

/** The times of edits to the count of tiles, and of jumps to steps. @param {App} app @param {string} name */
async function responses(app, name) {
  const few = Number((await app.value("Tiles")).replace(",", ""));
  const most = few && few < 1000 ? few + 5 : 1471;
  const edits = [];
  for (let tiles = most; tiles > most - 5; tiles--) edits.push(await untilPainted(app, "Tiles", `${tiles}`));
  const jumps = [];
  // A long list of layers opens as a table, which has no steps.
  if (await app.field("Step").isVisible()) {
    const last = Number(await app.field("Step").getAttribute("max"));
    for (const step of new Set([1, 0.3, 0.9, 0.5].map((share) => Math.ceil(share * last)))) {
      jumps.push((await untilPainted(app, "Step", `${step}`)).last);
    }
  }
  const [picture, values] = [edits.map((edit) => edit.first), edits.map((edit) => edit.last)].map(median);
  return { name, picture, values, jump: Math.max(0, ...jumps) };
}

test("response", async ({ page }) => {
  const frame = 1000 / (await framesASecond(page, true));
  const app = await new App(page).visit();
  const oneChip = examples().filter(({ target }) => (target.ipus ?? 1) === 1);
  const fullChip = oneChip.filter(({ target }) => !target.tiles);
  /** @param {typeof oneChip} chosen @param {number} ipus */
  const timed = async (chosen, ipus) => {
    const all = [];
    for (const { name, title } of chosen) {
      await openExample(app, title, ipus);
      all.push(await responses(app, name));
    }
    return all;
  };
  const [onOne, onFour] = [await timed(oneChip, 1), await timed(fullChip, 4)];
  /** @param {typeof onOne} all @param {"picture" | "values" | "jump"} which */
  const cases = (all, which) => all.map((each) => ({ name: each.name, ours: each[which], theirs: frame }));
  row("an edit to its picture", "one frame", { most: 3 }, cases(onOne, "picture"));
  row("an edit to its picture, on 4 IPUs", "one frame", { most: 6 }, cases(onFour, "picture"));
  row("an edit to its values", "one frame", { most: 6 }, cases(onOne, "values"));
  row("a jump to a step", "one frame", { most: 6 }, cases([...onOne, ...onFour], "jump"));
});

test("playing", async ({ page }) => {
  const bare = await framesASecond(page, true);
  const app = await new App(page).visit();
  // Between them, these have every view that can be played.
  const names = ["batch-norm-nhwc", "sort-100k", "bert-norms", "resnet-batch-norm"];
  const cases = [];
  for (const { name, title } of examples().filter(({ name }) => names.includes(name))) {
    for (const ipus of [1, 4]) {
      await openExample(app, title, ipus);
      for (const view of new Set([...(await app.views()), "Chip", "Charts"])) {
        await app.click(view);
        await app.press("Home", " ");
        const ours = await framesASecond(page);
        cases.push({ name: `${view} of ${name}${ipus > 1 ? " on 4 IPUs" : ""}`, ours, theirs: bare });
      }
    }
  }
  row("frames per second", "a canvas that repaints 1,472 squares", { least: 0.9 }, cases);
});

test("loading", async ({ page, browser }) => {
  const app = await new App(page).visit();
  const site = page.url();
  await app.example("GPT-2 sampling");
  const link = await app.share();
  await page.close();
  writeFileSync("target/host/tiny.txt", "a;b 1\na;c 2\n");

  const host = await slowHost("target/host");
  const firstPicture = { selector: "#first-picture svg" };
  const canPlay = { selector: "[role=status]", text: "Step 0 of" };
  const hasProfile = { selector: "body", text: "Left Heavy" };
  const loadEach = async () => [
    ...(await loadTimes(browser, host.origin + new URL(site).pathname, [firstPicture, canPlay])),
    ...(await loadTimes(browser, `${host.origin}/speedscope/index.html#profileURL=/tiny.txt`, [hasProfile])),
    ...(await loadTimes(browser, site, [canPlay])),
    ...(await loadTimes(browser, link, [canPlay])),
  ];
  // The first round has the host compress its files, so it is not counted.
  await loadEach();
  /** @type {number[][]} */
  const rounds = [];
  while (rounds.length < 5) rounds.push(await loadEach());
  host.close();

  const medians = rounds[0].map((_, place) => median(rounds.map((times) => times[place])));
  const [picture, playable, speedscope, localFirst, localLink] = medians;
  const against = "speedscope with a tiny profile";
  /** @param {number} ours */
  const onSlowLink = (ours) => [{ name: "on a 10 Mbit/s link", ours, theirs: speedscope }];
  row("loading until the first picture", against, { most: 0.5 }, onSlowLink(picture));
  row("loading until the first step can be played", against, {}, onSlowLink(playable));
  const local = [{ name: "from a local server", ours: localLink, theirs: localFirst }];
  row("loading a link to gpt2-sampling", "loading the first example", { most: 1.3 }, local);
});

test("wasm", async ({ page }) => {
  await new App(page).visit();
  const cases = [];
  for (const { name, native, bytes } of JSON.parse(readFileSync("target/requests.json", "utf8"))) {
    const wasm = await page.workers()[0].evaluate(
      async ([bindings, bytes]) => {
        const { receive, default: instantiate } = await import(bindings);
        await instantiate();
        self.postMessage = () => {};
        const times = [];
        for (const begun = performance.now(); performance.now() - begun < 1000;) {
          const start = performance.now();
          receive(new Uint8Array(bytes), new Map());
          times.push(performance.now() - start);
        }
        return Math.min(...times);
      },
      [new URL(`${readdirSync(SITE).find((name) => /^modules-/.test(name))}/engine.js`, page.url()).href, bytes],
    );
    cases.push({ name, ours: wasm, theirs: native });
  }
  row("an edit's work in wasm", "the same work natively", { most: 1.4 }, cases);
});
