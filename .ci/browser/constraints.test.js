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
  await page.click("#first");
  assert.equal(await reading(page), "1234");
});

testPage("queens", { command: "solve queens" }, async (page) => {
  const queens = (await pieces(page, "#stage")).filter(({ text }) => text === "Q");
  assert.deepEqual(
    [new Set(queens.map(({ x }) => x)).size, new Set(queens.map(({ y }) => y)).size],
    [8, 8],
  );
  assert.doesNotMatch((await page.textContent(".facts")) ?? "", /Cost/);
});

testPage("cryptarithm", { command: "solve cryptarithm SEND+MORE=MONEY" }, async (page) => {
  assert.equal((await reading(page)).replace(/\D/g, ""), ["9567", "1085", "10652"].join(""));
});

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
  ["sudoku 1... ..2. .3.. ...4", /^([1-4] ?){16}$/],
  ["packing --board 3x3x3 --pieces soma", /^Layer 1 Layer 2 Layer 3 ([A-Z] ){27}Each layer/],
  ["queens", /^Q$/],
  ["cryptarithm A+A+A=BA", /A 5.*B 1/],
]) {
  const run = { command: `solve ${puzzle}`, input: COVER, as: "svg" };
  testPage(`the picture of ${puzzle}`, run, async (page) => {
    assert.match((await page.locator("text").allTextContents()).join(" "), new RegExp(text));
  });
}
