// The explorer's two kinds of plot, from BokehJS's models.
// Names are users' text. Bokeh reads TeX in a plain string and fields in a tooltip's template, so
// names reach it only as PlainText or as data, and tooltips are elements that we build.

const models = Bokeh.Models;
Bokeh.logger.set_level("warn");
const INK = "#1b1f24", MUTED = "#57606a", RULE = "#dde1e6";
const FONT = getComputedStyle(document.body).fontFamily;
const MARKERS = ["circle", "square", "triangle", "diamond", "inverted_triangle", "hex"];
const MAX_MARKED_POINTS = 45;
const ROW_PX = 34;

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const field = (name) => ({ field: name });
const plain = (text) => new models.PlainText({ text });

const axisOf = ({ title, isLog, ticks, isWhole }) => {
  const look = {
    axis_label: title ? plain(title) : null,
    axis_label_text_font: FONT, axis_label_text_font_style: "normal", axis_label_text_color: MUTED,
    major_label_text_font: FONT, major_label_text_font_size: "12px", major_label_text_color: MUTED,
    axis_line_color: RULE, major_tick_line_color: RULE, minor_tick_line_color: null,
  };
  const axis = isLog ? new models.LogAxis(look) : new models.LinearAxis(look);
  axis.formatter = new models.BasicTickFormatter({ use_scientific: false });
  if (isWhole) axis.ticker = new models.BasicTicker({ min_interval: 1 });
  if (ticks) {
    axis.ticker = new models.FixedTicker({ ticks: [...ticks.keys()] });
    axis.major_label_overrides = new Map([...ticks].map(([at, text]) => [at, plain(text)]));
  }
  return axis;
};

/** A range that holds the values and any `fixed` ones, with a margin. */
const rangeOf = (values, { isLog, fixed = [] }) => {
  const all = [...values, ...fixed].filter((each) => each !== null && (!isLog || each > 0));
  const least = all.reduce((a, b) => Math.min(a, b)), most = all.reduce((a, b) => Math.max(a, b));
  if (isLog) return new models.Range1d({ start: least / 1.3, end: most * 1.3 });
  const margin = 0.05 * (most - least || 1);
  return new models.Range1d({ start: least - margin, end: most + margin });
};

const newPlot = (height, x, xRange, yRange) => new models.Plot({
  height, sizing_mode: "stretch_width", toolbar_location: null, outline_line_color: null,
  min_border_right: 24, x_range: xRange, y_range: yRange,
  x_scale: x.isLog ? new models.LogScale() : new models.LinearScale(),
});

/** `rows` are objects with the same keys. Returns the renderer. */
const addGlyph = (plot, glyph, rows) => {
  const columns = Object.keys(rows[0]).map((key) => [key, rows.map((row) => row[key] ?? NaN)]);
  return plot.add_glyph(glyph, new models.ColumnDataSource({ data: Object.fromEntries(columns) }));
};

const addHover = (plot, renderers) => plot.add_tools(new models.HoverTool({
  renderers,
  tooltips: (source, { index }) => {
    const tip = element("div", { className: "tip" }, source.get_column("tip")[index]);
    Object.assign(tip.style, { font: `13px ${FONT}`, maxWidth: "17rem", whiteSpace: "pre-line" });
    return tip;
  },
}));

const addRule = (plot, location, dimension) => plot.add_layout(
  new models.Span({ location, dimension, line_color: INK, line_dash: "dashed" }));

/** Each line has a `colour`, a `number`, and `points` with an x, a mean, a low, a high and a tip. */
const linePlot = (lines, x, y, rule) => {
  const all = lines.flatMap((line) => line.points);
  const fixed = [...y.fixed, rule ?? null];
  const plot = newPlot(300, x, rangeOf(all.map((each) => each.x), x),
    rangeOf(all.map((each) => each.mean), { fixed }));
  const yAxis = axisOf(y);
  plot.add_layout(axisOf(x), "below");
  plot.add_layout(yAxis, "left");
  plot.add_layout(new models.Grid({ dimension: 1, axis: yAxis, grid_line_color: RULE }));
  if (rule !== undefined) addRule(plot, rule, "width");
  addHover(plot, lines.map(({ colour, number, points }) => {
    const rows = points.map(({ x, mean, low, high, tip }) => ({ x, mean, low, high, tip }));
    const place = { x: field("x"), y: field("mean") }, look = { line_color: colour };
    const ends = { x0: field("x"), x1: field("x"), y0: field("low"), y1: field("high") };
    addGlyph(plot, new models.Segment({ ...ends, ...look, line_alpha: 0.45, line_width: 1.5 }), rows);
    addGlyph(plot, new models.Line({ ...place, ...look, line_width: 2 }), rows);
    // The points of a dense curve are there only to be hovered over.
    const fill_alpha = rows.length > MAX_MARKED_POINTS ? 0 : 1, marker = MARKERS[number % MARKERS.length];
    const mark = { marker, size: rows.length > 12 ? 6 : 9, fill_color: colour, fill_alpha, line_color: null };
    return addGlyph(plot, new models.Scatter({ ...place, ...mark }), rows);
  }));
  return plot;
};

/** Each row has a `label`, a `colour`, and `bars` with a left, a right, a low, a high, a colour and a tip. */
const rowPlot = (rows, x, rule) => {
  const bars = rows.flatMap((row, y) => row.bars.map((bar) => ({ ...bar, y: y + 0.2 })));
  const xRange = rangeOf(bars.map((each) => each.right), { fixed: [0, ...x.fixed, rule ?? null] });
  const yRange = new models.Range1d({ start: rows.length - 0.4, end: -0.6 });
  const plot = newPlot(60 + ROW_PX * rows.length, x, xRange, yRange), axis = axisOf(x);
  plot.add_layout(axis, "below");
  plot.add_layout(new models.Grid({ dimension: 0, axis, grid_line_color: RULE, grid_line_alpha: 0.6 }));
  const shape = { left: field("left"), right: field("right"), y: field("y"), height: 0.36 };
  const fill = { fill_color: field("colour"), line_color: null };
  addHover(plot, [addGlyph(plot, new models.HBar({ ...shape, ...fill }), bars)]);
  const ends = { x0: field("low"), x1: field("high"), y0: field("y"), y1: field("y") };
  addGlyph(plot, new models.Segment({ ...ends, line_color: INK, line_width: 1.5 }), bars);
  const left = Math.min(0, ...bars.map((each) => each.right));
  const type = { text_font: FONT, text_font_size: "12px", text_color: INK, text_baseline: "bottom" };
  const labels = rows.map(({ label, colour }, y) => ({ label, colour, y, middle: y - 0.2 }));
  addGlyph(plot, new models.Text({ x: left, x_offset: 9, y: field("y"), text: field("label"), ...type }), labels);
  addGlyph(plot, new models.Scatter({ x: left, y: field("middle"), size: 9, ...fill }), labels);
  if (rule !== undefined) addRule(plot, rule, "height");
  return plot;
};

/** Returns a function that takes the plot away again. */
const showPlot = async (plot, holder) => {
  const shown = new (Bokeh.require("document").Document)();
  shown.config.notifications = null;  // they are a server's, and would outlast the plot
  shown.add_root(plot);
  await Bokeh.embed.add_document_standalone(shown, holder);
  return () => {
    shown.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(shown), 1);
  };
};
