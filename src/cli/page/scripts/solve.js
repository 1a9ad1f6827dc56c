// The player of a solution.

/**
 * Counts that may pass 2^53 come as text.
 * @typedef {object} Player
 * @property {SpriteAnimation} animation
 * @property {SpriteAnimation | null} aside
 * @property {string} first The actions taken before the first step that is shown.
 * @property {string} length The actions in the whole solution.
 * @property {number} steps The actions that are shown.
 * @property {number} stride The actions that one step of the player takes.
 * @property {boolean} opens_at_end
 * @property {string} action_caption Words that go before an action.
 */

/** @param {Player} player */
function startPlayer(player) {
  const { animation, aside, first, length, steps, stride, opens_at_end, action_caption } = player;
  const stage = new Stage("stage", animation);
  const beside = aside && new Stage("aside", aside);
  const zoom = new Zoom(stage, () => stage.latestChange());
  if (steps === 0) {
    stage.show(0);
    beside?.show(0);
    return;
  }
  const list = document.getElementById("actions");
  const items = [...(list?.querySelectorAll("li") ?? [])];

  const transport = new Transport((position, duration) => {
    const step = Math.min(position * stride, steps);
    stage.show(step, duration);
    zoom.follow();
    beside?.show(step);
    const item = items[step - 1];
    list?.querySelector("[aria-current]")?.removeAttribute("aria-current");
    item?.setAttribute("aria-current", "step");
    list?.scrollTo({ top: (item?.offsetTop ?? 0) - list.clientHeight / 2 });

    const taken = BigInt(first) + BigInt(step);
    const where = `Step ${grouped(taken)} of ${grouped(BigInt(length))}`;
    if (item) return `${where}: ${action_caption && `${action_caption} `}${item.textContent}`;
    return taken === 0n ? `${where}: the start` : where;
  });
  list?.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLLIElement) transport.seek(items.indexOf(target) + 1);
  });
  const last = Math.ceil(steps / stride);
  transport.load(last, opens_at_end ? last : 0);
}

startPlayer(pageData);
