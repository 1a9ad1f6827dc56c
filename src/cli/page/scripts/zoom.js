// Pans and zooms a stage: by its buttons, by dragging, by Ctrl and the wheel, and by keys.

class Zoom {
  /** @param {Stage} stage */
  constructor({ svg, size }) {
    this.svg = svg;
    this.size = size;
    this.scale = 1;
    this.centre = size.map((length) => length / 2);
    /** What the buttons zoom in on: the latest change, until the reader pans away. */
    this.focus = /** @type {number[] | null} */ (null);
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
  }

  listenToPointer() {
    const { svg } = this;
    let [pressed, last] = [new DOMPoint(), new DOMPoint()];
    svg.addEventListener("pointerdown", (event) => {
      pressed = last = new DOMPoint(event.clientX, event.clientY);
      this.wasDragged = false;
      svg.setPointerCapture(event.pointerId);
    });
    svg.addEventListener("pointermove", ({ clientX: x, clientY: y, pointerId }) => {
      if (!svg.hasPointerCapture(pointerId)) return;
      this.wasDragged ||= Math.hypot(x - pressed.x, y - pressed.y) > 4;
      this.pan(last.x - x, last.y - y);
      last = new DOMPoint(x, y);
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
   * @param {MouseEvent} event
   */
  pointAt({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY);
    const { x, y } = point.matrixTransform(this.svg.getScreenCTM()?.inverse());
    return [x, y];
  }

  /**
   * @param {number} factor
   * @param {number[]} fixed The point that stays where it is.
   */
  by(factor, fixed = this.focus ?? this.centre) {
    const before = this.scale;
    this.scale = Math.min(Math.max(before * factor, 1), Math.max(...this.size) / 60 + 1);
    this.look(this.centre.map((at, i) => fixed[i] + ((at - fixed[i]) * before) / this.scale));
  }

  /** @param {number[]} pixels */
  pan(...pixels) {
    this.focus = null;
    const pixelsPerUnit = this.svg.getScreenCTM()?.a ?? 1;
    this.look(this.centre.map((at, i) => at + pixels[i] / pixelsPerUnit));
  }

  /**
   * Brings a point back to the middle if it nears the edge of the view.
   * @param {number[] | null} point
   */
  follow(point) {
    this.focus = point ?? this.focus;
    const reach = this.size.map((length) => (0.42 * length) / this.scale);
    if (point?.some((at, i) => Math.abs(at - this.centre[i]) > reach[i])) this.look(point);
  }

  /** @param {number[]} centre */
  look(centre) {
    const view = this.size.map((length) => length / this.scale);
    const corner = view.map((length, i) =>
      Math.min(Math.max(centre[i] - length / 2, 0), this.size[i] - length),
    );
    this.centre = corner.map((at, i) => at + view[i] / 2);
    this.svg.setAttribute("viewBox", [...corner, ...view].join(" "));
    this.svg.classList.toggle("zoomed", this.scale > 1);
  }
}
