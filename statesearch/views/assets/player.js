// The controls. All panels move in step; one that has finished waits for the others.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const makeView = { terrain: terrainView, network: networkView, board: boardView, tree: treeView }[data.kind];
const figure = (number) => number.toLocaleString("en-US");

function legend() {
  const search = { open: "open: waiting", closed: "closed: expanded", path: "solution" };
  if (data.kind === "tree") return search;
  if (data.kind !== "board") return { ...search, start: "start (round)", goal: "goal (square)" };
  const used = new Set(data.runs.flatMap((run) => [...run.pieces, ...run.moves.flat().map((move) => move[1])].map((piece) => piece[5])));
  const roles = { main: "must reach the dashed cells", player: "player", plain: "piece", placed: "piece in its place" };
  return Object.fromEntries(Object.entries(roles).filter(([role]) => used.has(role)));
}

for (const [name, text] of Object.entries(legend())) {
  const item = add(byId("legend"), "li");
  add(item, "i").style.background = `var(--${name})`;
  item.append(text);
}

byId("panels").className = data.kind;
const panels = [];
for (const run of data.runs) {
  const section = add(byId("panels"), "section");
  add(section, "h2", { title: run.title }, run.title);
  const view = await makeView(section, data.drawing, run), list = add(section, "dl"), counters = {};
  for (const name of Object.keys(run.totals)) {
    const pair = add(list, "div");
    add(pair, "dt", {}, name);
    counters[name] = add(pair, "dd", { class: name });
  }
  const outcome = add(section, "p", { class: "outcome result" });
  const note = `The recording was cut after ${figure(view.length)} steps. The last figures are for the whole search.`;
  if (run.cut) add(section, "p", { class: "cut" }, note);
  panels.push({ run, view, counters, outcome });
}

// A search has one more step than its expansions: the one that shows the solution.
const extra = data.kind === "board" ? 0 : 1;
const total = Math.max(...panels.map((panel) => panel.view.length)) + extra;
const stepsPerSecond = data.kind === "board" ? Math.max(2.5, total / 40) : Math.max(1.5, total / 12);
let position = 0, playing = false, last = 0;

function go(to) {
  position = Math.max(0, Math.min(total, to));
  const step = Math.floor(position);
  for (const { run, view, counters, outcome } of panels) {
    const done = step >= view.length + extra, live = view.show(step, done);
    for (const [name, cell] of Object.entries(counters)) cell.textContent = figure((done ? run.totals : live)[name]);
    outcome.textContent = done ? run.outcome : "";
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
  const rate = stepsPerSecond * byId("speed").value;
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

const actions = {
  first: () => jump(0),
  back: () => jump(Math.floor(position) - 1),
  play: () => play(!playing),
  step: () => jump(Math.floor(position) + 1),
  last: () => jump(total),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
const keys = {
  Home: actions.first, ArrowLeft: actions.back, " ": actions.play, ArrowRight: actions.step, End: actions.last,
  "-": () => changeSpeed(-1), "+": () => changeSpeed(1), "=": () => changeSpeed(1),
};
document.onkeydown = (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
};
byId("scrubber").max = total;
byId("scrubber").oninput = (event) => jump(Number(event.target.value));
matchMedia("(prefers-color-scheme: dark)").onchange = () => go(position);
go(0);
document.body.dataset.ready = "yes";
