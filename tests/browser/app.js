// The page, as a user handles it.
import { test as base, expect } from "@playwright/test";
import { execFileSync } from "node:child_process";

/** The controls that are one press away, by the buttons that lead to them. @type {[RegExp, (string | RegExp)[]][]} */
const BEHIND = [
  [/^(Compare|One by one|Sweep|Chip|Table|Paint|Charts|Present|Help)$/, ["More"]],
  [/^(Plan|Selection|Result|All tiles|Code|Points|A and B)$/, ["Details"]],
  [/^((Previous|Next) (phase|round)|Zoom (in|out)|Speed|Colour by)$/, ["View options"]],
  [/^(Reduce|Conv partials|Top-k|Element-wise|Softmax or norm)$/, [/^Operation: /]],
  [/^(Open into its calls|Add another call|Duplicate|Remove|Fuse|Separate)$/, [/^Operation: /]],
  [/^Dimension -?\d/, [/^Dimensions: /]],
  [/^Use random values$/, [/^Values: /]],
  [/^Paste from a program…$/, [/^Layout: /]],
];
const IN_EXPORT_MENU = ["Plan diagram (SVG)", "Save scenario…"];

export class App {
  /** @param {import("@playwright/test").Page} page */
  constructor(page) {
    this.page = page;
    this.status = page.getByRole("status");
    this.alert = page.getByRole("alert");
    this.headline = page.locator(".headline");
    this.caption = page.locator(".caption");
    this.description = page.locator(".description");
    this.parts = page.locator(".editor .part > button");
    this.settings = page.locator(".editor .popup");
    this.side = page.getByRole("complementary");
  }

  async visit(address = "./") {
    await this.page.goto(address);
    await this.idle();
    return this;
  }

