// The controls. All panels move in step; one that has finished waits for the others.
// Each kind of drawing gives its `legend`, and `make`s a view for each run. A view has `length` steps, and its
// `show(step, done)` returns the counters and a caption.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const kinds = { terrain: terrainViews, network: networkViews, board: boardViews, text: textViews, tree: treeViews };
const views = await kinds[data.kind](data.drawing, data.runs, jump);
const playsASolution = data.kind === "board" || data.kind === "text";
const SPEEDS = [1, 2, 5, 10, 30, 100, 300, 1000, 3000, 10000, 30000, 100000];

function addLegend() {
  for (const [name, text, shape = ""] of views.legend) {
    const item = add(byId("legend"), "li");
    add(item, "i", { class: shape }).style.setProperty("--mark", name.startsWith("#") ? name : `var(--${name})`);
    item.append(text);
  }
  if (views.note) add(byId("legend"), "li", {}, views.note);
}

function addSummary() {
  const heads = add(byId("summary"), "tr"), work = (run) => run.totals.expanded;
  for (const heading of ["search", "guarantee", "cost", "expanded"]) add(heads, "th", {}, heading);
  const most = Math.max(1, ...data.runs.map(work)), least = Math.min(...data.runs.filter((run) => run.solved).map(work));
  for (const run of data.runs) {
    const row = add(byId("summary"), "tr");
    const [, , cost] = [run.title, run.solved ? run.promise : "-", run.cost].map((text) => add(row, "td", {}, text));
    if (run.isCheapest && !data.runs.every((other) => other.isCheapest)) add(cost, "strong", {}, "cheapest");
    const expanded = add(row, "td", { class: "work" }, figure(work(run)));
    if (run.solved && work(run) === least) add(expanded, "strong", {}, "least work");
    add(expanded, "div", { class: "bar" }).style.width = `${(100 * work(run)) / most}%`;
  }
}

async function addPanel(run) {
  const section = add(byId("panels"), "section");
  add(section, "h2", { title: run.title }, run.title);
  const view = await views.make(add(section, "div", { class: "stage" }), run);
  const caption = add(section, "p", { class: "outcome move" }), outcome = add(section, "p", { class: "outcome result" });
  const list = add(section, "dl"), counters = {};
  for (const name of Object.keys(run.totals)) {
    const pair = add(list, "div");
    add(pair, "dt", {}, name);
    counters[name] = add(pair, "dd", { class: name });
  }
  const note = `Only the first ${figure(view.length)} ${playsASolution ? "moves" : "expansions"} were recorded.`;
  if (run.cut) add(section, "p", { class: "note cut" }, note);
  if (view.hasShortCaptions) section.firstChild.after(caption);
  if (view.last) section.append(view.last);
  return { run, view, counters, caption, outcome };
}

addLegend();
if (data.runs.length > 1) addSummary();
byId("panels").className = `${data.kind} ${data.runs.length > 1 ? "several" : ""}`;
const panels = [];
for (const run of data.runs) panels.push(await addPanel(run));
const cameras = new Set(panels.map((panel) => panel.view.camera).filter(Boolean));

// A search has one more step than its expansions: the one that shows the solution.
const extra = playsASolution ? 0 : 1;
const total = Math.max(...panels.map((panel) => panel.view.length)) + extra;
let position = 0, playing = false, last = 0;

function go(to) {
  position = Math.max(0, Math.min(total, to));
  const step = Math.floor(position);
  for (const { run, view, counters, caption, outcome } of panels) {
    const done = step >= view.length + extra, live = view.show(step, done);
    const goesOn = run.cut && !playsASolution; // then the picture never comes to the search's totals
    for (const [name, cell] of Object.entries(counters)) {
      const [now, inAll] = [live.counters[name], run.totals[name]].map(figure);
      cell.textContent = goesOn ? `${now} of ${inAll}` : done ? inAll : now;
    }
    caption.textContent = live.caption;
    caption.classList.toggle("hidden", !live.caption);
    outcome.textContent = (goesOn ? "In the end, " : "") + (run.promise ? `${run.outcome}: ${run.promise}` : run.outcome);
    outcome.classList.toggle("hidden", !done && !playsASolution);
  }
  byId("scrubber").value = step;
  byId("position").textContent = `${figure(step)} of ${figure(total)}`;
  if (position === total) play(false);
}

