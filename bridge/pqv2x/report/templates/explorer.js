// The explorer's controls. Every value is looked up in what report/explorer.py gave the page.

const data = JSON.parse(document.getElementById("explorer-data").textContent);
const explore = document.getElementById("explore");
const MAX_PANELS = 12, MAX_TABLE_ROWS = 600, LOG_ABOVE_RATIO = 20;

const points = data.points.map(([scheme, conditions, level, label]) => ({ scheme, conditions, level, label }));
const rowsOf = (columns) => columns.point.map((point, index) => ({
  ...Object.fromEntries(Object.entries(columns).map(([key, cells]) => [key, cells[index]])),
  ...points[point],
}));
const groups = (rows, key) => {
  const found = new Map();
  for (const row of rows) (found.get(key(row)) ?? found.set(key(row), []).get(key(row))).push(row);
  return [...found.values()];
};
const lineOf = (row) => `${row.scheme} ${row.conditions}`;
const placeOf = (row) => [data.conditions[row.conditions], data.levels[row.level].name].filter(Boolean).join(", ");
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const picked = (rows) => {
  const [schemes, conditions, levels] = ["schemes", "conditions", "levels"].map((id) =>
    new Set([...explore.querySelectorAll(`#${id} :checked`)].map((box) => Number(box.value))));
  const kept = rows.filter((row) => schemes.has(row.scheme) && conditions.has(row.conditions) && levels.has(row.level));
  const along = (row) => data.levels[row.level].value;
  return kept.sort((a, b) => a.conditions - b.conditions || along(a) - along(b) || a.scheme - b.scheme);
};

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, maximumFractionDigits: 0, roundingPriority: "morePrecision" });
const amount = (value, { unit, isShare }) =>
  (isShare ? value.toFixed(1) : digits.format(value)) + (unit === "%" ? unit : unit && ` ${unit}`);
const interval = (row, measure) => row.low === null ? "" : `${amount(row.low, measure)} to ${amount(row.high, measure)}`;
const tip = (row, measure, at = "") => [
  row.label,
  [placeOf(row), at].filter(Boolean).join(", "),
  `${measure.title}: ${amount(row.mean, measure)}`,
  row.low === null ? "" : `95% interval: ${interval(row, measure)}`,
].filter(Boolean).join("\n");

const colourOf = (row) => data.schemes[row.scheme].colour;
const named = (scheme, label) => element("span", { className: `named scheme-${scheme}` }, label);
const valueAxis = (measure, rows) => ({
  title: measure.unit ? `${measure.title} (${measure.unit})` : measure.title,
  // Shares that are all near the top would be one line on a whole axis.
  fixed: !measure.isShare ? [0] : rows.every((row) => row.mean === null || row.mean > 50) ? [100] : [0, 100],
});
const table = (headings, rows, className = "") => element("div", { className: `scroll ${className}`, tabIndex: 0 },
  element("table", {},
    element("thead", {}, element("tr", {}, ...headings.map((text) => element("th", {}, text)))),
    element("tbody", {}, ...rows.slice(0, MAX_TABLE_ROWS).map((cells) =>
      element("tr", {}, ...cells.map((cell) => element("td", {}, cell)))))));

// Each of these gives a figure's panels, each with a title and a function that makes its plot, and its key.

const keyOf = (rows, label = (row) => data.schemes[row.scheme].name) =>
  groups(rows, label).map(([row]) => named(row.scheme, label(row)));
const linesOf = (rows, point) => groups(rows, lineOf).map((own) =>
  ({ colour: colourOf(own[0]), number: own[0].scheme, points: own.map(point) }));
const byPlace = (rows) => groups(rows, (row) => data.levelsArePicked ? placeOf(row) : row.conditions);
const panelTitle = (row) => data.levelsArePicked ? placeOf(row) : data.conditions[row.conditions];
const rowLabel = (row) => data.levelsArePicked ? row.label : `${row.label}, ${data.levels[row.level].name}`;

