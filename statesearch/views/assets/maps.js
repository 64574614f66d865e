// What the views of a grid and of a network share: a canvas under a camera, the marks on it, and pointing.
const MANY_GOALS = 20;
const MAP_LEGEND = [
  ["open", "open: waiting"], ["closed", "closed: expanded"], ["current", "just expanded", "ring round"],
  ["path", "solution", "line"], ["start", "start", "round"], ["goal", "goal", "star"],
];

function traceStar(context, x, y, radius) {
  for (let corner = 0; corner <= 10; corner++) {
    const angle = (corner * Math.PI) / 5, reach = corner % 2 ? 0.45 * radius : radius;
    context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
}

// `map` gives each place's `point`, the `placeAt` a point of the screen, the `placeBeside` another in some direction,
// words to `describe` a place, and a mark's `radius`. Where there is no place, it gives -1.
// It has `paint(context, changed)` for what lies under the marks, and may have `label(context, done, pointed)`.
function mapView(stage, camera, playback, run, goals, map) {
  const frame = add(stage, "div", { class: "map" }), viewport = add(frame, "div", { class: "viewport" });
  const canvas = add(viewport, "canvas"), context = canvas.getContext("2d");
  const readout = add(frame, "p", { class: "readout", "aria-live": "polite" });
  const onScreen = (place) => camera.toScreen(map.point(place));
  playback.eachPlace((place) => include(camera.home, map.point(place)));
  for (const place of [...run.starts, ...run.path, ...goals]) include(camera.home, map.point(place));
  const pointedPlace = () => (camera.pointer ? map.placeAt(camera.pointer) : camera.chosen);
  let done = false, isDue = false;

  // A light edge keeps a line clear of whatever it crosses.
  function stroke(name, width) {
    for (const [style, extra] of [["#ffffff", 2], [colour(name), 0]]) {
      Object.assign(context, { strokeStyle: style, lineWidth: width + extra, lineJoin: "round", lineCap: "round" });
      context.stroke();
    }
  }

  function mark(place, name, radius) {
    const [x, y] = onScreen(place);
    context.beginPath();
    if (name === "goal") traceStar(context, x, y, radius);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    if (name === "start" || name === "goal") {
      Object.assign(context, { fillStyle: colour(name), strokeStyle: "#ffffff", lineWidth: 3, lineJoin: "round" });
      context.stroke();
      context.fill();
    } else {
      stroke(name, name === "current" ? 3 : 1.5);
    }
  }

  function paint() {
    isDue = false;
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    map.paint(context, playback.takeChanges());
    const radius = map.radius(), pointed = pointedPlace();
    if (done && run.path.length) {
      context.beginPath();
      for (const place of run.path) context.lineTo(...onScreen(place));
      stroke("path", Math.min(5, radius * 0.6));
    }
    for (const place of goals) mark(place, "goal", radius + (goals.length < MANY_GOALS ? 7 : 1));
    for (const place of run.starts) mark(place, "start", radius);
    if (!done && playback.current >= 0) mark(playback.current, "current", radius + 5);
    if (pointed >= 0) mark(pointed, "ink", radius + 2);
    map.label?.(context, done, pointed);
    readout.textContent = pointed < 0 ? "" : map.describe(pointed);
    viewport.dataset.view = JSON.stringify([camera.x, camera.y, camera.scale]);
  }

  function paintSoon() {
    if (!isDue) requestAnimationFrame(paint);
    isDue = true;
  }

  camera.attach(viewport, paintSoon);
  return {
    camera,
    length: playback.length,
    // For the keyboard. The first press points at the start.
    pointBeside(across, down) {
      const from = pointedPlace(), to = from < 0 ? run.starts[0] : map.placeBeside(from, across, down);
      if (to >= 0) camera.choose(to, map.point(to));
    },
    show(step, isDone) {
      done = isDone;
      playback.seek(step);
      paintSoon();
      const latest = done || playback.current < 0 ? "" : `Expanded ${map.describe(playback.current)}`;
      return { counters: playback.counters, caption: [playback.stage(), latest].filter(Boolean).join(". ") };
    },
  };
}
