// Names from users stay text, wherever they are shown.

import assert from "node:assert/strict";
import { pieces, says, testPage } from "./pages.js";

const NAME = "</script><img src=x onerror=alert(1)>&amp;'<!--";
const POSITION = JSON.stringify({ [NAME]: [2, 1], B: [], C: [] });

for (const [verb, as] of [
  ["solve", "html"],
  ["solve", "svg"],
  ["explore", "html"],
]) {
  const command = `${verb} hanoi --start`;
  testPage(`a post's name in ${verb} --${as}`, { command, last: POSITION, as }, async (page) => {
    assert.equal(await page.locator("img, parsererror").count(), 0);
    assert.ok((await page.locator("text").allTextContents()).includes(NAME));
  });
}

const EDGES = `from,to\n"${NAME}",b\nb,c\n`;

testPage(
  "a state that has no picture is shown as text",
  { command: "solve graph - --to d --from", last: NAME, input: `${EDGES}d,c\n`, exit: 1 },
  async (page) => {
    const shown = (await pieces(page, "#stage")).map((piece) => piece.text);
    assert.deepEqual(shown, [NAME]);
  },
);

testPage(
  "a node's name in the picture of a path",
  { command: "solve graph - --to c --from", last: NAME, input: EDGES },
  async (page) => {
    assert.equal(await page.locator("img, parsererror").count(), 0);
    assert.ok((await page.locator("text").allTextContents()).includes(`${NAME.slice(0, 13)}…`));
  },
);

testPage(
  "a puzzle that draws nothing has a state graph",
  { command: "explore graph - --to c --from", last: NAME, input: EDGES },
  async (page) => {
    assert.equal(await page.textContent("#label"), NAME);
    await says(page, ".legend", /shortest solution, 2 /);
  },
);
