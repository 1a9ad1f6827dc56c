import assert from "node:assert/strict";
import { pieces, says, testPage } from "./pages.js";

/** @typedef {import("./pages.js").Page} Page */

/**
 * The third of the stage that each disk is drawn in, smallest disk first.
 * @param {Page} page
 */
async function posts(page) {
  const [stand, ...disks] = await pieces(page, "#stage");
  return disks.map(({ x }) => (Math.abs(x - stand.x) < 5 ? "B" : x < stand.x ? "A" : "C")).join("");
}

testPage(
  "hanoi steps by button, key, scrubber and list",
  { command: "solve hanoi" },
  async (page) => {
    await says(page, ".verdict", /^Optimal: 7 moves\. No solution is shorter\./);
    assert.equal(await posts(page), "AAA");
    await page.click("#forward");
    assert.equal(await posts(page), "CAA");
    await page.keyboard.press("ArrowRight");
    await says(page, "#caption", /^Step 2 of 7: A->B$/);
    assert.equal(await posts(page), "CBA");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowRight");
    assert.equal(await posts(page), "CCC");
    await page.fill("#scrubber", "4");
    assert.equal(await posts(page), "BBC");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await posts(page), "BBA");
    await page.click("#actions li:nth-child(5)");
    assert.equal(await posts(page), "ABC");
  },
);

testPage(
  "the goal stands beside the player",
  { command: "solve sliding 1 2 0 3 --goal", last: "0 2 1 3" },
  async (page) => {
    const tiles = (await pieces(page, "#aside")).sort((a, b) => a.y - b.y || a.x - b.x);
    assert.equal(tiles.map((tile) => tile.text).join(""), "213");
    await says(page, ".facts", /Start1 2 0 3Goal0 2 1 3/);
  },
);

testPage("hanoi plays and pauses", { command: "solve hanoi --disks 8" }, async (page) => {
  await page.selectOption("#speed", "2");
  await page.click("#play");
  await page.waitForSelector("#actions [aria-current]");
  await page.keyboard.press("Space");
  await says(page, "#play", /Play/);
  const paused = await page.inputValue("#scrubber");
  await page.selectOption("#speed", "1000");
  await page.evaluate(() => new Promise((done) => setTimeout(done, 100)));
  assert.equal(await page.inputValue("#scrubber"), paused);
  await page.click("#play");
  await page.getByText("Step 255 of 255").waitFor();
  assert.equal(await posts(page), "CCCCCCCC");
  await says(page, "#play", /Play/);
});

testPage("space plays after any button", { command: "solve hanoi --disks 8" }, async (page) => {
  for (const button of ["#last", "#back", "#zoom-in", "#play"]) {
    await page.click(button);
    await page.keyboard.press("Home");
    await page.keyboard.press("Space");
    await says(page, "#play", /Pause/);
    await page.keyboard.press("Space");
    await says(page, "#play", /Play/);
    assert.ok(Number(await page.inputValue("#scrubber")) < 255);
  }
});

testPage(
  "a stretch of 64 disks counts exactly",
  { command: "solve hanoi --disks 64 --steps 9223372036854775808..9223372036854775900" },
  async (page) => {
    await page.click("#forward");
    await says(page, "#caption", /9,223,372,036,854,775,808 of 18,446,744,073,709,551,615: A->C/);
    assert.equal(await posts(page), `${"B".repeat(63)}C`);
  },
);

testPage(
  "an endless solution is cut short",
  { command: "solve hanoi --disks 64 --summary" },
  (page) => says(page, ".note", /shows steps 1 to 5,000 of 18,446,744,073,709,551,615/),
);

testPage("no solution", { command: "solve hanoi --pegs 2", exit: 1 }, async (page) => {
  await says(page, ".verdict", /^Unsolvable/);
  assert.equal((await pieces(page, "#stage")).length, 4);
  assert.equal(await page.locator("#transport").count(), 0, "there is nothing to play");
});

testPage("tiles slide", { command: "solve sliding 8 6 7 2 5 4 3 0 1" }, async (page) => {
  const reading = async () => {
    const tiles = (await pieces(page, "#stage")).sort((a, b) => a.y - b.y || a.x - b.x);
    return tiles.map((tile) => tile.text).join("");
  };
  assert.equal(await reading(), "86725431");
  await page.click("#forward");
  await says(page, "#caption", /^Step 1 of 31: the blank goes [ULR]$/);
  await page.click("#last");
  assert.equal(await reading(), "12345678");
});

testPage(
  "tiles are laid one by one, under pan and zoom",
  { command: "solve tiles InnerLeft RightBottom TopBottom RightInner TopLeft BottomTop*2" },
  async (page) => {
    const leftOver = async () => (await pieces(page, "#aside")).map((it) => it.text).join("");
    const laid = await pieces(page, "#stage");
    assert.match(await leftOver(), /^\D*2\D*$/);
    await page.click("#back");
    assert.equal((await pieces(page, "#stage")).length, laid.length - 2, "a tile and its track");
    assert.equal((await leftOver()).replace(/\D/g, "").length, 2);
    await page.click("#last");

    await page.click("#zoom-in");
    const zoomed = await pieces(page, "#stage");
    assert.notDeepEqual(zoomed, laid);
    await page.hover("#stage");
    await page.mouse.down();
    // The view may begin at an edge of the picture, so it is dragged both ways.
    await page.mouse.move(100, 100, { steps: 2 });
    const dragged = await pieces(page, "#stage");
    await page.mouse.move(700, 600, { steps: 2 });
    await page.mouse.up();
    assert.notDeepEqual(await pieces(page, "#stage"), dragged);
    await page.keyboard.press("0");
    assert.deepEqual(await pieces(page, "#stage"), laid);
  },
);

testPage(
  "a million tiles get an overview",
  { command: "solve tiles --random 1000000 --seed 1 --summary" },
  async (page) => {
    await says(page, ".note", /overview/);
    const whole = await pieces(page, "#stage");
    await page.fill("#scrubber", "50");
    assert.ok((await pieces(page, "#stage")).length < whole.length / 2);
  },
);

/**
 * The sum of the counts beside a chain.
 * @param {import("./pages.js").Page} page
 */
async function tilesLeftOver(page) {
  const counts = (await pieces(page, "#aside")).map((it) => Number(it.text.replace(/\D/g, "")));
  return counts.reduce((sum, count) => sum + count, 0);
}

testPage(
  "a long chain counts the tiles left over at every step",
  { command: "solve tiles --random 5000 --seed 1" },
  async (page) => {
    await page.fill("#scrubber", "3");
    assert.equal(await tilesLeftOver(page), 4997);
  },
);

testPage(
  "a stretch of a huge chain is drawn tile by tile",
  { command: "solve tiles --random 100000 --seed 1 --steps 100..130" },
  async (page) => {
    await page.fill("#scrubber", "31");
    assert.equal((await pieces(page, "#stage")).length, 2 * 32, "with the tile before them");
    assert.equal(await tilesLeftOver(page), 100000 - 130);
  },
);

testPage(
  "the picture of a stretch has its tiles",
  { command: "solve tiles --random 100000 --seed 1 --steps 100..130", as: "svg" },
  async (page) => assert.ok((await page.locator("use").count()) > 2 * 32),
);
