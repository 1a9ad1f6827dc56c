// Names from users stay text, wherever they are shown.

import assert from "node:assert/strict";
import { leastName, says, testPage, texts } from "./pages.js";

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
      assert.ok(
        (await page.locator("text").allTextContents()).includes("</script><img src=x one…<!--"),
      );
    },
  );
}

testPage(
  "a puzzle that draws nothing has a state graph",
  { command: "explore graph - --to c --from", last: NAME, input: EDGES },
  async (page) => {
    assert.equal(await page.textContent("#label"), NAME);
    assert.deepEqual(await texts(page, "#state"), [NAME], "a state with no picture is text");
    assert.deepEqual(
      await texts(page),
      ["</script><img src=x…<!--bc"],
      "only the long name is shortened",
    );
    await says(page, ".legend", /shortest solution, 2 /);
  },
);

const GATES = ["Warehouse North Gate", "Warehouse South Gate"];
const DOCKS = ["first", "second"].map(
  (it) => `The loading dock that is ${it} from the end of the row`,
);
const STORES = `from,to\n${GATES}\n${GATES[1]},${DOCKS[0]}\n${DOCKS}\n`;

for (const command of ["solve graph - --objective longest --from", "explore graph - --from"]) {
  testPage(
    `names are whole where there is room, and always distinct: ${command}`,
    { command, last: GATES[0], input: STORES, onPhone: true },
    async (page) => {
      const names = await page.locator(".name text").allTextContents();
      assert.ok(GATES.every((gate) => names.includes(gate)));
      assert.equal(new Set(names.filter((name) => name.startsWith("The loading"))).size, 2);
      assert.ok((await leastName(page)) < 20, "the names are shown");
      await page.click("#zoom-fit");
      assert.ok(await page.isVisible("#unread"), "until they are too small");
    },
  );
}

const DESKS = Array.from({ length: 12 }, (_, desk) => `workstation_${desk + 101}`);

testPage(
  "the items of a cover keep their names",
  { command: "solve cover -", input: `${DESKS.join(" ")}\n${DESKS.join("\n")}\n` },
  async (page) => assert.deepEqual((await texts(page)).sort(), DESKS),
);
