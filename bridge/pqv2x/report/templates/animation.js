(() => {
  const run = JSON.parse(document.getElementById("animation-data").textContent);
  const part = (selector) => document.querySelector("#animation " + selector);
  const [canvas, slider, button] = ["canvas", "input", "button"].map(part);
  const pen = canvas.getContext("2d");
  const MARGIN = 24;
  const FRAME_MS = 200;
  const VIRIDIS = [[253, 231, 37], [94, 201, 98], [33, 145, 140], [59, 82, 139], [68, 1, 84]];
  const RINGS = ["#d55e00", "#0072b2", "#cc79a7", "#009e73", "#e69f00", "#56b4e9", "#1b1f24"];
  const kinds = [...new Set(run.events.map(([, , kind]) => kind))];
  kinds.sort((a, b) => (b === "crashed") - (a === "crashed"));
  const ringOf = (kind) => RINGS[kinds.indexOf(kind) % RINGS.length];

  canvas.width = 1600;
  const inner = canvas.width - 2 * MARGIN;
  const mapHeight = run.stretched ? 200 : Math.min(1150, (inner * run.height) / run.width);
  const mapWidth = run.stretched ? inner : (mapHeight * run.width) / run.height;
  canvas.height = mapHeight + 2 * MARGIN;
  const left = (canvas.width - mapWidth) / 2;
  const place = (x, y) => [left + (x * mapWidth) / run.grid, MARGIN + mapHeight * (1 - y / run.grid)];

  function outline(shapes) {
    const path = new Path2D();
    for (const shape of shapes) {
      for (let i = 0; i < shape.length; i += 2) {
        path[i ? "lineTo" : "moveTo"](...place(shape[i], shape[i + 1]));
      }
    }
    return path;
  }
  const [roads, buildings] = [outline(run.roads), outline(run.buildings)];

  function busyColour(percent) {
    const along = (Math.min(percent, 99.9) / 100) * (VIRIDIS.length - 1);
    const [from, to] = [VIRIDIS[Math.floor(along)], VIRIDIS[Math.floor(along) + 1]];
    return `rgb(${from.map((value, i) => Math.round(value + (to[i] - value) * (along % 1)))})`;
  }

  function drawStation(role, x, y, percent, ring) {
    pen.beginPath();
    if (role === "rsu") {
      [[0, -15], [13, 10], [-13, 10]].forEach(([dx, dy]) => pen.lineTo(x + dx, y + dy));
      pen.closePath();
    } else if (role === "attacker") {
      pen.rect(x - 10, y - 10, 20, 20);
    } else {
      pen.arc(x, y, 6, 0, 2 * Math.PI);
    }
    Object.assign(pen, { fillStyle: busyColour(percent), strokeStyle: "#1b1f24", lineWidth: 1.2 });
    pen.fill();
    pen.stroke();
    if (ring) {
      pen.beginPath();
      pen.arc(x, y, role ? 21 : 10.5, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: ring, lineWidth: 4 });
      pen.stroke();
    }
  }

  function draw() {
    const [time, frame] = [run.times[slider.value], run.frames[slider.value]];
    const rings = new Map();
    for (const [when, station, kind] of run.events) {
      if (when <= time && rings.get(station) !== "crashed") rings.set(station, kind);
    }
    pen.clearRect(0, 0, canvas.width, canvas.height);
    Object.assign(pen, { fillStyle: "#eee5d5", strokeStyle: "#a9b1ba", lineWidth: 1.5 });
    pen.fill(buildings);
    pen.stroke(roads);
    let vehicles = 0;
    for (const fixed of [false, true]) {
      for (let i = 0; i < frame.length; i += 4) {
        const [station, x, y, percent] = frame.slice(i, i + 4);
        if (station in run.roles !== fixed) continue;
        vehicles += !fixed;
        const ring = rings.has(station) && ringOf(rings.get(station));
        drawStation(run.roles[station], ...place(x, y), percent, ring);
      }
    }
    part("output").textContent = `${time} s, ${vehicles} vehicle${vehicles === 1 ? "" : "s"}`;
  }

  function addKey(text, look) {
    const entry = document.createElement("span");
    if (look) Object.assign(entry.appendChild(document.createElement("i")).style, look);
    entry.append(text);
    part(".key").append(entry);
  }
  const ramp = [0, 25, 50, 75, 100].map(busyColour);
  addKey("0 to 100% busy", { width: "5rem", background: `linear-gradient(to right, ${ramp})` });
  if (Object.values(run.roles).includes("rsu")) addKey("△ roadside unit");
  if (Object.values(run.roles).includes("attacker")) addKey("□ attacker");
  kinds.forEach((kind) => addKey(kind, { border: `3px solid ${ringOf(kind)}`, borderRadius: "50%" }));

  let timer = null;
  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }
  function play() {
    if (slider.value === slider.max) slider.value = 0;
    button.textContent = "Pause";
    timer = setInterval(() => {
      slider.stepUp();
      draw();
      if (slider.value === slider.max) pause();
    }, FRAME_MS);
  }
  button.addEventListener("click", () => (timer ? pause() : play()));
  slider.addEventListener("input", draw);
  slider.value = Math.floor(slider.max / 2);
  draw();
})();
