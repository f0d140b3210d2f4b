// Words and colours for each state, and helpers that put only text into the page.
const STATES = {
  tracked: ["tracked", "var(--tracked)"],
  withheld: ["no recent message was made", "#e8590c"],
  sender: ["not yet signed", "#862e9c"],
  access: ["waiting to be sent", "#c2255c"],
  channel: ["lost on air", "#f0b400"],
  certificate: ["certificate missing", "#7950f2"],
  receiver: ["receiver's processor busy", "#8a4b1f"],
  check: ["rejected", "#8b0000"],
  waiting: ["waiting for its key", "#1c7ed6"],
  classical: ["no quantum-safe proof", "#74b3e8"],
};
const EXPLANATIONS = {
  throttled: "Congestion control rations each car's time on air, so messages leave too seldom to stay recent.",
  withheld: "Cars make messages too seldom for their speed.",
  sender: "Signing takes too long, so messages are late or never made.",
  access: "Messages grow old, or are dropped, while their frames wait for a turn on air.",
  channel: "Frames collide or fade, the more so as the channel fills. One lost frame loses its whole message.",
  buildings: "Buildings block frames, and others collide or fade. One lost frame loses its whole message.",
  certificate: "Messages arrive, but cannot be checked without their senders' certificates.",
  receiver: "Messages arrive faster than the receiver can check them.",
  check: "Messages arrive, but the receiver rejects them.",
  waiting: "Messages arrive, but are old by the time that the key which proves them does.",
  classical: "This scheme, or one car of the pair, has no proof that a quantum attacker cannot forge.",
};
function explanationOf(state, clip) {
  if (state === "withheld" && clip.is_throttled) return EXPLANATIONS.throttled;
  return EXPLANATIONS[state === "channel" && clip.has_buildings ? "buildings" : state];
}
const colourOf = (state) => STATES[state][1];
const wordsOf = (state, clip) =>
  state === "withheld" && clip.is_throttled ? "held back by congestion control" : STATES[state][0];

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const decimal = (value, digits = 1) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
const least = (items, score) => items.reduce((best, each) => (score(each) < score(best) ? each : best), items[0]);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const strong = (words) => element("b", {}, words);

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function keyEntry(colour, ...words) {
  const swatch = element("i");
  swatch.style.background = colour;
  return element("span", {}, swatch, ...words);
}
