// Pans and zooms a stage: by its buttons, by dragging and pinching, by Ctrl and the wheel, and by keys.

/** The pixels for a unit of a picture at which its names are 10 pixels high. */
const LEGIBLE = 10 / 13;

class Zoom {
  /**
   * @param {Stage} stage
   * @param {() => number[]} current Where in the picture the current step is.
   */
  constructor({ svg, size, hasNames }, current) {
    this.svg = svg;
    this.size = size;
    this.hasNames = hasNames;
    this.current = current;
    this.scale = 1;
    this.centre = size.map((length) => length / 2);
    /** The buttons zoom in on the current step, unless the reader has looked elsewhere since. */
    this.isAway = false;
    /** Whether the pointer moved the picture since it was last pressed. */
    this.wasDragged = false;

    /** @type {Record<string, () => void>} */
    const keys = { "+": () => this.by(1.5), "-": () => this.by(1 / 1.5), 0: () => this.by(0) };
    byId("zoom-in", HTMLButtonElement).addEventListener("click", keys["+"]);
    byId("zoom-out", HTMLButtonElement).addEventListener("click", keys["-"]);
    byId("zoom-fit", HTMLButtonElement).addEventListener("click", keys[0]);
    /** @type {Record<string, () => void>} */
    const shifted = {
      ArrowLeft: () => this.pan(-60, 0),
      ArrowRight: () => this.pan(60, 0),
      ArrowUp: () => this.pan(0, -60),
      ArrowDown: () => this.pan(0, 60),
    };
    onKeys(({ key, shiftKey }) => (shiftKey && shifted[key]) || keys[key === "=" ? "+" : key]);
    this.listenToPointer();
    // A picture opens, and opens again on a turned screen, zoomed in until its names can be read.
    const open = () => {
      this.by(0);
      this.by(LEGIBLE / this.pixelsPerUnit());
    };
    svg.classList.toggle("named", hasNames);
    if (hasNames) new ResizeObserver(open).observe(svg);
  }

  pixelsPerUnit() {
    return this.svg.getScreenCTM()?.a ?? 1;
  }

  listenToPointer() {
    const { svg } = this;
    /** Where each finger, or the mouse, last was. @type {Map<number, DOMPoint>} */
    const pointers = new Map();
    let pressed = new DOMPoint();
    svg.addEventListener("pointerdown", ({ clientX, clientY, pointerId }) => {
      pressed = new DOMPoint(clientX, clientY);
      pointers.set(pointerId, pressed);
      this.wasDragged = pointers.size > 1;
      svg.setPointerCapture(pointerId);
    });
    svg.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));
    svg.addEventListener("pointermove", ({ clientX: x, clientY: y, pointerId }) => {
      if (!pointers.has(pointerId)) return;
      this.wasDragged ||= Math.hypot(x - pressed.x, y - pressed.y) > 4;
      if (!this.wasDragged) return;
      const before = grip([...pointers.values()]);
      const after = grip([...pointers.set(pointerId, new DOMPoint(x, y)).values()]);
      if (before.span > 0) this.by(after.span / before.span, this.pointAt(before));
      this.pan(before.clientX - after.clientX, before.clientY - after.clientY);
    });
    // One finger may scroll the page, but two are a pinch.
    svg.addEventListener("touchmove", (event) => {
      if (event.touches.length > 1 && event.cancelable) event.preventDefault();
    });
    // A plain wheel is left to scroll the page. A pinch on a touchpad comes with Ctrl.
    svg.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.by(Math.exp(-event.deltaY / 200), this.pointAt(event));
    });
  }

  /**
   * The point of the picture that is under the pointer.
   * @param {{clientX: number, clientY: number}} pointer
   */
  pointAt({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY);
    const { x, y } = point.matrixTransform(this.svg.getScreenCTM()?.inverse());
    return [x, y];
  }

  /**
   * @param {number} factor
   * @param {number[]} [fixed] The point that stays where it is.
   */
  by(factor, fixed) {
    const before = this.scale;
    this.scale = Math.min(Math.max(before * factor, 1), Math.max(...this.size) / 30 + 1);
    if (fixed) {
      this.isAway = true;
      this.look(this.centre.map((at, i) => fixed[i] + ((at - fixed[i]) * before) / this.scale));
    } else {
      this.look(this.isAway ? this.centre : this.current());
    }
  }

  /** @param {number[]} pixels */
  pan(...pixels) {
    this.isAway = true;
    this.look(this.centre.map((at, i) => at + pixels[i] / this.pixelsPerUnit()));
  }

  /** Brings the current step back to the middle if it nears the edge of the view. */
  follow() {
    this.isAway = false;
    if (this.scale === 1) return;
    const point = this.current();
    const reach = this.view().map((length) => 0.42 * length);
    if (point.some((at, i) => Math.abs(at - this.centre[i]) > reach[i])) this.look(point);
  }

  /** How much of the picture the stage has room for. */
  view() {
    const { width, height } = this.svg.getBoundingClientRect();
    const pixelsPerUnit = this.scale * Math.min(width / this.size[0], height / this.size[1]);
    return [width, height].map((pixels, i) => Math.min(pixels / pixelsPerUnit, this.size[i]));
  }

  /** @param {number[]} centre */
  look(centre) {
    const view = this.view();
    const corner = view.map((length, i) =>
      Math.min(Math.max(centre[i] - length / 2, 0), this.size[i] - length),
    );
    this.centre = corner.map((at, i) => at + view[i] / 2);
    this.svg.setAttribute("viewBox", [...corner, ...view].join(" "));
    this.svg.classList.toggle("zoomed", this.scale > 1);
    this.isAway &&= this.scale > 1;
    const isUnread = this.hasNames && this.pixelsPerUnit() < 0.999 * LEGIBLE;
    this.svg.style.setProperty("--names", isUnread ? "hidden" : "visible");
    byId("unread", HTMLElement).hidden = !isUnread;
  }
}

/**
 * The middle of the first two pointers, or the only one, and the distance between them.
 * @param {DOMPoint[]} pointers
 */
function grip([one, other = one]) {
  const span = Math.hypot(one.x - other.x, one.y - other.y);
  return { clientX: (one.x + other.x) / 2, clientY: (one.y + other.y) / 2, span };
}
