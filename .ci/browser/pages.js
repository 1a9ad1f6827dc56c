// Makes a page with the real command, and opens it in a real browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { STATEWALK = "statewalk", CHROMIUM, SCREENSHOTS } = process.env;
const MOST_BYTES = 3_000_000;
const DESK = { width: 1200, height: 800 };
const PHONE = { width: 390, height: 720 };
const PHONE_ON_ITS_SIDE = { width: 667, height: 375 };

const folder = mkdtempSync(join(tmpdir(), "statewalk-pages-"));
const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * A test of one page. Whatever `drive` checks, the page must also be small, fetch nothing, log no
 * error, suit a phone, follow the dark theme, keep its names legible and pass axe.
 * @param {string} name
 * @param {{command: string, last?: string, input?: string, as?: string, exit?: number, onPhone?: boolean}} run
 *   The words of the command, an argument with spaces to follow them, and standard input.
 * @param {(page: Page) => Promise<void>} drive
 */
export function testPage(name, run, drive) {
  const { command, last, input, as = "html", exit = 0, onPhone = false } = run;
  test(name, async () => {
    const slug = name.replace(/\W+/g, "-");
    const file = join(folder, `${slug}.${as}`);
    const words = [...command.split(" "), ...(last ? [last] : []), `--${as}`, file];
    const made = spawnSync(STATEWALK, words, { input, stdio: ["pipe", "ignore", "pipe"] });
    assert.equal(made.status, exit, String(made.error ?? made.stderr));
    assert.ok(statSync(file).size < MOST_BYTES, `the page has ${statSync(file).size} bytes`);

    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ viewport: DESK, offline: true, hasTouch: onPhone });
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url() === url || faults.push(request.url()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    try {
      await page.goto(url);
      if (as === "html") await checkLooks(page, slug);
      else assert.equal(await page.locator("parsererror").count(), 0);
      if (onPhone) await page.setViewportSize(PHONE).then(() => nextFrame(page));
      await drive(page);
    } finally {
      await page.close();
    }
    assert.deepEqual(faults, []);
  });
}

/**
 * @param {Page} page
 * @param {string} slug
 */
async function checkLooks(page, slug) {
  const looks = /** @type {const} */ ([
    ["narrow", { width: 360, height: 720 }, "light"],
    ["phone", PHONE, "light"],
    ["side", PHONE_ON_ITS_SIDE, "light"],
    ["dark", DESK, "dark"],
    ["light", DESK, "light"],
  ]);
  for (const [look, size, colorScheme] of looks) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await nextFrame(page);
    const found = await page.locator("html").evaluate((root) => ({
      width: root.scrollWidth,
      isWhite: getComputedStyle(root).backgroundColor === "rgb(255, 255, 255)",
    }));
    if (SCREENSHOTS) {
      await page.screenshot({ path: join(SCREENSHOTS, `${slug}-${look}.png`), fullPage: true });
    }
    assert.deepEqual(found, { width: size.width, isWhite: colorScheme === "light" }, look);
    assert.ok((await leastName(page)) > 9.95, `${look}: a name is under 10 pixels`);
    if (size === PHONE) await checkTargets(page);
    if (size !== DESK) await checkOnScreen(page, ".panes #stage, .panes #play");
    if (size === PHONE || look === "dark") await checkAccessibility(page, look === "dark");
  }
}

/**
 * A finger can hit each control.
 * @param {Page} page
 */
async function checkTargets(page) {
  const small = await page
    .locator("button, select, input, #actions li")
    .evaluateAll((all) =>
      all
        .filter(
          (control) =>
            Math.min(
              control.getBoundingClientRect().width,
              control.getBoundingClientRect().height,
            ) < 44,
        )
        .map((control) => control.outerHTML),
    );
  assert.deepEqual(small, []);
}

/**
 * Each of these parts is wholly on the screen, without scrolling.
 * @param {Page} page
 * @param {string} parts
 */
export async function checkOnScreen(page, parts) {
  const height = page.viewportSize()?.height ?? 0;
  for (const part of await page.locator(parts).all()) {
    const box = await part.boundingBox();
    assert.ok(box && box.y > -1 && box.y + box.height < height + 1, `${part} is off ${height}`);
  }
}

/**
 * The page breaks none of axe's rules. A list of thousands of steps is judged by its first few.
 * @param {Page} page
 * @param {boolean} isRepeat Whether axe has run already, so that only the colours are new.
 */
async function checkAccessibility(page, isRepeat) {
  if (!isRepeat) await page.evaluate(axe.source);
  const options = { resultTypes: ["violations"], ...(isRepeat && { runOnly: ["color-contrast"] }) };
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate(
    `axe.run({ exclude: [".looks", ".stage use", "#actions li:nth-child(n + 9)"] }, ${JSON.stringify(options)})`,
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
    [],
  );
}

/**
 * The height in pixels of the font of the names that the main picture shows.
 * @param {Page} page
 */
export function leastName(page) {
  return page.evaluate(() => {
    const stage = document.querySelector("#stage");
    const name = document.querySelector(".name text");
    if (!(stage instanceof SVGSVGElement) || !name) return Infinity;
    if (stage.style.getPropertyValue("--names") === "hidden") return Infinity;
    return Number(name.getAttribute("font-size")) * (stage.getScreenCTM()?.a ?? 0);
  });
}

/** @param {Page} page */
function nextFrame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

/**
 * The least distance between two points.
 * @param {{x: number, y: number}[]} points
 */
export function leastGap(points) {
  const gaps = points.map((one, at) =>
    Math.min(...points.slice(0, at).map(({ x, y }) => Math.hypot(x - one.x, y - one.y))),
  );
  return Math.min(...gaps);
}

/**
 * The text of each piece that a stage shows and that has any.
 * @param {Page} page
 */
export async function texts(page, stage = "#stage") {
  return (await pieces(page, stage)).map((piece) => piece.text).filter(Boolean);
}

/**
 * Asserts that an element's text matches.
 * @param {Page} page
 * @param {string} selector
 * @param {RegExp} pattern
 */
export async function says(page, selector, pattern) {
  assert.match((await page.locator(selector).allTextContents()).join("\n"), pattern);
}

/**
 * The pieces that a stage shows, once they have stopped moving: their text, and their middle on
 * the screen.
 * @param {Page} page
 * @param {string} stage
 */
export function pieces(page, stage) {
  return page.locator(stage).evaluate(async (svg) => {
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    const shown = [...svg.querySelectorAll("use")].filter(
      (use) => getComputedStyle(use).display !== "none",
    );
    return shown.map((use) => {
      const { x, y, width, height } = use.getBoundingClientRect();
      const text = document.querySelector(use.href.baseVal)?.textContent ?? "";
      return { text, x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    });
  });
}
