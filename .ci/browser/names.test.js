// Names from users stay text, wherever they are shown.

import assert from "node:assert/strict";
import { says, testPage, texts } from "./pages.js";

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

for (const [to, exit] of Object.entries({ c: 0, d: 1 })) {
  testPage(
    `a node's name in the picture of a graph, with exit code ${exit}`,
    { command: `solve graph - --to ${to} --from`, last: NAME, input: `${EDGES}d,c\n`, exit },
    async (page) => {
      assert.equal(await page.locator("img, parsererror").count(), 0);
      assert.ok((await page.locator("text").allTextContents()).includes("</scrip…<!--"));
    },
  );
}

testPage(
  "a puzzle that draws nothing has a state graph",
  { command: "explore graph - --to c --from", last: NAME, input: EDGES },
  async (page) => {
    assert.equal(await page.textContent("#label"), NAME);
    assert.deepEqual(await texts(page, "#state"), [NAME], "a state with no picture is text");
    assert.deepEqual(await texts(page), ["</scrip…<!--bc"], "only the long name is shortened");
    await says(page, ".legend", /shortest solution, 2 /);
  },
);
