// The state graph, whose states can be picked or stepped through.

/**
 * @typedef {object} Space
 * @property {SpriteAnimation} graph
 * @property {SpriteAnimation} states A step for each of the first `drawn` states.
 * @property {number} drawn
 * @property {number} radius Of a state's dot.
 * @property {Point[]} places
 * @property {string[]} labels
 * @property {number[]} depths
 * @property {{states: number[]}[]} walks
 */

/** @param {Space} space */
function startExplorer({ graph, states, drawn, radius, places, labels, depths, walks }) {
  const stage = new Stage("stage", graph);
  const detail = new Stage("state", states);
  const zoom = new Zoom(stage);
  const cursor = addShape(stage.svg, "circle", { class: "cursor", r: radius * 2 + 4 });
  const chooser = byId("walk", HTMLSelectElement);
  const routes = [...walks.map((walk) => walk.states), [...places.keys()]];
  stage.show(0);

  const transport = new Transport((step, duration) => {
    const route = routes[chooser.selectedIndex];
    const state = route[step];
    const isWalk = route !== routes.at(-1);
    detail.show(state, isWalk ? duration : 0);
    detail.svg.style.visibility = state < drawn ? "visible" : "hidden";
    byId("label", HTMLParagraphElement).textContent = labels[state];
    cursor.style.transform = translation(places[state]);
    zoom.follow(places[state]);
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
    const state = distances.indexOf(Math.min(...distances));
    if (!routes[chooser.selectedIndex].includes(state)) chooser.selectedIndex = routes.length - 1;
    load(routes[chooser.selectedIndex].indexOf(state));
  });
  load();
}

startExplorer(pageData());
