import assert from "node:assert/strict";
import { checkOnScreen, leastGap, pieces, says, testPage } from "./pages.js";

testPage("three posts make a triangle", { command: "explore hanoi --disks 4" }, async (page) => {
  await says(page, ".legend", /shortest solution, 15 moves.*longest solution, 80 moves/s);
  assert.equal(await page.locator(".histogram i").count(), 16);

  const [start, goal] = (await pieces(page, "#stage")).slice(-2);
  const side = goal.x - start.x;
  await page.mouse.click(start.x + side / 2, start.y - side * Math.sqrt(0.75));
  await says(page, "#label", /^A= B=4,3,2,1 C=$/);
  const [stand, ...disks] = await pieces(page, "#state");
  assert.ok(disks.every(({ x }) => Math.abs(x - stand.x) < 2));

  await page.selectOption("#walk", { index: 1 });
  await page.keyboard.press("End");
  await says(page, "#caption", /^Step 80 of 80, at depth 15$/);
  await says(page, "#label", /^A= B= C=4,3,2,1$/);
});

for (const puzzle of ["sliding 4 1 3 / 2 0 5", "hanoi --disks 4 --pegs 4"]) {
  testPage(`the dots of ${puzzle} lie apart`, { command: `explore ${puzzle}` }, async (page) => {
    /** @type {{places: number[][], radius: number}} */
    const { places, radius } = JSON.parse((await page.textContent("#data")) ?? "");
    assert.ok(radius > 3 && leastGap(places.map(([x, y]) => ({ x, y }))) > 2.9 * radius);
    const moves = (await page.getAttribute("#moves", "d"))?.split("M").slice(1) ?? [];
    assert.equal(moves.filter((move) => move.startsWith(`${places[0]} `)).length, 3);
  });
}

testPage("a chosen speed is kept", { command: "explore hanoi", onPhone: true }, async (page) => {
  await page.selectOption("#speed", "50");
  await page.locator("#stage").tap();
  assert.doesNotMatch((await page.textContent("#caption")) ?? "", /at depth 0/);
  await checkOnScreen(page, "#state");
  await page.selectOption("#walk", { index: 2 });
  assert.equal(await page.inputValue("#speed"), "50");
});

testPage(
  "where nothing has a cost, one solution is marked",
  { command: "explore queens --size 5" },
  (page) => says(page, ".legend li", /^start\ngoal\na solution, \d choices?$/),
);

testPage(
  "a large space gets its histogram",
  { command: "explore hanoi --disks 10" },
  async (page) => {
    await says(page, ".note", /up to 2,200 states.*largest of 7 depths/s);
    await page.click("summary");
    await says(page, ".layers tr:last-child td", /^1,022 to 1,023\n1,024$/);
  },
);

const ROADS = "a b 4\nb b 7\nb c 2.5\nd a 1\n";

testPage("a graph with no start", { command: "explore graph -", input: ROADS }, async (page) => {
  await says(page, ".verdict", /^There are 4 states, and each is a start\.$/);
  assert.equal(await page.locator(".histogram").count(), 0);
  assert.equal(await page.locator(".legend li", { hasText: /^(start|goal)$/ }).count(), 0);
  await says(page, ".name text", /^4\n7\n2\.5\n1\na\nb\nc\nd$/);
});

testPage(
  "a goal that cannot be reached",
  { command: "explore graph - --from a --to d", input: ROADS },
  async (page) => {
    await says(page, ".note", /No goal can be reached/);
    await says(page, ".legend li", /^start$/);
  },
);
