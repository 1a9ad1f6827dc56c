import assert from "node:assert/strict";
import { pieces, testPage } from "./pages.js";

/** @typedef {import("./pages.js").Page} Page */

const CHAIN = "solve tiles InnerRight LeftRight*150 LeftTop BottomTop*150 BottomInner";

/**
 * Asserts that the topmost piece is within the stage.
 * @param {Page} page
 */
async function showsLatest(page) {
  const piece = (await pieces(page, "#stage")).at(-1);
  const box = await page.locator("#stage").boundingBox();
  assert.ok(piece && box);
  const [x, y] = [piece.x - box.x, piece.y - box.y];
  assert.ok(x > 0 && x < box.width && y > 0 && y < box.height, `it is at ${x}, ${y}`);
}

/** @param {Page} page */
async function viewWidth(page) {
  return Number((await page.getAttribute("#stage", "viewBox"))?.split(" ")[2]);
}

testPage("zoom goes to the current step", { command: CHAIN }, async (page) => {
  await page.hover("#stage");
  await page.mouse.down();
  await page.mouse.move(300, 300, { steps: 2 });
  await page.mouse.up();
  for (let times = 0; times < 8; times++) await page.keyboard.press("+");
  await showsLatest(page);
  await page.fill("#scrubber", "40");
  await showsLatest(page);
});

testPage(
  "zoom follows a piece that is drawn far from its origin",
  { command: "solve sudoku 1... ..2. .3.. ...4" },
  async (page) => {
    for (let times = 0; times < 4; times++) await page.keyboard.press("+");
    await showsLatest(page);
  },
);

testPage("a pinch zooms", { command: CHAIN, onPhone: true }, async (page) => {
  const box = await page.locator("#stage").boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const session = await page.context().newCDPSession(page);
  /** @param {number[]} reaches How far each finger is from the middle, over time. */
  const pinch = async (...reaches) => {
    for (const [at, reach] of reaches.entries()) {
      const touchPoints = [-1, 1].map((side, id) => ({ x: x + side * reach, y, id }));
      const type = at === 0 ? "touchStart" : "touchMove";
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };
  const whole = await viewWidth(page);
  await pinch(30, 60, 90, 120);
  assert.equal(Math.round(whole / (await viewWidth(page))), 4);
  await pinch(120, 90, 60);
  assert.equal(Math.round(whole / (await viewWidth(page))), 2);
  assert.equal(
    await page.evaluate(() => visualViewport?.scale),
    1,
    "the page itself is not zoomed",
  );
});
