// One view for each kind of drawing. A view has `length` steps, and `show(step, done)` returns its counters.
function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const element = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const channels = (name) => [1, 3, 5].map((at) => parseInt(colour(name).slice(at, at + 2), 16));
const mix = (a, b, share) => a.map((value, k) => value + (b[k] - value) * share);

// Seeks, and says which places to paint again: null for all of them, as when the colours have changed.
function changesOf(playback) {
  let theme;
  return (step) => {
    playback.seek(step);
    const changed = playback.takeChanges(), newTheme = theme !== colour("ground");
    theme = colour("ground");
    return { changed: newTheme ? null : changed, newTheme };
  };
}

function overlay(context, point, run, start, goals, done, size) {
  context.lineJoin = context.lineCap = "round";
  if (done && run.path.length) {
    context.beginPath();
    for (const place of run.path) context.lineTo(...point(place));
    context.strokeStyle = colour("path");
    context.lineWidth = size * 0.7;
    context.stroke();
  }
  context.lineWidth = size / 3;
  context.strokeStyle = colour("page");
  for (const place of [start, ...goals]) {
    const [x, y] = point(place);
    context.beginPath();
    if (place === start) context.arc(x, y, size * 1.2, 0, 7);
    else context.rect(x - size, y - size, 2 * size, 2 * size);
    context.fillStyle = colour(place === start ? "start" : "goal");
    context.fill();
    context.stroke();
  }
}

async function terrainView(panel, drawing, run) {
  const { width, height } = drawing, shades = await unpack(drawing.shades, Uint8Array);
  const playback = new Playback(await unpack(run.steps, Int32Array), width * height);
  const longest = Math.max(width, height), scale = longest > 2000 ? 2000 / longest : Math.ceil(1000 / longest);
  const context = add(panel, "canvas", { width: width * scale, height: height * scale }).getContext("2d");
  const cells = new OffscreenCanvas(width, height).getContext("2d"), image = cells.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer), palette = new Uint32Array(3 * 256);
  const point = (place) => [((place % width) + 0.5) * scale, (Math.floor(place / width) + 0.5) * scale];
  const advance = changesOf(playback);
  return {
    length: playback.length,
    show(step, done) {
      const { changed, newTheme } = advance(step);
      if (newTheme) {
        const [ground, open, closed, rough, wall] = ["ground", "open", "closed", "rough", "wall"].map(channels);
        [ground, open, closed].forEach((base, status) => {
          for (let shade = 0; shade < 256; shade++) {
            const rgb = shade === 255 ? wall : mix(base, rough, (shade / 254) * (status ? 0.5 : 1));
            new Uint8Array(palette.buffer).set([...rgb, 255], 4 * (256 * status + shade));
          }
        });
      }
      for (const place of changed ?? pixels.keys()) pixels[place] = palette[256 * playback.status[place] + shades[place]];
      cells.putImageData(image, 0, 0);
      context.imageSmoothingEnabled = scale < 1;
      context.drawImage(cells.canvas, 0, 0, width * scale, height * scale);
      overlay(context, point, run, run.start, drawing.goals, done, Math.max(scale * 0.25, 13));
      return playback.counters;
    },
  };
}

async function networkView(panel, drawing, run) {
  const [points, edges] = await Promise.all([unpack(drawing.points, Int32Array), unpack(drawing.edges, Int32Array)]);
  const count = points.length / 2, playback = new Playback(await unpack(run.steps, Int32Array), count);
  const margin = drawing.labels.length ? 110 : 24, side = 1200, radius = Math.min(16, Math.max(1, 150 / Math.sqrt(count)));
  const size = { width: side + 2 * margin, height: Math.ceil(side * drawing.height) + 2 * margin };
  const context = add(panel, "canvas", size).getContext("2d");
  const [roads, dots] = [0, 1].map(() => new OffscreenCanvas(size.width, size.height).getContext("2d"));
  const point = (place) => [0, 1].map((axis) => margin + (points[2 * place + axis] * side) / 20000);
  const advance = changesOf(playback);
  return {
    length: playback.length,
    show(step, done) {
      const { changed, newTheme } = advance(step);
      if (newTheme) {
        roads.fillStyle = colour("ground");
        roads.fillRect(0, 0, size.width, size.height);
        roads.strokeStyle = colour("line");
        roads.lineWidth = Math.max(1, radius / 3);
        for (let at = 0; at < edges.length; at += 2) {
          roads.beginPath();
          roads.moveTo(...point(edges[at]));
          roads.lineTo(...point(edges[at] + edges[at + 1]));
          roads.stroke();
        }
      }
      if (!changed) dots.clearRect(0, 0, size.width, size.height);
      const fills = ["line", "open", "closed"].map(colour);
      for (const place of changed ?? playback.status.keys()) {
        if (playback.status[place] === UNSEEN && count > 2000) continue;
        const [x, y] = point(place);
        dots.fillStyle = fills[playback.status[place]];
        dots.beginPath();
        if (radius < 2) dots.rect(Math.round(x) - 1, Math.round(y) - 1, 3, 3);
        else dots.arc(x, y, radius, 0, 7);
        dots.fill();
      }
      context.drawImage(roads.canvas, 0, 0);
      context.drawImage(dots.canvas, 0, 0);
      overlay(context, point, run, run.start, drawing.goals, done, 12);
      Object.assign(context, { font: "26px system-ui, sans-serif", textAlign: "center", fillStyle: colour("text") });
      for (const [place, label, side] of drawing.labels) context.fillText(label, point(place)[0], point(place)[1] + 9 + 33 * side, 2 * margin);
      return playback.counters;
    },
  };
}

