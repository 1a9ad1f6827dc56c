import assert from "node:assert/strict";
import { pieces, says, testPage } from "./pages.js";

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

testPage("a graph is laid out unaided", { command: "explore sliding --size 2x3" }, async (page) => {
  await says(page, ".verdict", /^360 states/);
  /** @type {number[][]} */
  const places = JSON.parse((await page.textContent("#data")) ?? "").places;
  assert.equal(new Set(places.map(String)).size, 360);
});

testPage(
  "a large space gets its histogram",
  { command: "explore hanoi --disks 10" },
  async (page) => {
    await says(page, ".note", /up to 2,200 states.*largest of 7 depths/s);
    await page.click("summary");
    await says(page, ".layers tr:last-child td", /^1,022 to 1,023\n1,024$/);
  },
);
