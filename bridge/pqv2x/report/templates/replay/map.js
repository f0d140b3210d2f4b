// Draws a panel's road and cars. A straight road has its lanes spread out, so that they show.
const STRIP_HEIGHT = 150;
const STRIP_MARGIN = 24;
const SCALE_HEIGHT = 10;
const JUNCTION_M = 11;
const LANE_M = 3.2;

function outline(shapes) {
  const points = (flat) => flat.map((value, i) => (i % 2 ? `,${value}` : `${i ? "L" : "M"}${value}`));
  return shapes.map((flat) => points(flat).join("")).join("");
}

// A map's lanes stop short of each junction, which would leave a hole there.
function intoJunctions(flat) {
  const beyond = (end, before) => {
    const [dx, dy] = [flat[end] - flat[before], flat[end + 1] - flat[before + 1]];
    const stretch = JUNCTION_M / (Math.hypot(dx, dy) || Infinity);
    return [flat[end] + dx * stretch, flat[end + 1] + dy * stretch];
  };
  return flat.length < 4 ? flat : [...beyond(0, 2), ...flat, ...beyond(flat.length - 2, flat.length - 4)];
}

class MapView {
  constructor(svg, map) {
    this.svg = svg;
    this.strip = map.strip;
    this.rangeArea = shape("ellipse", { fill: "#fff" });
    const look = { fill: "none", "vector-effect": "non-scaling-stroke", "stroke-linejoin": "round" };
    this.roads = shape("path", { d: outline(map.roads.map(intoJunctions)), stroke: "#dfe3e8", ...look });
    const buildings = shape("path", { d: outline(map.buildings), fill: "#e9e0cf" });
    this.ground = shape("g", {}, this.roads, buildings);
    this.moving = shape("g", {});
    svg.replaceChildren(this.rangeArea, this.ground, this.moving);
  }

  // `reach` is the metres that show on each side of `centre`.
  aim(centre, reach) {
    this.width = this.svg.clientWidth;
    this.height = this.strip ? STRIP_HEIGHT : Math.min(this.width, 400);
    this.svg.setAttribute("height", this.height + SCALE_HEIGHT);
    this.scale = (this.strip ? this.width : this.height) / (2 * reach);
    const [south, north] = this.strip ?? [];
    this.scaleY = this.strip ? (STRIP_HEIGHT - 2 * STRIP_MARGIN) / Math.max(north - south, 20) : this.scale;
    this.centre = this.strip ? { x: centre.x, y: (south + north) / 2 } : centre;
    const origin = this.at({ x: 0, y: 0 });
    this.ground.setAttribute("transform", `matrix(${this.scale} 0 0 ${-this.scaleY} ${origin.x} ${origin.y})`);
    this.roads.setAttribute("stroke-width", this.strip ? 1 : Math.max(LANE_M * this.scale, 2));
  }

  at({ x, y }) {
    return {
      x: this.width / 2 + (x - this.centre.x) * this.scale,
      y: this.height / 2 - (y - this.centre.y) * this.scaleY,
    };
  }

  // `looks` has a colour and words for each station that matters. Lines join `hub` to the linked.
  draw(recording, time, { hub, range, looks, labels, clickable = [] }) {
    const places = recording.frameAt(time).stations.map((station) => [station, recording.place(station, time)]);
    this.spots = new Map(places.map(([station, place]) => [station, { ...place, ...this.at(place) }]));
    const origin = this.spots.get(hub);
    const [rx, ry] = origin ? [range * this.scale, range * this.scaleY] : [0, 0];
    Object.entries({ cx: origin?.x ?? 0, cy: origin?.y ?? 0, rx, ry }).forEach((pair) => this.rangeArea.setAttribute(...pair));
    const seen = [...this.spots].filter(([, { x, y }]) => x > -9 && x < this.width + 9 && y > -9 && y < this.height + 9);
    const linked = origin ? [...this.spots].filter(([station]) => looks.get(station)?.linked) : [];
    const lines = linked.map(([, { x, y }]) => `M${origin.x},${origin.y}L${x},${y}`).join("");
    const length = this.strip ? Math.max(6, Math.min(17, (2.6 * this.width) / seen.length)) : Math.max(12, 5 * this.scale);
    const rank = (station) => 2 * labels.has(station) + looks.has(station);
    seen.sort(([one], [other]) => rank(one) - rank(other));
    this.moving.replaceChildren(
      shape("path", { d: lines, stroke: "var(--tracked)", "stroke-opacity": linked.length > 60 ? 0.15 : 0.35 }),
      ...seen.map(([station, spot]) => this.car(recording, station, spot, length, looks.get(station), labels.has(station))),
      ...this.labels(labels),
      ...this.scaleBar(),
      ...this.stretch(clickable),
    );
  }

