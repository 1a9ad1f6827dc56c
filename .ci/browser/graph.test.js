import assert from "node:assert/strict";
import { leastGap, pieces, says, testPage, texts } from "./pages.js";

const ROADS = "a b 10\nb c 20\nc d 40\na e 55\ne d 66\nx y 77\n";

/**
 * The names that a picture shows, of those that begin with "n".
 * @param {import("./pages.js").Page} page
 */
async function names(page) {
  return (await texts(page)).flatMap((text) => text.match(/n\d+/) ?? []);
}

testPage(
  "a path lies in its graph, with its weights and the cost so far",
  { command: "solve graph - --from a --to d", input: ROADS },
  async (page) => {
    const graph = "10 20 40 55 66 77 Gd Sa b c e x y".split(" ");
    assert.deepEqual((await texts(page)).sort(), [...graph, "startS", "10", "30", "70G"].sort());
    await page.click("#back");
    assert.deepEqual((await texts(page)).sort(), [...graph, "startS", "10", "30"].sort());
    await says(page, "h1", /^A directed graph of 7 nodes and 6 edges$/);
    await says(page, "footer", /^Read as an edge list/);
  },
);

for (const as of ["html", "svg"]) {
  testPage(
    `a graph without a path is drawn in --${as}`,
    { command: "solve graph - --from a --to y", input: ROADS, exit: 1, as },
    async (page) => {
      const shown = (await page.locator("text").allTextContents()).sort();
      assert.deepEqual(shown, "10 20 40 55 66 77 G S a b c d e x y".split(" "));
    },
  );
}

/** A ladder of 3,000 rungs, with the even nodes along one side. */
const LADDER = Array.from({ length: 6000 }, (_, n) => `n${n} n${n + 2}\nn${n} n${n ^ 1}\n`).join(
  "",
);

testPage(
  "a large graph is drawn round the path",
  { command: "solve graph - --from n100 --to n120", input: LADDER },
  async (page) => {
    await says(page, ".note", /^51 of the graph's 6002 nodes/);
    const shown = await names(page);
    for (let n = 100; n <= 121; n++) assert.ok(shown.includes(`n${n}`), `n${n}`);
    const nodes = (await pieces(page, "#stage")).filter(({ text }) => /n\d/.test(text));
    assert.ok(leastGap(nodes) > 20);
  },
);

testPage(
  "a stretch of a long path is drawn in its graph",
  { command: "solve graph - --from n0 --to n5000 --steps 2001..2010", input: LADDER },
  async (page) => {
    const shown = await names(page);
    assert.ok(["n4000", "n4001", "n4020"].every((name) => shown.includes(name)));
    assert.equal((await texts(page)).at(-1), "2010");
    await page.click("#first");
    assert.equal((await texts(page)).at(-1), "2000");
  },
);

testPage(
  "a maze shows its path",
  { command: "solve graph - --objective longest", input: "S..#.\n.#...\n...#G\n" },
  async (page) => {
    await says(page, "#caption", /^Step 8 of 8: 3,5$/);
    const whole = await pieces(page, "#stage");
    await page.click("#first");
    assert.equal((await pieces(page, "#stage")).length, whole.length - 8);
  },
);

testPage(
  "a maze shows every start and goal",
  { command: "solve graph -", input: "S.G..\n.....\nS...G\n" },
  async (page) => {
    const marks = (await pieces(page, "#stage")).filter(({ text }) => text);
    assert.equal(new Set(marks.map(({ text, x, y }) => `${text} ${x} ${y}`)).size, 4);
  },
);

testPage(
  "a maze's own ends give way to those that are asked for",
  { command: "solve graph - --from 2,1 --to 2,3", input: "S.G\n...\n" },
  async (page) => {
    const marks = (await pieces(page, "#stage")).filter(({ text }) => text);
    assert.equal(new Set(marks.map(({ text, x, y }) => `${text} ${x} ${y}`)).size, 2);
  },
);

testPage(
  "a maze without a path shows its ends",
  { command: "solve graph -", input: "S.#..\n..#.G\n", exit: 1 },
  async (page) => {
    assert.deepEqual(
      (await pieces(page, "#stage")).map(({ text }) => text),
      ["", "G", "S"],
    );
    assert.equal(await page.locator("#transport").count(), 0);
  },
);

testPage(
  "a stretch of a long way through a maze grows a step at a time",
  {
    command: "solve graph - --steps 5101..5110",
    input: `S${".".repeat(6000)}G\n${"#".repeat(6002)}\n`,
  },
  async (page) => {
    const whole = await pieces(page, "#stage");
    await page.click("#back");
    assert.equal((await pieces(page, "#stage")).length, whole.length - 1);
  },
);
