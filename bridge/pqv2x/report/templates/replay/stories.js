// What a panel can follow. A story counts time from its own origin, so that two panels keep step
// even if their runs were recorded at different times.
const OWN_CAR = { colour: "var(--ink)" };
const DEADLINE_S = 0.3;
const GATE_NOTE = "A message is gated when congestion control lets its last frame go, and on air when that frame is.";

const NOTABLE_SHARE = 0.1;

const trustWords = ({ clip, trust }) => (trust ? "quantum-safe trust" : clip.tracked_share[1] ? "any trust" : "classical trust");

function sizeWords(journeys) {
  const sent = journeys.find((each) => each.arrived !== null) ?? journeys.find((each) => each.message !== null);
  if (!sent) return "";
  const frames = sent.arrived === null ? "" : ` in ${sent.frames} frame${sent.frames === 1 ? "" : "s"}`;
  return `${decimal(sent.size_bytes, 0)} bytes${frames}`;
}

class Neighbours {
  kind = "Who tracks whom";
  title = "";
  note = "";
  step = 0.1;
  speed = 0.5;

  constructor(panel) {
    Object.assign(this, { panel, clip: panel.clip, recording: panel.recording });
    this.origin = panel.clip.begins;
    this.span = [0, panel.clip.ends - this.origin];
    this.opening = Math.round(5 * this.span[1]) / 10;
  }

  clock(offset) {
    return `${decimal(this.origin + offset)} s`;
  }

  receivers(time) {
    return this.recording.frameAt(time).receivers;
  }

  // One that is recorded throughout, with the most neighbours.
  firstCar() {
    const { recording } = this;
    const time = this.origin + this.opening;
    const frames = (station) => recording.frames.filter((frame) => frame.receivers.includes(station)).length;
    const merit = (station) => 1e6 * frames(station) + recording.neighbours(station, time, 0).size;
    return least(this.receivers(time), (station) => -merit(station) + 1e9 * recording.isRoadside(station));
  }

  camera(car, time) {
    const [x, y] = this.recording.centre;
    const centre = this.recording.place(car, this.origin + this.opening) ?? this.recording.place(car, time);
    return [centre ?? { x, y }, 1.2 * this.clip.range];
  }

  summary() {
    const { clip, trust } = this.panel;
    const shares = Object.entries(clip.shares[trust]).sort(([a, x], [b, y]) => (b === "tracked") - (a === "tracked") || y - x);
    const facts = [
      clip.message_bytes !== null && [strong(`${decimal(clip.message_bytes, 0)} bytes`), " a message, "],
      clip.message_rate !== null && [strong(`${decimal(clip.message_rate)} a second`), " from each car, "],
      clip.cbr !== null && ["channel ", strong(`${decimal(100 * clip.cbr, 0)}% busy`), ", "],
      `${percent(clip.tracked_share[trust])} tracked in the whole run`,
    ];
    const [cause, lost] = shares.find(([state]) => state !== "tracked") ?? [];
    return {
      score: [percent(clip.shares[trust].tracked ?? 0), `of neighbours tracked, with ${trustWords(this.panel)}`],
      facts: facts.filter(Boolean).flat(),
      why: lost >= NOTABLE_SHARE ? [strong("Why: "), explanationOf(cause, clip)] : [],
      parts: shares.map(([state, share]) => [share, colourOf(state), `${percent(share)} ${wordsOf(state, clip)}`]),
    };
  }

  moment(car, time) {
    const { clip, recording } = this;
    const neighbours = recording.neighbours(car, time, this.panel.trust);
    const looks = new Map([[car, OWN_CAR]]);
    const counts = new Map();
    for (const [station, state] of neighbours ?? []) {
      const linked = state === "tracked";
      looks.set(station, { state, colour: colourOf(state), words: wordsOf(state, clip), linked, isBad: !linked });
      if (!linked) counts.set(state, (counts.get(state) ?? 0) + 1);
    }
    const stale = [...counts].sort(([, one], [, other]) => other - one);
    const tracked = neighbours?.size - stale.reduce((sum, [, count]) => sum + count, 0);
    const says = neighbours ? `tracks ${tracked} of ${neighbours.size} within ${clip.range} m` : "is outside the recorded stretch now";
    return {
      map: { hub: car, range: clip.range, looks, labels: new Map([[car, recording.title(car)]]), clickable: this.receivers(time) },
      now: [strong(`${recording.title(car)} ${says}`), ...stale.map(([state, n]) => keyEntry(colourOf(state), `${n} ${wordsOf(state, clip)}`))],
    };
  }
}

