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
      ...sprite,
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
    for (const sprite of this.sprites) {
      const { shape, lift, place: from } = sprite;
      const to = this.keyframe(sprite)?.[1] ?? null;
      if (from === to) continue;
      sprite.place = to;
      sprite.motion?.cancel();
      shape.setAttribute("display", to ? "inline" : "none");
      if (to) shape.style.transform = translation(to);
      if (!to || duration === 0) continue;
      const corners = from && lift !== undefined ? [from, to].map(([x]) => [x, lift]) : [];
      const glide = from && { transform: [from, ...corners, to].map(translation) };
      const fade = { opacity: [0, 1] };
      sprite.motion = shape.animate(glide ?? fade, { duration, easing: "ease-in-out" });
    }
  }

  /** @param {Sprite} sprite */
  keyframe({ keyframes }) {
    return keyframes.findLast(([since]) => since <= this.step);
  }

  /** The middle of the piece that last came or moved, and of several, the topmost. */
  latestChange() {
    let [latest, since] = [this.sprites.at(0), -1];
    for (const sprite of this.sprites) {
      const [step, place] = this.keyframe(sprite) ?? [];
      if (place && step !== undefined && step >= since) [latest, since] = [sprite, step];
    }
    if (!latest?.place) return this.size.map((length) => length / 2);
    const { x, y, width, height } = latest.shape.getBBox();
    return [latest.place[0] + x + width / 2, latest.place[1] + y + height / 2];
  }
}

/** @param {number[]} point */
function translation([x, y]) {
  return `translate(${x}px, ${y}px)`;
}