/** As lines along the levels if a scheme has several, and otherwise as bars. */
const valuesFigure = (rows, measure, rule) => {
  const axis = valueAxis(measure, rows);
  if (groups(rows, lineOf).every((line) => line.length === 1)) {
    const fixed = [...axis.fixed, ...rows.map((row) => row.mean)];
    const bar = (row) => ({ left: 0, right: row.mean, low: row.low, high: row.high, colour: colourOf(row), tip: tip(row, measure) });
    const plot = (own) => rowPlot(own.map((row) => ({ label: `${rowLabel(row)}: ${amount(row.mean, measure)}`, colour: colourOf(row), bars: [bar(row)] })), { ...axis, fixed }, rule);
    return { panels: byPlace(rows).map((own) => ({ title: panelTitle(own[0]), plot: () => plot(own) })), key: [] };
  }
  const levels = groups(rows, (row) => row.level).map(([row]) => data.levels[row.level]);
  const values = levels.map((level) => level.value), least = Math.min(...values);
  const x = {
    title: data.axis.title,
    ticks: data.axis.isOrdinal && new Map(levels.map((level) => [level.value, level.tick])),
    isLog: !data.axis.isOrdinal && least > 0 && Math.max(...values) > LOG_ABOVE_RATIO * least,
    isWhole: values.every(Number.isInteger) && Math.max(...values) <= LOG_ABOVE_RATIO * least,
  };
  const y = { ...axis, fixed: [...axis.fixed, ...rows.map((row) => row.mean)] };
  const point = (row) => ({ ...row, x: data.levels[row.level].value, tip: tip(row, measure) });
  const panels = groups(rows, (row) => row.conditions).map((own) =>
    ({ title: data.conditions[own[0].conditions], plot: () => linePlot(linesOf(own, point), x, y, rule) }));
  return { panels, key: keyOf(rows) };
};

const curvesFigure = (rows, measure, along) => {
  const axis = valueAxis(measure, rows), y = { ...axis, fixed: [...axis.fixed, ...rows.map((row) => row.mean)] };
  const at = (row) => `at ${digits.format(row.x)} ${along.unit}`;
  const point = (row) => ({ ...row, tip: row.mean === null ? "" : tip(row, measure, at(row)) });
  const panels = byPlace(rows).map((own) => ({ title: panelTitle(own[0]), plot: () => linePlot(linesOf(own, point), along, y) }));
  return { panels, key: keyOf(rows, data.levelsArePicked ? undefined : rowLabel) };
};

const partsFigure = (rows, measures) => {
  const stack = (own) => {
    let end = 0;
    const bars = own.filter((row) => row.mean > 0).sort((a, b) => a.measure - b.measure).map((row) => (
      { left: end, right: end += row.mean, low: null, high: null, colour: measures[row.measure].colour, tip: tip(row, measures[row.measure]) }));
    return { label: rowLabel(own[0]), colour: colourOf(own[0]), bars };
  };
  const stacks = byPlace(rows.filter((row) => row.mean > 0)).map((own) => [own[0], groups(own, (row) => row.point).map(stack)]);
  const x = { title: measures[0].unit, fixed: stacks.flatMap(([, own]) => own.map((row) => row.bars.at(-1).right)) };
  const key = measures.filter((_, number) => rows.some((row) => row.measure === number && row.mean > 0))
    .map(({ title, colour }) => element("span", { className: "named part", style: `--scheme: ${colour}` }, title));
  return { panels: stacks.map(([row, own]) => ({ title: panelTitle(row), plot: () => rowPlot(own, x) })), key };
};

const removers = new Map();
/** Replace what a figure shows. It keeps its height meanwhile, so that the page does not jump. */
const draw = async (figure, { panels, key }, ...rest) => {
  const drawn = figure.querySelector(".drawn");
  drawn.style.minHeight = `${drawn.offsetHeight}px`;
  for (const remove of removers.get(drawn) ?? []) remove();
  const shown = panels.slice(0, MAX_PANELS).map((panel) => ({ ...panel, holder: element("div", { className: "plot" }) }));
  let note = panels.length > shown.length ? `These are ${shown.length} of ${panels.length} panels. Pick fewer conditions to see the others.` : "";
  if (!panels.length) note = "There is nothing to show for what is picked.";
  drawn.replaceChildren(
    element("p", { className: "key" }, ...key),
    element("div", { className: "panels" }, ...shown.map(({ title, holder }) => element("div", {}, element("h4", {}, capitalised(title)), holder))),
    element("p", { className: "aside", hidden: !note }, note),
    ...rest);
  removers.set(drawn, await Promise.all(shown.map(({ plot, holder }) => showPlot(plot(), holder))));
  drawn.style.minHeight = "";
};

const numbers = (figure, rows, measureOf) => element("details", { className: "numbers", open: figure.querySelector(".numbers")?.open ?? false },
  element("summary", {}, "The numbers"),
  table(["Scheme", "Where", "Measure", "Mean", "95% interval"], rows.map((row) => {
    const measure = measureOf(row);
    return [named(row.scheme, row.label), placeOf(row), measure.title, amount(row.mean, measure), interval(row, measure)];
  }), "long"));

