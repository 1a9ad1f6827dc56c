import assert from "node:assert/strict";
import { pieces, says, testPage } from "./pages.js";

testPage(
  "the table sorts and the strategies run side by side",
  { command: "compare hanoi --disks 4 --node-limit 20000" },
  async (page) => {
    const expanded = async () => {
      const cells = await page.locator("tr:not(.absent) td[data-name=expanded]").allTextContents();
      return cells.map((text) => Number(text.replaceAll(",", "")));
    };
    await says(page, "td[data-name=spread]", /^±\d+%$/m);
    const ascending = (await expanded()).sort((a, b) => a - b);
    assert.ok(new Set(ascending).size > 3);
    await page.getByRole("button", { name: "expanded" }).click();
    assert.deepEqual(await expanded(), ascending);
    await page.keyboard.press("Enter");
    assert.deepEqual(await expanded(), ascending.reverse());
    await says(page, "th[aria-sort=descending]", /expandedlog scale/);
    await says(page, "tbody tr:last-child", /learning\s*unsupported/);

    // Beside the graph itself: its moves, its dots, and marks on the start and the goal.
    const marked = async () => (await pieces(page, "#panel0")).length - 4;
    await page.click("#first");
    assert.equal(await marked(), 1, "the start is the frontier");
    await page.click("#forward");
    assert.equal(await marked(), 4, "the start twice over, and its two successors");
    await page.click("#last");
    await says(page, "#expanded0", /^\d+ expanded; 15 moves, optimal$/);
  },
);

testPage(
  "anytime strategies get a chart",
  { command: "compare hanoi --disks 4 --objective longest --time-limit 300ms" },
  async (page) => {
    await says(
      page,
      "figure:has(.curves) figcaption",
      /^dfs .*\nlongest-path .*best 80, bound 80$/,
    );
    assert.match(
      (await page.locator("path.incumbent").last().getAttribute("d")) ?? "",
      /[ V]0\.00(h0)?H100$/,
    );
  },
);

testPage(
  "a large space gets the table alone",
  { command: "compare hanoi --disks 8 --strategies bfs,astar" },
  async (page) => {
    await says(page, ".note", /only on a space of up to 1,100 states/);
    await says(page, ".verdict", /^Optimal: 255 moves\..* the fastest to prove an answer/);
    await says(page, ".note", /spread is.*ratio is.*feasible one.*a bound is/);
    await page.getByRole("button", { name: "strategy" }).click();
    await says(page, "tbody th", /^astar\nbfs$/);
  },
);

testPage(
  "a set of instances gets a line for each strategy",
  {
    command: "compare sliding --each - --strategies bfs,astar,longest-path --node-limit 20000",
    input: "4 1 3 / 2 0 5\n1 2 3 / 4 0 5\n8 6 7 2 5 4 3 0 1\n1 2 3 4 0 6 7 5 8\n1 1\n",
    exit: 2,
  },
  async (page) => {
    await says(page, ".verdict", /^astar has the best score, and proved 4 of 4/);
    await says(page, "h1", /^4 of 5 instances of sliding$/);
    await says(page, ".omitted", /^Left out: line 5: /);
    await says(page, "#results tr:first-child td", /^3\n3\n.*\nnode limit on 1 instance$/s);
    await says(page, "#results tbody tr:last-child", /^longest-path00needs the longest/);
    await says(page, "#instances tr:nth-child(3)", /^line 3: 8 6 7 2 5 4 3 0 131node limit/);
    await says(page, ".legend li", /^bfs\nastar$/);
    const lines = await page.locator("#solved .curves path").all();
    const paths = await Promise.all(lines.map((line) => line.getAttribute("d")));
    assert.match(paths.join("\n"), /V25\.00H100\n.*V0\.00H100$/);
  },
);

testPage(
  "where any solution will do, one is shown and none is called best",
  { command: "compare queens --size 6 --strategies bfs,dfs" },
  async (page) => {
    await says(page, ".verdict", /^Solved: no queen attacks another\. Any solution will do\./);
    await says(page, "td[data-name=status]", /^solved\nsolved$/);
    assert.ok((await page.locator(".still use").count()) > 6);
  },
);

// Two routes of two steps, between which breadth-first search is free to choose.
for (const direction of ["--directed", "--undirected"]) {
  testPage(
    `a panel draws the route of its row, ${direction}`,
    {
      command: `compare graph - ${direction} --from s --to t --strategies bfs,dijkstra`,
      input: "s a 9\ns b 1\nb t 1\na t 9\n",
    },
    async (page) => {
      await page.click("#last");
      const cost = await page.locator("td[data-name=cost]").first().textContent();
      await says(page, "#expanded0", cost === "2" ? /2 steps, feasible$/ : /cost of 18, feasible$/);
      // The route lies under the marks on the start and the goal.
      const looks = await page
        .locator(".stage use:nth-last-child(3)")
        .evaluateAll((uses) => uses.map((use) => use.getAttribute("href")));
      assert.equal(looks.length, 2);
      assert.equal(looks[0] === looks[1], cost === "2");
    },
  );
}