  car(recording, station, { x, y, heading }, length, look, isRinged) {
    const [front, side] = [length / 2, Math.max(3, Math.min(length / 4, 4.5))];
    const nose = Math.min(side, front / 2);
    const body = `M${-side},${front}V${nose - front}L0,${-front}L${side},${nose - front}V${front}Z`;
    const fill = look?.colour ?? "var(--idle)";
    const drawn = shape("g", { transform: `translate(${x} ${y})`, "data-name": recording.name(station) });
    if (look?.state) drawn.dataset.state = look.state;
    if (isRinged) drawn.append(shape("circle", { r: front + 5, fill: "#fff", stroke: fill, "stroke-width": 2 }));
    // A dark edge tells the stale from the tracked without colour.
    const edge = { stroke: look?.isBad ? "var(--ink)" : "none", "stroke-width": 0.9 };
    const form = recording.isRoadside(station) ? { d: "M0,-8L7,5H-7Z" } : { d: body, transform: `rotate(${heading})` };
    const title = [recording.title(station), look?.words].filter(Boolean).join(": ");
    drawn.append(shape("path", { ...form, fill, ...edge }), shape("title", {}, title));
    return drawn;
  }

  // Of two labels, the upper car's goes above it, and the other's below.
  labels(labels) {
    const placed = [...labels].filter(([station]) => this.spots.has(station));
    placed.sort(([one], [other]) => this.spots.get(one).y - this.spots.get(other).y);
    return placed.flatMap(([station, words], index) => {
      const spot = this.spots.get(station);
      const y = this.strip ? [14, this.height - 10][index] : spot.y + [-20, 29][index];
      const x = Math.max(3.2 * words.length, Math.min(spot.x, this.width - 3.2 * words.length));
      const label = shape("text", { x, y, "text-anchor": "middle", class: "replay-label" }, words);
      const d = `M${spot.x},${y + (index ? -11 : 3)}V${spot.y + (index ? 10 : -10)}`;
      return this.strip ? [shape("path", { d, stroke: "var(--ink)", "stroke-width": 0.7 }), label] : [label];
    });
  }

  // On a straight road, marks the stretch whose cars were recorded, if both its ends are in sight.
  stretch(stations) {
    const xs = stations.map((station) => this.spots.get(station)?.x);
    const [west, east, y] = [Math.min(...xs), Math.max(...xs), this.height - 14];
    if (!(this.strip && xs.length > 1 && west > 0 && east < this.width)) return [];
    const bracket = shape("path", { d: `M${west},${y - 4}v4H${east}v-4`, fill: "none", stroke: "var(--muted)" });
    return [bracket, shape("text", { x: (west + east) / 2, y: y + 12, "text-anchor": "middle" }, "click a car here")];
  }

  scaleBar() {
    const metres = [500, 200, 100, 50, 20, 10].find((each) => each * this.scale < this.width / 6) ?? 5;
    const [end, y] = [8 + metres * this.scale, this.height + SCALE_HEIGHT - 6];
    const bar = shape("path", { d: `M8,${y - 4}v4H${end}v-4`, fill: "none", stroke: "var(--muted)" });
    return [bar, shape("text", { x: end + 5, y: y + 1 }, `${metres} m`)];
  }

  nearest(event, stations) {
    const box = this.svg.getBoundingClientRect();
    const click = { x: event.clientX - box.left, y: event.clientY - box.top };
    return least(stations.filter((each) => this.spots.has(each)), (each) => distance(this.spots.get(each), click));
  }
}