function play(on) {
  const starting = on && !playing;
  playing = on;
  byId("play").textContent = on ? "Pause" : "Play";
  if (!starting) return;
  if (position === total) go(0);
  last = performance.now();
  requestAnimationFrame(tick);
}

function tick(now) {
  if (!playing) return;
  const rate = Number(byId("speed").value);
  document.body.style.setProperty("--slide", `${Math.min(0.25, 0.8 / rate)}s`);
  const to = position + (Math.min(Math.max(now - last, 0), 200) / 1000) * rate;
  last = now;
  if (Math.floor(to) > Math.floor(position) || to >= total) go(to);
  else position = to;
  requestAnimationFrame(tick);
}

function jump(to) {
  play(false);
  go(to);
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
}

const onEachCamera = (move) => () => cameras.forEach(move);
const actions = {
  first: () => jump(0),
  back: () => jump(Math.floor(position) - 1),
  play: () => play(!playing),
  step: () => jump(Math.floor(position) + 1),
  last: () => jump(total),
  closer: onEachCamera((camera) => camera.zoom(1.5)),
  further: onEachCamera((camera) => camera.zoom(1 / 1.5)),
  home: onEachCamera((camera) => camera.goHome()),
  whole: onEachCamera((camera) => camera.fit(camera.whole)),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
const panBy = (across, down) => onEachCamera((camera) => camera.pan(across, down));
const keys = {
  home: actions.first, arrowleft: actions.back, " ": actions.play, arrowright: actions.step, end: actions.last,
  "-": () => changeSpeed(-1), "+": () => changeSpeed(1), "=": () => changeSpeed(1),
  z: actions.closer, x: actions.further, c: actions.home, f: actions.whole,
  w: panBy(0, 60), a: panBy(60, 0), s: panBy(0, -60), d: panBy(-60, 0),
};
const { pointBeside } = panels[0].view; // maps have it, and their panels share what is pointed at
const pointBy = (across, down) => pointBeside && (() => pointBeside(across, down));
const shiftedKeys = { arrowleft: pointBy(-1, 0), arrowright: pointBy(1, 0), arrowup: pointBy(0, -1), arrowdown: pointBy(0, 1) };
document.onkeydown = (event) => {
  const key = event.key.toLowerCase(), belongsToTheControl = key === " " && event.target.matches("button, select");
  const action = (event.shiftKey && shiftedKeys[key]) || keys[key];
  if (!action || belongsToTheControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
if (pointBeside) byId("hint").append(" Shift and the arrows point at a place.");

// At first, a search takes about twelve seconds, and a solution up to forty.
for (const speed of SPEEDS.filter((each) => each <= Math.max(30, total))) add(byId("speed"), "option", { value: speed }, `${figure(speed)}/s`);
const usual = Math.max(2, total / (playsASolution ? 40 : 18));
byId("speed").value = SPEEDS.find((speed) => speed >= usual) ?? SPEEDS.at(-1);
byId("tools").classList.toggle("hidden", !views.tools);
for (const [id, text] of Object.entries(views.tools ?? {})) byId(id).textContent = text;
byId("scrubber").max = total;
byId("scrubber").oninput = (event) => jump(Number(event.target.value));
matchMedia("(prefers-color-scheme: dark)").onchange = () => go(position);
go(0);
// By the second frame, the panels have their sizes and have been painted.
requestAnimationFrame(() => requestAnimationFrame(() => (document.body.dataset.ready = "yes")));
