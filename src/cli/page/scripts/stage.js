// Shows a film (see film.rs) at any step.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{look: number, lift?: number, cues: [step: number, place: Point | null][]}} Actor */
/** @typedef {{size: Point, actors: Actor[]}} Film */

class Stage {
  /**
   * @param {string} id
   * @param {Film} film
   */
  constructor(id, film) {
    this.svg = byId(id, SVGSVGElement);
    this.size = film.size;
    this.svg.setAttribute("viewBox", `0 0 ${film.size.join(" ")}`);
    this.svg.style.cssText = `--width: ${film.size[0]}; --height: ${film.size[1]}`;
    this.cast = film.actors.map((actor) => ({
      actor,
      shape: addShape(this.svg, "use", { href: `#look${actor.look}`, display: "none" }),
      place: /** @type {Point | null} */ (null),
      motion: /** @type {Animation | undefined} */ (undefined),
    }));
  }

  /**
   * Puts every piece where it is at a step, and returns where the topmost change was.
   * @param {number} step
   * @param {number} duration How long pieces take to get there, in milliseconds.
   */
  show(step, duration = 0) {
    let changed = null;
    for (const member of this.cast) {
      const [from, to] = [member.place, placeAt(member.actor, step)];
      if (from === to) continue;
      member.place = to;
      member.motion?.cancel();
      member.shape.setAttribute("display", to ? "inline" : "none");
      if (!to) continue;
      member.shape.style.transform = translation(to);
      if (duration > 0) {
        const frames = from ? journey(from, to, member.actor.lift) : { opacity: [0, 1] };
        member.motion = member.shape.animate(frames, { duration, easing: "ease-in-out" });
      }
      changed = to;
    }
    return changed;
  }
}

/**
 * @param {Actor} actor
 * @param {number} step
 */
function placeAt({ cues }, step) {
  let [low, high] = [0, cues.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (cues[middle][0] <= step) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? cues[low - 1][1] : null;
}

/** @param {number[]} point */
function translation([x, y]) {
  return `translate(${x}px, ${y}px)`;
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number | undefined} lift
 */
function journey(from, to, lift) {
  const corners = lift === undefined ? [] : [from, to].map(([x]) => [x, lift]);
  return { transform: [from, ...corners, to].map(translation) };
}
