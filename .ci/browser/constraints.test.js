// The page of a constraint puzzle opens on its answer.

import assert from "node:assert/strict";
import { pieces, says, testPage, texts } from "./pages.js";

/**
 * The text of a stage's pieces, in reading order.
 * @param {import("./pages.js").Page} page
 */
async function reading(page) {
  const shown = (await pieces(page, "#stage")).sort((a, b) => a.y - b.y || a.x - b.x);
  return shown.map((piece) => piece.text).join("");
}

testPage("sudoku", { command: "solve sudoku 1... ..2. .3.. ...4" }, async (page) => {
  assert.equal(await reading(page), "1243342143122134");
  assert.equal(await page.locator(".looks rect").count(), 4, "each clue is shaded");
  const rings = async () => (await pieces(page, "#stage")).slice(1).filter(({ text }) => !text);
  const [last] = await rings();
  await page.click("#back");
  assert.notDeepEqual(await rings(), [last], "the ring is on the newest digit");
  await page.click("#first");
  assert.equal(await reading(page), "1234");
});

testPage("queens", { command: "solve queens" }, async (page) => {
  const queens = (await pieces(page, "#stage")).filter(({ text }) => text === "Q");
  assert.deepEqual(
    [new Set(queens.map(({ x }) => x)).size, new Set(queens.map(({ y }) => y)).size],
    [8, 8],
  );
  await says(page, ".verdict", /^Solved: no queen attacks another/);
  const hollow = await page
    .locator("#stage use")
    .evaluateAll(
      (uses) =>
        uses.filter((use) => document.querySelector(`${use.getAttribute("href")} circle + circle`))
          .length,
    );
  assert.equal(8 - hollow, await page.locator("#actions li").count(), "a step chooses each other");
  assert.doesNotMatch((await page.textContent(".facts")) ?? "", /Cost/);
});

testPage("cryptarithm", { command: "solve cryptarithm SEND+MORE=MONEY" }, async (page) => {
  const shown = await texts(page);
  for (const pair of "S9 E5 N6 D7 M1 O0 R8 Y2".split(" ")) assert.ok(shown.includes(pair), pair);
  for (const step of await page.locator("#actions li").allTextContents()) {
    assert.ok(shown.includes(step) || /^[A-Z]=/.test(step), `${step} is not drawn`);
  }
});

const LONG = "AB".repeat(1500);

testPage(
  "a very long cryptarithm is drawn in part",
  { command: "solve cryptarithm --file -", input: `${LONG}+${LONG}=${"CD".repeat(1500)}` },
  (page) => says(page, ".note", /the last 60 columns are drawn/),
);

testPage("packing", { command: "solve packing --board 20x3" }, async (page) => {
  assert.equal((await texts(page)).sort().join(""), "FILNPTUVWXYZ");
});

testPage(
  "a large board that cannot be packed",
  { command: "solve packing --board 250x250 --pieces domino", exit: 1 },
  async (page) => {
    await says(page, "h1", /^Packing, 250x250: 1 piece on 62500 cells$/);
    await says(page, "footer", /the pieces have 2 cells/);
  },
);

testPage(
  "a packing too long to play opens on its answer",
  { command: "solve packing --board 60x60 --pieces domino --repeat" },
  async (page) => {
    await says(page, ".note", /steps 1,791 to 1,800 of 1,800/);
    assert.equal(await page.locator("#stage use[display=inline]").count(), 1 + 1800);
  },
);

testPage(
  "a puzzle with no picture shows its answer as text",
  {
    command: "solve flatzinc -",
    input: `var 1..3: x :: output_var;\nvar 1..3: y :: output_var;
constraint int_lin_eq([1, 2], [x, y], 8);\nsolve satisfy;\n`,
  },
  async (page) => {
    await says(page, "#answer", /^x = 2;\ny = 3;\n$/);
    assert.equal(await page.locator("#stage").count(), 0);
  },
);

const COVER = "a b c | s\na s:<red>\nb c s:<red>\na b\n";

testPage("cover", { command: "solve cover -", input: COVER }, async (page) => {
  assert.deepEqual(await texts(page), ["abcs", "<red>", "<red>"]);
});

const ITEMS = Array.from({ length: 100 }, (_, item) => `item${item}`);

testPage(
  "a cover of many items lists its options",
  { command: "solve cover -", input: `${ITEMS.join(" ")}\n${ITEMS.join("\n")}\n` },
  async (page) => assert.deepEqual((await texts(page)).sort(), [...ITEMS].sort()),
);

const MANY = Array.from({ length: 30_000 }, (_, item) => `item${item}`);

testPage(
  "a huge cover is drawn in part",
  { command: "solve cover -", input: `${MANY.join(" ")}\n${MANY.join("\n")}\n` },
  (page) => says(page, ".note", /^The first 1000 of 30000 options/),
);

for (const [puzzle, text] of [
  ["cover -", /^a b c s <red> <red>$/],
  ["sudoku 1... ..2. .3.. ...4", /^([1-4] ){16}The clues/],
  ["packing --board 3x3x3 --pieces soma", /^Layer 1 Layer 2 Layer 3 ([A-Z] ){27}Each layer/],
  ["queens", /^Q Q A filled/],
  ["cryptarithm A+A+A=BA", /B 1.*A 5|A 5.*B 1/],
]) {
  const run = { command: `solve ${puzzle}`, input: COVER, as: "svg" };
  testPage(`the picture of ${puzzle}`, run, async (page) => {
    assert.match((await page.locator("text").allTextContents()).join(" "), new RegExp(text));
  });
}
