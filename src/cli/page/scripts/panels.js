// The strategies side by side, one expansion a step.

/** @typedef {{animation: SpriteAnimation, expansions: number, ending: string}} Panel */

/** @param {Panel[]} panels */
function startPanels(panels) {
  const stages = panels.map((panel, number) => new Stage(`panel${number}`, panel.animation));
  const counts = panels.map((panel) => panel.expansions).sort((a, b) => a - b);
  const last = counts[counts.length - 1];

  // A strategy that expands states again can run a hundred times as long as the rest. That tail
  // gets only the end of the scrubber, and is taken in strides.
  const typical = counts[(counts.length - 1) >> 1];
  const body = Math.max(...counts.filter((count) => count <= 4 * typical));
  const stride = Math.ceil((last - body) / (body / 4 + 10)) || 1;

  const transport = new Transport((position) => {
    const step = position <= body ? position : Math.min(body + (position - body) * stride, last);
    for (const [number, { expansions, ending }] of panels.entries()) {
      stages[number].show(step);
      const expanded = `${grouped(Math.min(step, expansions))} expanded`;
      byId(`expanded${number}`, HTMLSpanElement).textContent =
        step < expansions ? expanded : `${expanded}; ${ending}`;
    }
    return `Expansion ${grouped(step)} of ${grouped(last)}`;
  });
  // It opens part of the way in, where the strategies differ most.
  transport.load(body + Math.ceil((last - body) / stride), Math.ceil(typical / 2));
}

startPanels(pageData.panels);
