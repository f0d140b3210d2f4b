// The panels, and the controls that they share.
const root = document.querySelector(".replay");
const part = (selector) => root.querySelector(selector);
const [sceneChoice, carChoice, trustChoice, storyChoice] = ["scene", "car", "trust", "story"].map((name) => part(`[name=${name}]`));
const [playButton, slider] = [part(".replay-player button"), part(".replay-player input")];
const LEAST_NAMED_SHARE = 0.005;
let panels = [];
let loads = 0;
let playing = null;

class Panel {
  constructor(clip, recording, map) {
    Object.assign(this, { clip, recording });
    this.root = part("template").content.firstElementChild.cloneNode(true);
    this.root.style.setProperty("--scheme", clip.colour);
    this.root.dataset.run = clip.run;
    this.map = new MapView(this.part(".replay-map"), map);
    this.stories = [
      new Neighbours(this),
      ...clip.warnings.map((_, index) => new Warning(this, index)),
      ...clip.conflicts.map((_, index) => new Conflict(this, index)),
    ];
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  get trust() {
    return Number(trustChoice.value === "judged" ? this.clip.quantum_safe : trustChoice.value);
  }

  get time() {
    return this.story.origin + slider.valueAsNumber;
  }

  // The same event or, in a run that was recorded at another time, one of its kind.
  counterpart(story) {
    const alike = (stories) => stories.filter((each) => each.kind === story.kind);
    const own = alike(this.stories);
    return own.find((each) => each.title === story.title) ?? own[alike(story.panel.stories).indexOf(story)] ?? own[0];
  }

  // The car of that name or, if this run did not record it, the one nearest to where it was.
  watch(name, place) {
    const { recording, story, time } = this;
    const away = (station) => distance(recording.place(station, time) ?? { x: 1e9, y: 0 }, place ?? { x: 0, y: 0 });
    this.car = least(story.receivers(time), (station) => (recording.name(station) === name ? -1 : away(station)));
    this.camera = story.camera(this.car, time);
  }

  summarise() {
    const { score, facts, parts, why = [] } = this.story.summary();
    [this.part(".replay-score b").textContent, this.part(".replay-score span").textContent] = score;
    this.part(".replay-facts").replaceChildren(...facts);
    this.part(".replay-why").replaceChildren(...why);
    const piece = ([share, colour, title]) => element("span", { title, style: `flex: ${1000 * share}; background: ${colour}` });
    const notable = parts.filter(([share], index) => share >= LEAST_NAMED_SHARE || !index);
    this.part(".replay-bar").replaceChildren(...parts.filter(([share]) => share).map(piece));
    this.part(".replay-bar").style.height = parts.length ? "" : 0;
    this.part(".replay-shares").replaceChildren(...notable.map(([, colour, words]) => keyEntry(colour, words)));
  }

  draw() {
    const { clip, story, time, trust } = this;
    if (this.car === undefined) return;
    const span = [Number(slider.min), Number(slider.max)];
    const { map, now, timeline } = story.moment(this.car, time, span);
    this.map.aim(...this.camera);
    this.map.draw(this.recording, time, map);
    this.part(".replay-now").replaceChildren(...now);
    const shown = this.part(".replay-timeline");
    shown.hidden = !timeline;
    if (timeline) drawTimeline(shown, { ...timeline, clip, trust, time, span: span.map((each) => story.origin + each) });
  }
}

function draw() {
  if (!panels.length || !root.clientWidth) return;
  part("output").textContent = panels[0].story.clock(slider.valueAsNumber);
  panels.forEach((panel) => panel.draw());
}

function watch(panel, car) {
  if (car === undefined) return;
  const [name, place] = [panel.recording.name(car), panel.recording.place(car, panel.time)];
  panels.forEach((each) => each.watch(name, place));
  const { recording, story, time } = panels[0];
  const options = story.receivers(time).map((station) => new Option(recording.title(station), station));
  carChoice.replaceChildren(...options.sort((one, other) => one.text.localeCompare(other.text, "en", { numeric: true })));
  carChoice.value = panels[0].car;
  draw();
}

function follow(story) {
  pause();
  panels.forEach((panel) => (panel.story = panel.counterpart(story)));
  const spans = panels.map((panel) => panel.story.span);
  const [min, max] = [Math.min(...spans.map(([from]) => from)), Math.max(...spans.map(([, to]) => to))];
  Object.assign(slider, { min: min.toFixed(3), max: max.toFixed(3), step: story.step, value: story.opening });
  for (const button of root.querySelectorAll(".replay-stories button")) button.ariaPressed = button.textContent === story.kind;
  const alike = panels[0].stories.filter((each) => each.kind === story.kind);
  storyChoice.replaceChildren(...alike.map((each) => new Option(each.title, each.title, false, each === story)));
  storyChoice.onchange = () => follow(alike[storyChoice.selectedIndex]);
  storyChoice.hidden = !story.title;
  part(".replay-note").textContent = story.note;
  panels.forEach((panel) => panel.summarise());
  watch(panels.at(-1), panels.at(-1).story.firstCar());
}

// Of one kind, the event that went worst in the last panel against the first.
function mostTelling(kind) {
  const gain = (story) => panels.at(-1).counterpart(story).merit - (panels.length > 1 ? story.merit : 0);
  return least(panels[0].stories.filter((story) => story.kind === kind), gain);
}

function whatWasRecorded(scene) {
  const clips = panels.map((panel) => panel.clip);
  const [first, last] = [clips[0], clips.at(-1)];
  const times = (clip) => `from ${decimal(clip.begins)} to ${decimal(clip.ends)} s`;
  const { receivers, receivers_left_out: more } = first;
  const shownEvents = panels[0].stories.length > 1;
  return [
    `Seed ${scene.seed}, ${times(first)}, ten frames a second, played slowly.`,
    clips.length > 1 && (first.begins === last.begins ? "Both panels have the same traffic." : `The second panel is ${times(last)}.`),
    more
      ? `The shares cover the neighbours of the ${receivers} cars nearest to the middle. Another ${more} cars were past the size limit, and the road is drawn only as far as those neighbours.`
      : "The shares cover the neighbours of every car that the measures count.",
    shownEvents && clips.length > 1 && "Each kind of event opens at the one that differs most.",
    "A click takes the nearest car that was recorded.",
    panels[0].map.strip && "The lanes are spread out.",
    clips.some((clip) => clip.modelled) && "Cryptography is modelled by its sizes and times.",
  ];
}

async function show(scene, clips) {
  const load = ++loads;
  root.ariaBusy = true;
  const [[map], ...recordings] = await Promise.all([unpack(scene.map), ...clips.map(Recording.of)]);
  if (load !== loads) return;
  const [before] = panels;
  panels = clips.map((clip, side) => new Panel(clip, recordings[side], map));
  panels.forEach((panel, side) => {
    const choice = panel.part("select");
    choice.append(...scene.clips.map((clip) => new Option(clip.name, clip.scheme, false, clip === panel.clip)));
    choice.disabled = scene.clips.length < 2;
    choice.onchange = () => show(scene, clips.with(side, scene.clips[choice.selectedIndex]));
    panel.map.svg.onclick = (event) => watch(panel, panel.map.nearest(event, panel.story.receivers(panel.time)));
  });
  part(".replay-panels").replaceChildren(...panels.map((panel) => panel.root));
  part(".replay-panels").classList.toggle("replay-abreast", !map.strip && panels.length > 1);
  const shared = panels[0].stories.filter((story) => panels.every((panel) => panel.counterpart(story)));
  const button = (kind) => element("button", { type: "button", onclick: () => follow(mostTelling(kind)) }, kind);
  part(".replay-stories span").replaceChildren(...[...new Set(shared.map((story) => story.kind))].map(button));
  part(".replay-stories").hidden = shared.length < 2;
  const apart = Math.abs(clips[0].begins - clips.at(-1).begins);
  part(".replay-later").hidden = !apart;
  part(".replay-later").textContent = `These runs were measured ${decimal(apart)} s apart, as one had a longer warm-up. The road is the same, but the cars have moved on.`;
  part(".replay-recorded").replaceChildren(strong("Recorded. "), whatWasRecorded(scene).filter(Boolean).join(" "));

  // Another scheme in the same traffic is shown at the same moment, and from the same car.
  const stayed = before?.car !== undefined && scene.clips.includes(before.clip) && shared.find((each) => each.title === before.story.title);
  const [offset, name] = [slider.value, stayed && before.recording.name(before.car)];
  // In a town most neighbours are behind buildings, so a conflict that went worse says more.
  const conflict = shared.find((story) => story instanceof Conflict) && mostTelling(Conflict.KIND);
  const isTelling = conflict && panels.at(-1).counterpart(conflict).merit < conflict.merit;
  follow(stayed || (isTelling ? conflict : shared[0]));
  if (stayed) {
    slider.value = offset;
    const { recording, story, time, car } = panels[0];
    watch(panels[0], story.receivers(time).find((each) => recording.name(each) === name) ?? car);
  }
  root.ariaBusy = false;
}

function pause() {
  cancelAnimationFrame(playing);
  [playing, playButton.textContent] = [null, "Play"];
}

function play() {
  if (slider.valueAsNumber >= Number(slider.max) - 1e-6) slider.value = slider.min;
  const [from, began] = [slider.valueAsNumber, performance.now()];
  const next = () => {
    const before = slider.value;
    const offset = from + (panels[0].story.speed * (performance.now() - began)) / 1000;
    slider.value = offset;
    if (slider.value !== before) draw();
    if (offset >= Number(slider.max)) pause();
    else playing = requestAnimationFrame(next);
  };
  playButton.textContent = "Pause";
  next();
}

sceneChoice.append(...page.scenes.map((scene) => new Option(scene.name)));
sceneChoice.parentElement.hidden = page.scenes.length < 2;
sceneChoice.onchange = () => {
  const scene = page.scenes[sceneChoice.selectedIndex];
  const same = (panel) => scene.clips.find((clip) => clip.scheme === panel.clip.scheme);
  show(scene, [...new Set([...panels.map(same).filter(Boolean), ...scene.clips])].slice(0, 2));
};
carChoice.onchange = () => watch(panels[0], Number(carChoice.value));
trustChoice.onchange = () => {
  panels.forEach((panel) => panel.summarise());
  draw();
};
playButton.onclick = () => (playing ? pause() : play());
slider.oninput = () => {
  pause();
  draw();
};
let drawnWidth = 0;
new ResizeObserver(() => {
  // Drawing changes the height, which must wait until this round of observations is over.
  if (root.clientWidth !== drawnWidth) requestAnimationFrame(draw);
  drawnWidth = root.clientWidth;
}).observe(root);

const opens = (scene) => page.opening.map((run) => scene.clips.find((clip) => clip.run === run));
sceneChoice.selectedIndex = page.scenes.findIndex((scene) => opens(scene).every(Boolean));
show(page.scenes[sceneChoice.selectedIndex], opens(page.scenes[sceneChoice.selectedIndex]));