  /** Waits until the worker has answered, and its picture has been painted. */
  async idle() {
    const frames = () =>
      this.page.evaluate(() => new Promise((end) => requestAnimationFrame(() => requestAnimationFrame(end))));
    await frames();
    await expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");
    await frames();
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true }).first();
  }

  /** @param {(string | RegExp)[]} names */
  async click(...names) {
    for (const name of names) {
      await this.reaching(name, this.button(name), () => this.button(name).click());
      await this.idle();
    }
  }

  /**
   * Opens the menu or the drawer that holds a control, if it is not on screen, and then uses it.
   *
   * @param {string | RegExp} name
   * @param {import("@playwright/test").Locator} control
   * @param {() => Promise<unknown>} use
   */
  async reaching(name, control, use) {
    const way = (await control.isVisible()) ? [] : (BEHIND.find(([names]) => names.test(`${name}`))?.[1] ?? []);
    for (const opener of way) await this.button(opener).click();
    await use();
    if (way.includes("View options")) await this.page.keyboard.press("Escape");
    await this.closeSettings();
  }

  /** Waits for the checker, whose verdict is among the details of the plan. */
  async proved() {
    await expect(await this.tab("Plan")).toContainText("Dataflow proved");
  }

  /** The full account of the present step. */
  async account() {
    return (await this.tab("Plan")).locator(".this-step");
  }

  /** Opens the drawer at a topic, and returns it. @param {string} name */
  async tab(name) {
    // A picture with little room has buttons for its panels, and one of those is also called Plan.
    const button = this.side.getByRole("button", { name, exact: true }).first();
    await this.reaching(name, button, () => button.click());
    await this.idle();
    return this.side;
  }

  /** @param {string} title */
  async example(title) {
    await this.click("Examples");
    await this.page.getByRole("dialog").getByText(title, { exact: true }).first().click();
    await this.idle();
  }

  /** The names of the views that the scenario has. */
  views() {
    return this.page.getByRole("group", { name: "View", exact: true }).getByRole("button").allTextContents();
  }

  /** @param {string} label */
  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Opens whichever part of the sentence holds a field, and returns the field. @param {string} label */
  async setting(label) {
    const field = this.field(label);
    for (const part of await this.parts.all()) {
      if (await field.isVisible()) break;
      await this.openPart(part);
    }
    return field;
  }

  /** Opens a part's settings, with any that are folded away. @param {import("@playwright/test").Locator} part */
  async openPart(part) {
    await this.closeSettings();
    await part.click();
    await this.settings.waitFor();
    for (const fold of await this.settings.locator("summary").all()) await fold.click();
  }

  async closeSettings() {
    if (!(await this.settings.isVisible())) return;
    await this.parts.and(this.page.locator("[aria-expanded=true]")).dispatchEvent("click");
    await this.settings.waitFor({ state: "detached" });
  }

  /** What a field holds, wherever in the sentence it is. @param {string} label */
  async value(label) {
    const value = await (await this.setting(label)).inputValue();
    await this.closeSettings();
    return value;
  }

  /** Sets a text field, a drop-down or a checkbox. @param {string} label @param {string | boolean} value */
  async set(label, value) {
    await this.reaching(label, this.field(label), async () => {
      const field = await this.setting(label);
      if (typeof value === "boolean") await field.setChecked(value);
      else if ((await field.evaluate((control) => control.tagName)) === "SELECT") await field.selectOption(value);
      else await field.fill(value);
    });
    await this.idle();
  }

  /** @param {string[]} keys */
  async press(...keys) {
    await this.page.locator("#picture").focus();
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.idle();
    }
  }

  /** @param {string} name @param {string | Buffer} contents */
  async open(name, contents) {
    await this.field("Open file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(contents) });
    await this.idle();
  }

  /** Returns the path of the downloaded file. @param {string} item */
  async export(item) {
    const download = this.page.waitForEvent("download");
    await this.click("Export", ...(IN_EXPORT_MENU.includes(item) ? [] : ["Other formats…"]), item);
    return (await download).path();
  }

  /** Runs the search to its end, and applies the first suggestion of a list. @param {RegExp} list */
  async takeBest(list) {
    if ((await this.button("Make it faster").getAttribute("aria-expanded")) === "false") {
      await this.click("Make it faster");
    }
    await expect(this.page.getByRole("progressbar", { name: "Searching" })).toHaveCount(0, { timeout: 90_000 });
    await this.side.getByRole("list", { name: list }).getByRole("button", { name: "Apply" }).first().click();
    await this.idle();
  }

  async share() {
    await this.click("Share");
    const address = await this.field("Link").inputValue();
    await this.click("Close");
    return address;
  }

  /** What is on the two canvases. */
  picture() {
    return this.page.evaluate(() =>
      [...document.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()).join(),
    );
  }
}

/** @param {string[]} args @param {string} [input] */
export function tilescope(args, input) {
  const program = process.env.TILESCOPE ?? "target/release/tilescope";
  return execFileSync(program, args, { input, maxBuffer: 1 << 28, stdio: "pipe" });
}

/** @returns {{name: string, title: string, target: {tiles?: number, ipus?: number}}[]} */
export function examples() {
  const names = tilescope(["example"]).toString().match(/^\S+/gm) ?? [];
  return names.map((name) => ({ name, ...JSON.parse(tilescope(["example", name]).toString()) }));
}

/** Every test ends with a clean console, having asked nothing of another origin. */
export const test = base.extend(
  /** @type {import("@playwright/test").Fixtures<{app: App}, {}, import("@playwright/test").PlaywrightTestArgs>} */ ({
    app: async ({ page }, use) => {
      /** @type {string[]} */
      const complaints = [];
      page.on("console", (message) => complaints.push(message.text()));
      page.on("pageerror", (error) => complaints.push(error.message));
      page.on(
        "request",
        (request) => /^(blob:)?http:\/\/127\.0\.0\.1:|^data:/.test(request.url()) || complaints.push(request.url()),
      );
      await use(await new App(page).visit());
      expect(complaints).toEqual([]);
    },
  }),
);
