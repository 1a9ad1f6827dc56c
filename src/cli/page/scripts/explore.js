// The state graph, whose states can be picked or stepped through.

/**
 * @typedef {object} Space
 * @property {SpriteAnimation} graph
 * @property {SpriteAnimation} states A step for each of the first `drawn` states.
 * @property {number} drawn
 * @property {number} radius Of a state's dot.
 * @property {Point[]} places
 * @property {number[][]} successors
 * @property {string[]} labels
 * @property {number[]} depths
 * @property {number[][]} walks The states of each marked solution.
 */

/** @param {Space} space */
function startExplorer(space) {
  const { graph, states, drawn, radius, places, successors, labels, depths, walks } = space;
  const stage = new Stage("stage", graph);
  const detail = new Stage("state", states);
  let state = 0;
  const zoom = new Zoom(stage, () => places[state]);
  const cursor = addShape(stage.svg, "circle", { class: "cursor", r: radius * 2 + 4 });
  const moves = addShape(stage.svg, "path", { id: "moves", class: "cursor moves" });
  const chooser = byId("walk", HTMLSelectElement);
  const routes = [...walks, [...places.keys()]];
  stage.show(0);

  const transport = new Transport((step, duration) => {
    const route = routes[chooser.selectedIndex];
    state = route[step];
    const isWalk = route !== routes.at(-1);
    detail.show(state, isWalk ? duration : 0);
    detail.svg.style.visibility = state < drawn ? "visible" : "hidden";
    byId("label", HTMLParagraphElement).textContent = labels[state];
    cursor.style.transform = translation(places[state]);
    const lines = successors[state].map((next) => `M${places[state]} ${places[next]}`);
    moves.setAttribute("d", lines.join(""));
    zoom.follow();
    const where = isWalk
      ? `Step ${grouped(step)} of ${grouped(route.length - 1)}`
      : `State ${grouped(step + 1)} of ${grouped(route.length)}`;
    return `${where}, at depth ${grouped(depths[state])}`;
  });
  const load = (step = 0) => transport.load(routes[chooser.selectedIndex].length - 1, step);
  chooser.addEventListener("change", () => load());

  stage.svg.addEventListener("click", (event) => {
    if (zoom.wasDragged) return;
    const [x, y] = zoom.pointAt(event);
    const distances = places.map((place) => Math.hypot(place[0] - x, place[1] - y));
    const picked = distances.indexOf(Math.min(...distances));
    if (!routes[chooser.selectedIndex].includes(picked)) chooser.selectedIndex = routes.length - 1;
    load(routes[chooser.selectedIndex].indexOf(picked));
    byId("chosen", HTMLElement).scrollIntoView({ block: "nearest" });
  });
  load();
}

startExplorer(pageData);
