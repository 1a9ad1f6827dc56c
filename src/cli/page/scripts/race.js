// The strategies side by side, one expansion a step.

/** @typedef {{film: Film, expansions: number, ending: string}} Lane */

/** @param {Lane[]} lanes */
function startRace(lanes) {
  const stages = lanes.map((lane, number) => new Stage(`lane${number}`, lane.film));
  const counts = lanes.map((lane) => lane.expansions).sort((a, b) => a - b);
  const last = counts[counts.length - 1];

  // A strategy that goes over old ground can run a hundred times as long as the rest. That tail
  // gets only the end of the scrubber, and is taken in strides.
  const typical = counts[(counts.length - 1) >> 1];
  const body = Math.max(...counts.filter((count) => count <= 4 * typical));
  const stride = Math.ceil((last - body) / (body / 4 + 10)) || 1;

  const transport = new Transport((position) => {
    const step = position <= body ? position : Math.min(body + (position - body) * stride, last);
    for (const [number, { expansions, ending }] of lanes.entries()) {
      stages[number].show(step);
      const tally = `${grouped(Math.min(step, expansions))} expanded`;
      byId(`tally${number}`, HTMLSpanElement).textContent =
        step < expansions ? tally : `${tally}; ${ending}`;
    }
    return `Expansion ${grouped(step)} of ${grouped(last)}`;
  });
  // It opens part of the way in, where the strategies differ most.
  transport.load(body + Math.ceil((last - body) / stride), Math.ceil(typical / 2));
}

startRace(pageData());