class Warning {
  kind = "Braking warning";
  note = `The tables are in milliseconds after the braking. ${GATE_NOTE}`;
  step = 0.001;
  opening = DEADLINE_S;

  constructor(panel, index) {
    Object.assign(this, { panel, recording: panel.recording, count: panel.clip.warnings[index] });
    this.event = this.recording.warnings[index];
    this.origin = this.event.began;
    this.title = `${this.recording.title(this.event.sender)} at ${decimal(this.origin)} s`;
    this.warned = new Map(this.event.warned);
    const ends = this.event.journeys.map((each) => (each.message === null ? 0 : (each.arrived ?? Infinity) - this.origin));
    this.span = [0, Math.min(Math.max(0.4, ...ends.map((end) => Math.ceil(10 * end + 0.3) / 10)), 1.5)];
    this.speed = 0.1;
  }

  // How well it went, so that the player can begin with the event in which two panels differ most.
  get merit() {
    return this.count.warned[this.panel.trust] / this.count.receivers;
  }

  clock(offset) {
    return `${decimal(1000 * offset, 0)} ms after`;
  }

  receivers() {
    return [...this.warned.keys()];
  }

  metres(station) {
    const [one, other] = [station, this.event.sender].map((each) => this.recording.place(each, this.origin));
    return one && other ? distance(one, other) : Infinity;
  }

  // The nearest that was not warned, or else the nearest.
  firstCar() {
    const isWarned = (station) => this.warned.get(station)[this.panel.trust] !== null;
    return least(this.receivers(), (station) => this.metres(station) + 1e6 * isWarned(station));
  }

  camera() {
    const [x, y] = this.recording.centre;
    return [this.recording.place(this.event.sender, this.origin) ?? { x, y }, 1.2 * this.panel.clip.range];
  }

  summary() {
    const { receivers, warned } = this.count;
    const inTime = warned[this.panel.trust];
    const size = sizeWords(this.event.journeys);
    return {
      score: [`${inTime} of ${receivers}`, `warned within 300 ms, with ${trustWords(this.panel)}`],
      facts: [`${this.recording.title(this.event.sender)} brakes hard, and tries to send three warnings`, ...(size ? [" of ", strong(size)] : [])],
      parts: [
        [inTime / receivers, "var(--tracked)", `${inTime} warned in time`],
        [1 - inTime / receivers, "var(--late)", `${receivers - inTime} late or never`],
      ],
    };
  }

  moment(car, time, span) {
    const { recording, event, origin } = this;
    const { clip, trust } = this.panel;
    const looks = new Map([[event.sender, OWN_CAR]]);
    const isLate = time >= origin + DEADLINE_S - 1e-9;
    const stamp = (when) => decimal(1000 * (when - origin));
    for (const [station, times] of this.warned) {
      const warned = { state: "warned", colour: "var(--tracked)", words: `warned after ${stamp(times[trust])}\u00a0ms`, linked: true };
      const missed = { state: "missed", colour: "var(--late)", words: "not warned in time", isBad: true };
      const unaware = { state: "unaware", colour: "#868e96", words: "not warned yet" };
      looks.set(station, times[trust] !== null && times[trust] <= time ? warned : isLate ? missed : unaware);
    }
    const away = Number.isFinite(this.metres(car)) ? `, ${decimal(this.metres(car), 0)} m away,` : "";
    const labels = new Map([[event.sender, `${recording.title(event.sender)} brakes`], [car, recording.title(car)]]);
    const every = span[1] > 0.6 ? 0.3 : 0.1;
    return {
      map: { hub: event.sender, range: clip.range, looks, labels },
      now: [strong(`${recording.title(car)}${away} is ${looks.get(car).words}`)],
      timeline: {
        journeys: event.journeys,
        rows: event.journeys,
        receiver: car,
        marks: [[origin + DEADLINE_S, "deadline"]],
        ticks: Array.from({ length: 1 + span[1] / every + 1e-6 }, (_, n) => origin + n * every),
        tickWords: (when) => `${decimal(1000 * (when - origin), 0)} ms`,
        stamps: (journey) => [stamp(journey.made), stamp],
      },
    };
  }
}

