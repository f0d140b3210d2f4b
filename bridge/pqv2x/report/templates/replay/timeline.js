// Draws messages' journeys to one receiver: as bars along time, and as a table of their stages.
const STAGES = [
  ["signing", "#862e9c"],
  ["at the gate", "#e8590c"],
  ["on air, or about to be", "#f0b400"],
  ["being verified", "#1c7ed6"],
];
const LANES = 3;
const LANE_HEIGHT = 14;
const TOP = 22;

// When the receiver trusted the message, or else why it did not.
function fate(journey, receiver, trust) {
  const [, checked, cause, trusted] = journey.receptions.find(([station]) => station === receiver) ?? [];
  if (cause === undefined) return { cause: journey.missed_as };
  return trusted[trust] === null ? { cause, checked } : { verified: trusted[trust] };
}

function failure(journey, cause, clip) {
  if (journey.message === null) return cause === "access" ? "never made: the last still waits" : wordsOf(cause, clip);
  if (journey.arrived === null) return journey.gated === null ? "unsent when the run ended" : "dropped by the radio";
  return wordsOf(cause, clip);
}

// `marks` are times with a word each. `rows` are the journeys that the table lists.
// `stamps` words a journey's making, and gives the function that words its later stages.
function drawTimeline(part, { clip, journeys, rows, receiver, trust, span, time, marks, ticks, tickWords, stamps }) {
  const svg = part.querySelector("svg");
  const [width, bottom] = [svg.clientWidth, TOP + LANES * LANE_HEIGHT + 2];
  const x = (when) => 8 + ((width - 16) * (Math.min(when, span[1]) - span[0])) / (span[1] - span[0]);
  const text = (when, y, words, more) => {
    const anchor = x(when) < 3 * words.length ? "start" : x(when) > width - 3 * words.length ? "end" : "middle";
    return shape("text", { x: x(when), y, "text-anchor": anchor, ...more }, words);
  };
  const drawn = [shape("path", { d: `M8,${bottom}H${width - 8}`, stroke: "var(--idle)" })];
  for (const tick of ticks) {
    drawn.push(shape("path", { d: `M${x(tick)},${TOP}V${bottom + 3}`, stroke: "var(--rule)" }), text(tick, bottom + 14, tickWords(tick)));
  }
  journeys.forEach((journey, index) => {
    const { verified, checked } = fate(journey, receiver, trust);
    const y = TOP + ((index % LANES) + 0.5) * LANE_HEIGHT;
    const isCutOff = journey.message !== null && journey.gated === null;
    const gated = isCutOff ? span[1] : journey.gated;
    const times = [journey.made, journey.signed, gated, journey.arrived, verified ?? checked];
    STAGES.forEach(([, stroke], stage) => {
      const [from, to] = times.slice(stage, stage + 2);
      if (from != null && to != null) drawn.push(shape("path", { d: `M${x(from)},${y}H${x(to)}`, stroke, "stroke-width": 7 }));
    });
    const end = times.findLast((each) => each != null);
    if (end > span[1] || isCutOff) return;
    const cross = { d: `M${x(end) - 3.5},${y - 3.5}l7,7m0,-7l-7,7`, stroke: "var(--late)", "stroke-width": 2 };
    drawn.push(verified ? shape("circle", { cx: x(end), cy: y, r: 4.5, fill: "var(--tracked)" }) : shape("path", cross));
  });
  for (const [when, words] of marks) {
    const line = { d: `M${x(when)},${TOP - 4}V${bottom}`, stroke: "var(--ink)", "stroke-dasharray": "3 2" };
    drawn.push(shape("path", line), text(when, TOP - 8, words, { class: "replay-label" }));
  }
  drawn.push(shape("path", { d: `M${x(time)},${TOP - 2}V${bottom}`, stroke: "var(--blue)", "stroke-width": 2, opacity: 0.6 }));
  svg.setAttribute("height", bottom + 18);
  svg.replaceChildren(...drawn);

  const ends = element("span", {}, element("b", { style: "color: var(--tracked)" }, "● "), "verified  ", element("b", { className: "replay-failed" }, "✕ "), "failed");
  part.querySelector(".replay-stages").replaceChildren(...STAGES.map(([words, colour]) => keyEntry(colour, words)), ends);
  const row = (journey) => {
    const { verified, cause } = fate(journey, receiver, trust);
    const [made, stamp] = stamps(journey);
    const cell = (when) => element("td", {}, when === null ? "–" : stamp(when));
    const last = verified ? cell(verified) : element("td", { className: "replay-failed" }, failure(journey, cause, clip));
    return element("tr", {}, element("td", {}, made), ...[journey.signed, journey.gated, journey.on_air].map(cell), last);
  };
  part.querySelector("tbody").replaceChildren(...rows.map(row));
}