async function boardView(panel, drawing, run) {
  const { width, height } = drawing;
  const svg = add(panel, "svg", { class: "board", viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "xMinYMin" });
  svg.style.maxWidth = `${110 * width}px`;
  add(svg, "rect", { class: "floor", width, height, rx: 0.1 });
  for (const [x, y] of drawing.walls) add(svg, "rect", { class: "wall", x, y, width: 1, height: 1 });
  for (const [x, y] of drawing.targets) add(svg, "rect", { class: "target", x: x + 0.2, y: y + 0.2, width: 0.6, height: 0.6, rx: 0.1 });
  const groups = run.pieces.map(([, , wide, tall, label, role]) => {
    const group = add(svg, "g"), gap = role === "player" ? 0.15 : 0.05;
    add(group, "rect", { x: gap, y: gap, width: wide - 2 * gap, height: tall - 2 * gap, rx: role === "player" ? 0.5 : 0.12 });
    add(group, "text", { x: wide / 2, y: tall / 2 }, label);
    return group;
  });
  const caption = add(panel, "p", { class: "outcome move" });
  return {
    length: run.moves.length,
    show(step) {
      const pieces = [...run.pieces];
      step = Math.min(step, run.moves.length);
      for (const [k, piece] of run.moves.slice(0, step).flat()) pieces[k] = piece;
      pieces.forEach(([x, y, , , , role], k) => {
        groups[k].setAttribute("class", `piece ${role}`);
        groups[k].style.transform = `translate(${x}px, ${y}px)`;
      });
      caption.textContent = step ? `Move ${step}: ${run.captions[step]?.[0] ?? ""}` : "Start";
      return run.totals;
    },
  };
}

async function treeView(panel, _, run) {
  const playback = new Playback(await unpack(run.steps, Int32Array), run.nodes.length);
  const longest = Math.max(12, ...run.nodes.flatMap(([label, , , history]) => [Math.min(label.length, 28) * 1.15, ...history.map((entry) => entry[1].length)]));
  const wide = longest * 7 + 12, tall = 44, across = wide + 12, down = 84;
  const centre = (node) => [10 + run.nodes[node][1] * across, 36 + run.nodes[node][2] * down];
  const extent = (axis) => Math.max(0, ...run.nodes.map((_, node) => centre(node)[axis]));
  const scroll = add(panel, "div", { class: "scroll" });
  const [width, height] = [extent(0) + across / 2 + 10, extent(1) + 50], zoom = width > 1000 ? 0.72 : 1;
  const svg = add(scroll, "svg", { width: width * zoom, height: height * zoom, viewBox: `0 0 ${width} ${height}` });
  const edges = run.edges.map(([from, to]) => {
    const [[x, y], [toX, toY]] = [from, to].map(centre), bow = y === toY ? 70 : 0;
    return add(svg, "path", { d: `M${x},${y} Q${(x + toX) / 2},${(y + toY) / 2 + bow} ${toX},${toY}` });
  });
  const nodes = run.nodes.map(([label], node) => {
    const group = add(svg, "g", { transform: `translate(${centre(node)})` });
    add(group, "title", {}, label);
    add(group, "rect", { x: -wide / 2, y: -tall / 2, width: wide, height: tall, rx: 8 });
    add(group, "text", { y: -9 }, label.length > 28 ? `${label.slice(0, 27)}\u2026` : label);
    add(group, "text", { y: 10 });
    return group;
  });
  const solution = add(panel, "ol", { class: "solution" });
  for (const [move, state] of run.captions) add(add(solution, "li", {}, move), "pre", {}, state);
  return {
    length: playback.length,
    show(step, done) {
      playback.seek(step);
      const known = run.nodes.map(([, , , history]) => history.findLast(([since]) => since <= step));
      const onPath = (node) => (done ? run.path.indexOf(node) : -1);
      nodes.forEach((group, node) => {
        const marks = [["", "open", "closed"][playback.status[node]], known[node] ? "" : "hidden"];
        marks.push(onPath(node) >= 0 ? "path" : node === playback.current && !done ? "current" : "");
        group.setAttribute("class", `node ${marks.join(" ")}`);
        group.lastChild.textContent = known[node]?.[1] ?? "";
      });
      run.edges.forEach(([from, to], k) => {
        const parent = known[to]?.[2] === from, taken = onPath(from) >= 0 && onPath(to) === onPath(from) + 1;
        // In a big graph, only the state being expanded shows its other edges.
        const seen = known[to] && (edges.length > 40 ? from === playback.current && !done : playback.status[from] === CLOSED);
        edges[k].setAttribute("class", `edge ${taken ? "path" : parent ? "parent" : seen ? "" : "hidden"}`);
      });
      solution.classList.toggle("hidden", !done);
      if (nodes.length) {
        const [x, y] = centre(Math.max(done ? 0 : playback.current, 0));
        scroll.scrollTo(x * zoom - scroll.clientWidth / 2, y * zoom - scroll.clientHeight / 2);
      }
      return playback.counters;
    },
  };
}
