// Play, pause, step, scrub and speed, for anything that has numbered steps.

/** In steps a second. */
const SPEEDS = [0.5, 1, 2, 4, 8, 16, 50, 200, 1000];

class Transport {
  /**
   * @param {(step: number, duration: number) => string} show Shows a step, taking that many
   *   milliseconds to get there, and returns its caption.
   */
  constructor(show) {
    this.show = show;
    this.step = 0;
    this.last = 0;
    /** The request for the next frame, while playing. */
    this.frame = 0;
    this.scrubber = byId("scrubber", HTMLInputElement);
    this.speed = byId("speed", HTMLSelectElement);
    this.playButton = byId("play", HTMLButtonElement);
    this.caption = byId("caption", HTMLParagraphElement);
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}/s`, String(speed))));
    this.isSpeedChosen = false;
    this.speed.addEventListener("change", () => {
      this.isSpeedChosen = true;
    });
    this.scrubber.addEventListener("input", () => this.seek(this.scrubber.valueAsNumber));

    /** @type {[button: string, key: string, action: () => void][]} */
    const controls = [
      ["first", "Home", () => this.seek(0)],
      ["back", "ArrowLeft", () => this.seek(this.step - 1)],
      ["play", " ", () => (this.frame ? this.pause() : this.play())],
      ["forward", "ArrowRight", () => this.seek(this.step + 1)],
      ["last", "End", () => this.seek(this.last)],
    ];
    for (const [id, , action] of controls) {
      byId(id, HTMLButtonElement).addEventListener("click", action);
    }
    onKeys((event) => controls.find(([, key]) => key === event.key && !event.shiftKey)?.[2]);
  }

  /**
   * Begins anew. Until the reader chooses a speed, the steps take about half a minute.
   * @param {number} last
   * @param {number} step
   */
  load(last, step = 0) {
    this.last = last;
    this.scrubber.max = String(last);
    const fitting = SPEEDS.find((speed) => speed >= Math.max(last / 30, 1)) ?? 1000;
    if (!this.isSpeedChosen) this.speed.value = String(fitting);
    this.step = step;
    this.seek(step);
  }

  /** @param {number} step */
  seek(step) {
    this.pause();
    this.goTo(step);
  }

  /** @param {number} wanted */
  goTo(wanted) {
    const step = Math.min(Math.max(wanted, 0), this.last);
    const time = Math.min(800 / Number(this.speed.value), this.frame ? 900 : 400);
    const prefersStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const glides = Math.abs(step - this.step) === 1 && time >= 40 && !prefersStill;
    this.step = step;
    this.scrubber.valueAsNumber = step;
    this.caption.textContent = this.show(step, glides ? time : 0);
    this.scrubber.ariaValueText = this.caption.textContent;
  }

  play() {
    const begins = this.step === this.last;
    if (begins) this.goTo(0);
    let [due, before] = [begins ? 0.5 : 1, performance.now()];
    /** @param {number} now */
    const tick = (now) => {
      // A tab that was hidden carries on where it was.
      due += (Math.min(Math.max(now - before, 0), 250) / 1000) * Number(this.speed.value);
      before = now;
      if (due >= 1) this.goTo(this.step + Math.floor(due));
      due %= 1;
      if (this.step === this.last) this.pause();
      else this.frame = requestAnimationFrame(tick);
    };
    this.frame = requestAnimationFrame(tick);
    this.playButton.textContent = "Pause";
    // A screen reader could not keep up.
    this.caption.ariaLive = "off";
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.playButton.textContent = "Play";
    this.caption.ariaLive = "polite";
  }
}