const drawTarget = () => {
  const figure = document.getElementById("target"), found = data.target;
  if (!found) return;
  const control = (name) => figure.querySelector(`[name="${name}"]`);
  const targetNumber = control("target").valueAsNumber, target = found.targets[targetNumber];
  const range = found.ranges[control("range").valueAsNumber];
  for (const [name, text] of [["target", `${digits.format(100 * target)}%`], ["range", `${range} m`]]) {
    control(name).ariaValueText = control(name).nextElementSibling.value = text;
  }
  const isChosen = (row) => row.range === range &&
    Boolean(row.isQuantumSafe) === (control("quantum-safe").checked && data.schemes[points[row.point].scheme].isQuantumSafe);
  const rows = picked(rowsOf(found.shares).filter(isChosen)), measure = { title: found.title, unit: "%", isShare: true };
  const capacities = new Map(found.capacities.filter(isChosen).map((each) => [lineOf(points[each.point]), each.byTarget[targetNumber]]));
  const summary = groups(rows, lineOf).map((line) => {
    const [first] = line, met = line.filter((row) => row.highestTargetMet >= target);
    const worst = line.reduce((a, b) => b.mean < a.mean ? b : a), tick = (row) => data.levels[row.level].tick;
    const all = line.length === 1 ? "yes" : "everywhere", none = line.length === 1 ? "no" : "nowhere";
    const verdict = met.length === line.length ? all : met.length ? met.map(tick).join(", ") : none;
    return [
      named(first.scheme, [first.label, data.conditions[first.conditions]].filter(Boolean).join(", ")),
      element("span", { className: met.length ? "" : "missed" }, verdict),
      amount(worst.mean, measure) + (tick(worst) ? ` (${tick(worst)})` : ""),
      ...(found.capacities.length ? [capacities.get(lineOf(first)) ?? ""] : []),
    ];
  });
  const headings = ["Scheme", "Meets it, where run", "Lowest share", ...(found.capacities.length ? ["Capacity"] : [])];
  return draw(figure, valuesFigure(rows, measure, 100 * target), table(headings, summary, "summary"), numbers(figure, rows, () => measure));
};

/** The index of the option that the reader picked. The buttons are made when first needed. */
const choice = (figure, kind, options) => {
  if (options.length < 2) return 0;
  const name = `${figure.id}-${kind}`, checked = () => figure.querySelector(`[name="${name}"]:checked`);
  if (!checked()) {
    figure.querySelector(".choices").append(element("fieldset", {}, ...options.map((text, value) =>
      element("label", {}, element("input", { type: "radio", name, value, checked: !value }), text))));
  }
  return Number(checked().value);
};

const drawFigure = () => {
  const name = document.getElementById("figure").value, found = data.figures[name];
  for (const each of document.getElementById("figures").children) each.hidden = each.id !== name;
  if (!found) return;
  const figure = document.getElementById(name), { kind, measures } = found;
  const number = kind === "parts" ? null : choice(figure, "measure", measures.map((each) => each.title));
  const split = choice(figure, "split", found.splits);
  const rows = picked(rowsOf(found.columns).filter((row) => row.split === split && (number ?? row.measure) === row.measure));
  if (!rows.length) return draw(figure, { panels: [], key: [] });
  if (kind === "curves") return draw(figure, curvesFigure(rows, measures[number], found.along));
  const drawn = kind === "parts" ? partsFigure(rows, measures) : valuesFigure(rows, measures[number]);
  return draw(figure, drawn, numbers(figure, rows, (row) => measures[row.measure]));
};

// Drawing takes a moment, so requests wait their turn, and a slider's many become one.
const due = new Set();
const redraw = async (...drawings) => {
  for (const each of drawings) due.add(each);
  if (explore.ariaBusy === "true") return;
  explore.ariaBusy = "true";
  try {
    for (const each of due) {
      due.delete(each);
      await each();
    }
  } finally {
    explore.ariaBusy = "false";
  }
};
explore.addEventListener("toggle", () => explore.open && redraw(drawTarget, drawFigure));
explore.addEventListener("input", ({ target }) => {
  if (target.closest(".picks")) redraw(drawTarget, drawFigure);
  else redraw(target.closest("#target") ? drawTarget : drawFigure);
});
