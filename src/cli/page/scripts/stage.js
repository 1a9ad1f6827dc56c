// Shows an animation (see animation.rs) at any step.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{look: number, lift?: number, keyframes: [step: number, place: Point | null][]}} Sprite */
/** @typedef {{size: Point, sprites: Sprite[], has_names: boolean}} SpriteAnimation */

class Stage {
  /**
   * @param {string} id
   * @param {SpriteAnimation} animation
   */
  constructor(id, animation) {
    this.svg = byId(id, SVGSVGElement);
    this.size = animation.size;
    this.hasNames = animation.has_names;
    this.svg.setAttribute("viewBox", `0 0 ${animation.size.join(" ")}`);
    this.svg.style.cssText = `--width: ${animation.size[0]}; --height: ${animation.size[1]}`;
    this.sprites = animation.sprites.map((sprite) => ({
      sprite,
      shape: addShape(this.svg, "use", { href: `#look${sprite.look}`, display: "none" }),
      place: /** @type {Point | null} */ (null),
      motion: /** @type {Animation | undefined} */ (undefined),
    }));
    this.step = 0;
  }

  /**
   * Puts every piece where it is at a step.
   * @param {number} step
   * @param {number} duration How long pieces take to get there, in milliseconds.
   */
  show(step, duration = 0) {
    this.step = step;
    for (const member of this.sprites) {
      const [from, to] = [member.place, keyframeAt(member.sprite, step)?.[1] ?? null];
      if (from === to) continue;
      member.place = to;
      member.motion?.cancel();
      member.shape.setAttribute("display", to ? "inline" : "none");
      if (!to) continue;
      member.shape.style.transform = translation(to);
      if (duration > 0) {
        const frames = from ? glide(from, to, member.sprite.lift) : { opacity: [0, 1] };
        member.motion = member.shape.animate(frames, { duration, easing: "ease-in-out" });
      }
    }
  }

  /** The middle of the piece that last came or moved, and of several, the topmost. */
  latestChange() {
    let [latest, since] = [this.sprites.at(0), -1];
    for (const member of this.sprites) {
      const [step, place] = keyframeAt(member.sprite, this.step) ?? [];
      if (place && step !== undefined && step >= since) [latest, since] = [member, step];
    }
    if (!latest?.place) return this.size.map((length) => length / 2);
    const { x, y, width, height } = latest.shape.getBBox();
    return [latest.place[0] + x + width / 2, latest.place[1] + y + height / 2];
  }
}

/**
 * @param {Sprite} sprite
 * @param {number} step
 */
function keyframeAt({ keyframes }, step) {
  let [low, high] = [0, keyframes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyframes[middle][0] <= step) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? keyframes[low - 1] : undefined;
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
function glide(from, to, lift) {
  const corners = lift === undefined ? [] : [from, to].map(([x]) => [x, lift]);
  return { transform: [from, ...corners, to].map(translation) };
}
