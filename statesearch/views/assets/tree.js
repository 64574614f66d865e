// A search as a tree of states, with its open list beside it.
const LETTER = 7.9, LINE = 16, PADDING = 14, ROW_GAP = 58;

// It stays with the node that was last expanded; or, after Fit, it keeps the whole tree in view.
class TreeCamera extends Camera {
  follow(box) {
    this.target = box;
    if (this.isFitted) this.fit(this.whole);
    else if (this.keepInView) this.goHome();
    else this.look(); // at the user's own zoom
  }

  // In the middle, but with no more empty space around the tree than is needed.
  look() {
    const within = (axis, size) => {
      const [least, most] = [this.whole[axis] + size / 2 / this.scale, this.whole[axis + 2] - size / 2 / this.scale];
      return least > most ? (least + most) / 2 : Math.max(least, Math.min(most, (this.target[axis] + this.target[axis + 2]) / 2));
    };
    this.centre([within(0, this.width), within(1, this.height)]);
  }

  goHome() {
    this.keepInView = () => this.goHome();
    this.isFitted = false;
    this.scale = Math.min(this.scaleFor(this.target), Math.max(0.85, this.scaleFor(this.whole)));
    this.look();
  }

  fit(box) {
    super.fit(box);
    this.isFitted = true;
  }

  pan(across, down) {
    this.isFitted = false;
    super.pan(across, down);
  }
}

