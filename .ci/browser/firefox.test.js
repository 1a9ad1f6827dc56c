// One page of each kind in Firefox. Playwright cannot drive the ESR that Debian has, so this uses
// Puppeteer, at the version that was made for that Firefox.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const { STATEWALK = "statewalk", FIREFOX } = process.env;
const folder = mkdtempSync(join(tmpdir(), "statewalk-firefox-"));
const browser = await puppeteer.launch({ browser: "firefox", executablePath: FIREFOX });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {[command: string, lastStep: RegExp][]} */
const PAGES = [
  ["solve hanoi", /^Step 7 of 7: A->C$/],
  ["solve graph - --from a --to c", /^Step 2 of 2: c$/],
  ["explore hanoi", /^Step 7 of 7, at depth 7$/],
  ["compare hanoi --strategies bfs,astar", /^Expansion (\d+) of \1$/],
];

for (const [number, [command, lastStep]] of PAGES.entries()) {
  test(`in Firefox: ${command}`, async () => {
    const file = join(folder, `${number}.html`);
    execFileSync(STATEWALK, [...command.split(" "), "--html", file], { input: "a b\nb c\n" });
    const page = await browser.newPage();
    /** @type {unknown[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    await page.setViewport({ width: 390, height: 720 });
    await page.goto(pathToFileURL(file).href);

    const caption = () => page.$eval("#caption", (it) => it.textContent);
    await page.click("#first");
    assert.match(await caption(), /^\w+ 0 of/);
    await page.keyboard.press("End");
    assert.match(await caption(), lastStep);
    const drawn = await page.$$eval(
      ".stage use",
      (uses) => uses.filter((use) => use.getBoundingClientRect().width > 0).length,
    );
    assert.ok(drawn > 2, `${drawn} pieces are drawn`);
    assert.ok((await page.$eval("html", (root) => root.scrollWidth)) <= 390);
    assert.deepEqual(faults, []);
    await page.close();
  });
}