class Conflict extends Neighbours {
  static KIND = "Junction conflict";
  kind = Conflict.KIND;
  note = `The tables list the other car's latest messages: when each was made, before the conflict, and its later stages in milliseconds after that. ${GATE_NOTE}`;
  step = 0.01;

  constructor(panel, index) {
    super(panel);
    Object.assign(this, { event: panel.recording.conflicts[index], result: panel.clip.conflicts[index] });
    const { due, found, needed_lead, receiver, sender } = this.event;
    this.origin = due;
    this.span = [Math.floor(100 * (found - due)) / 100, 0];
    this.opening = Math.max(-Math.round(100 * needed_lead) / 100, this.span[0]);
    this.title = `${this.recording.title(receiver)} meets ${this.recording.title(sender)}`;
  }

  get merit() {
    return Math.min(this.result.lead[this.panel.trust] / this.result.needed_lead, 1);
  }

  clock(offset) {
    return `${decimal(Math.abs(offset), 2)} s before`;
  }

  receivers() {
    return [this.event.receiver];
  }

  firstCar() {
    return this.event.receiver;
  }

  camera() {
    const { receiver, sender, found, due } = this.event;
    const places = [receiver, sender].flatMap((each) => [found, due].map((when) => this.recording.place(each, when))).filter(Boolean);
    const [x, y] = ["x", "y"].map((axis) => (Math.min(...places.map((at) => at[axis])) + Math.max(...places.map((at) => at[axis]))) / 2);
    return [{ x, y }, 30 + Math.max(...places.map((at) => distance(at, { x, y })))];
  }

  summary() {
    const { recording, result } = this;
    const lead = result.lead[this.panel.trust];
    const [receiver, sender] = [this.event.receiver, this.event.sender].map((each) => recording.title(each));
    const seconds = (value) => strong(`${decimal(value, 2)}\u00a0s`);
    const had = lead ? [" to stop, and had ", seconds(lead), " from first trusting it."] : [" to stop, and never trusted it in that time."];
    return {
      score: [result.warned[this.panel.trust] ? "In time" : "Too late", `to stop, with ${trustWords(this.panel)}`],
      facts: [`${receiver} is on a collision course with ${sender}. It needs `, seconds(result.needed_lead), ...had],
      parts: [],
    };
  }

  moment(car, time, span) {
    const { recording, event, origin } = this;
    const { map } = super.moment(car, time);
    map.labels.set(event.sender, recording.title(event.sender));
    const look = map.looks.get(event.sender);
    const state = !look ? "is out of range or not recorded" : look.linked ? "is tracked" : `is stale: ${look.words}`;
    const made = event.journeys.filter((each) => each.made <= time).length;
    const first = Math.max(made - LANES, 0);
    const stopBy = origin - event.needed_lead;
    return {
      map,
      now: [keyEntry(look?.colour ?? "var(--idle)", strong(`${recording.title(event.sender)} ${state}`))],
      timeline: {
        journeys: event.journeys,
        rows: event.journeys.slice(first, first + LANES),
        receiver: car,
        marks: [...(stopBy >= origin + span[0] ? [[stopBy, "must know by now"]] : []), [origin, "conflict"]],
        ticks: Array.from({ length: 1 - span[0] }, (_, n) => origin - n),
        tickWords: (when) => `${decimal(origin - when, 0)} s`,
        stamps: ({ made }) => [`${decimal(origin - made, 2)} s`, (when) => `+${decimal(1000 * (when - made))}`],
      },
    };
  }
}