async function treeView(stage, run) {
  const { nodes, edges, meeting } = run.tree, playback = await Playback.of(run, nodes.length);
  const lengths = nodes.flatMap(({ label, history }) => [...label.map((line) => line.length), ...history.flatMap(({ text, edge }) => [text.length, 0.85 * edge.length])]);
  const wide = Math.max(8, ...lengths) * LETTER + PADDING;
  const tall = (Math.max(1, ...nodes.map(({ label }) => label.length)) + 1) * LINE + PADDING;
  const places = await unpack(run.tree.places, Float32Array), half = [wide / 2 + 16, tall / 2 + 16];
  const camera = new TreeCamera([0, 0, 1, 1], { closest: 3, closestFit: 1.1, margin: 0 });
  camera.target = camera.whole;
  const boxAround = (points) => points.reduce(include, emptyBox()).map((edge, k) => edge + (k < 2 ? -half[k] : half[k - 2]));
  let centres = [];

  const viewport = add(stage, "div", { class: "viewport" }), world = add(add(viewport, "svg"), "g");
  camera.attach(viewport, () => {
    world.setAttribute("transform", `translate(${camera.toScreen([0, 0])}) scale(${camera.scale})`);
    viewport.dataset.view = JSON.stringify([camera.x, camera.y, camera.scale]);
  });
  const downwards = (node) => (nodes[node].is_backward ? -1 : 1);
  const lines = edges.map(() => add(world, "path")), link = add(world, "g", { class: "hidden" });
  add(link, "path");
  add(link, "text", { class: "meets" }, "they meet");
  const boxes = nodes.map(({ label, title }, node) => {
    const group = add(world, "g"), longest = Math.max(...label.map((line) => line.length));
    add(group, "title", {}, title);
    add(group, "rect", { x: -wide / 2, y: -tall / 2, width: wide, height: tall, rx: 8 });
    label.forEach((line, k) => add(group, "text", { class: "label", y: (k - label.length / 2) * LINE }, line.padEnd(longest)));
    const values = add(group, "text", { class: "values", y: (label.length / 2) * LINE });
    return { group, values, move: add(group, "text", { class: "move", y: -downwards(node) * (tall / 2 + 11) }) };
  });
  const sides = meeting || nodes.some((node) => node.is_backward) ? ["Open, from the start", "Open, from the goal"] : [run.bounds.length ? "Waiting, next first" : "Open, next first"];
  const beside = add(stage, "div", { class: "beside" }), lists = sides.map((heading) => addList(beside, "open-list", heading));
  const solution = add(stage.parentNode, "ol", { class: "solution" });
  for (const [move, state] of run.captions) add(add(solution, "li", {}, move), "pre", {}, state);

  // A move leaves its state from below and enters from above; in a tree from the goals, the other way up.
  function curve(from, to) {
    const [[x, y], [toX, toY]] = [centres[from], centres[to]], way = downwards(from), edge = (way * tall) / 2;
    if (x === toX && Math.abs(toY - y) > 1.5 * (tall + ROW_GAP)) { // round the nodes between them
      return `M${x - wide / 2},${y} C${x - wide},${y} ${x - wide},${toY} ${x - wide / 2},${toY}`;
    }
    return `M${x},${y + edge} C${x},${y + edge + 18 * way} ${toX},${toY - edge - 50 * way} ${toX},${toY - edge}`;
  }

  // The two nodes stand one above the other, with nothing between them.
  function drawMeeting(done) {
    const [[x, y], [, toY]] = meeting.map((node) => centres[node]), [line, words] = link.children;
    setAttributes(line, { d: `M${x},${y} V${toY}`, class: "edge meeting" });
    setAttributes(words, { x, y: (y + toY) / 2 });
    link.setAttribute("class", done ? "" : "hidden");
  }

  function layOut(step, known) {
    centres = nodes.map((_, node) => {
      const at = 2 * (step * nodes.length + node);
      return [places[at] * (wide + 12), places[at + 1] * (tall + ROW_GAP)];
    });
    camera.whole = boxAround([centres[0] ?? [0, 0], ...centres.filter((_, node) => known[node])]);
  }

  function listOpen(known, status) {
    const waiting = [...nodes.keys()].filter((node) => status(node) === OPEN && known[node]);
    for (const list of lists) list.replaceChildren();
    for (const node of waiting.sort((a, b) => known[a].order - known[b].order)) {
      const text = nodes[node].label.join(" / ") + (known[node].f ? ` (f\u00a0${known[node].f})` : "");
      addChoice(lists[Number(nodes[node].is_backward)], text, () => camera.centre(centres[node]));
    }
  }

  return {
    camera,
    length: playback.length,
    last: solution,
    hasShortCaptions: true,
    show(step, done) {
      step = Math.min(step, playback.length + 1);
      playback.seek(step);
      const began = run.tree.restarts.findLast((each) => each <= step);
      const known = nodes.map(({ history }) => history.findLast(({ since }) => began <= since && since <= step));
      layOut(step, known);
      const onPath = (node) => (done && known[node] ? run.path.indexOf(node) : -1);
      const isGoal = (node) => done && !meeting && node === run.path.at(-1); // it has left the open list
      const status = (node) => (isGoal(node) ? CLOSED : playback.status[node]);
      boxes.forEach(({ group, values, move }, node) => {
        const marks = [["", "open", "closed"][status(node)], known[node] ? "" : "hidden"];
        marks.push(onPath(node) >= 0 ? "path" : node === playback.current && !done ? "current" : "");
        group.setAttribute("class", `node ${marks.join(" ")}`);
        group.setAttribute("transform", `translate(${centres[node]})`);
        values.textContent = known[node]?.text ?? "";
        move.textContent = known[node]?.edge ?? "";
      });
      edges.forEach(([from, to], k) => {
        const isTaken = onPath(from) >= 0 && onPath(to) >= 0 && onPath(to) === onPath(from) + downwards(from);
        // In a big graph, only the state being expanded shows its other edges.
        const isSeen = known[to] && known[from]?.parent !== to && (edges.length > 40 ? from === playback.current && !done : playback.status[from] === CLOSED);
        lines[k].setAttribute("d", curve(from, to));
        lines[k].setAttribute("class", `edge ${isTaken ? "path" : known[to]?.parent === from ? "parent" : isSeen ? "" : "hidden"}`);
      });
      if (meeting) drawMeeting(done && meeting.every((node) => known[node]));
      solution.classList.toggle("hidden", !done);
      listOpen(known, status);
      const ends = (meeting ?? run.path.slice(-1)).filter((node) => done && known[node]);
      const focus = (ends.length ? ends : [Math.max(playback.current, 0)]).map((node) => centres[node] ?? [0, 0]);
      camera.follow(boxAround(focus));
      return { counters: playback.counters, caption: playback.stage() };
    },
  };
}

function treeViews(_, runs) {
  const legend = [
    ["open", "open: waiting"], ["closed", "closed: expanded"], ["current", "just expanded", "ring"], ["path", "solution", "line"],
    ["faint", "the move that the search keeps", "line"], ["line", "another move", "dashes"],
  ];
  if (runs.some((run) => run.bounds.length)) legend.push(["panel", "dropped: over the bound, or met before"]);
  else if (runs.some((run) => run.tree.nodes.some((node) => node.history.some(({ f }) => f === "inf")))) legend.push(["panel", "a dead end"]);
  if (runs.some((run) => run.tree.meeting)) legend.push(["path", "one state in both trees", "dashes"]);
  return { legend, make: treeView, tools: { home: "Follow", whole: "Fit" }, note: "g is the cost so far, h the estimate of the rest, and f the priority." };
}
