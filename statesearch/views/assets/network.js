// A search that spreads over points and the lines between them.
const MANY_POINTS = 3000, MOST_LABELS_TRIED = 1500;

async function networkViews(drawing) {
  const [points, edges] = await Promise.all([unpack(drawing.points, Int32Array), unpack(drawing.edges, Int32Array)]);
  const labels = JSON.parse(new TextDecoder().decode(await unpack(drawing.labels, Uint8Array)));
  const count = points.length / 2, point = (place) => [points[2 * place], points[2 * place + 1]];
  const whole = emptyBox(), degrees = new Int32Array(count);
  for (let place = 0; place < count; place++) include(whole, point(place));
  for (let at = 0; at < edges.length; at += 2) for (const end of [edges[at], edges[at] + edges[at + 1]]) degrees[end] += 1;
  const spacing = 1e6 / Math.sqrt(count); // about that of neighbouring points
  const camera = new Camera(whole, { closest: 20000 / spacing, closestFit: 400 / spacing, margin: 56 });
  const name = (place) => labels[place] ?? `point ${place}`;
  const dotRadius = () => Math.max(1.2, Math.min(8, (camera.scale * spacing) / 12));
  const isInView = ([x, y]) => x > -20 && y > -20 && x < camera.width + 20 && y < camera.height + 20;

  // The roads and the places in view. A big network takes long, so this is done again only once the camera rests.
  let sharp = null, timer;
  function roadsInView() {
    const key = [camera.x, camera.y, camera.scale, camera.width, camera.height, colour("line")].join();
    if (sharp?.key !== key && sharp?.awaited !== key) {
      clearTimeout(timer);
      if (!sharp || count < MANY_POINTS) {
        sharp = drawRoads(key);
      } else {
        sharp.awaited = key;
        timer = setTimeout(() => {
          sharp = drawRoads(key);
          camera.changed();
        }, 120);
      }
    }
    return sharp;
  }

  function newLayer() {
    const size = [camera.width, camera.height].map((each) => Math.ceil(each * devicePixelRatio));
    const layer = new OffscreenCanvas(...size).getContext("2d");
    layer.scale(devicePixelRatio, devicePixelRatio);
    return layer;
  }

  function drawRoads(key) {
    const layer = newLayer(), radius = dotRadius(), places = [], onScreen = new Float32Array(2 * count);
    for (let place = 0; place < count; place++) {
      const there = camera.toScreen(point(place));
      onScreen.set(there, 2 * place);
      if (isInView(there)) places.push(place);
    }
    Object.assign(layer, { strokeStyle: colour("line"), lineWidth: Math.max(0.7, radius / 2.5) });
    for (let at = 0; at < edges.length; at += 2) {
      const a = 2 * edges[at], b = a + 2 * edges[at + 1];
      const isOutside = (axis, size) => Math.max(onScreen[a + axis], onScreen[b + axis]) < 0 || Math.min(onScreen[a + axis], onScreen[b + axis]) > size;
      if (isOutside(0, camera.width) || isOutside(1, camera.height)) continue;
      layer.beginPath();
      layer.moveTo(onScreen[a], onScreen[a + 1]);
      layer.lineTo(onScreen[b], onScreen[b + 1]);
      layer.stroke();
    }
    const corners = [[0, 0], [camera.width, camera.height]].map((corner) => camera.toWorld(corner));
    const junctions = places.length < MOST_LABELS_TRIED ? places.toSorted((a, b) => degrees[b] - degrees[a]) : [];
    return { key, layer, radius, places, onScreen, corners, junctions };
  }

  function drawDots(layer, view, playback, places) {
    const fills = ["faint", "open", "closed"].map(colour), { radius, onScreen } = view;
    for (const place of places) {
      const status = playback.status[place], x = onScreen[2 * place], y = onScreen[2 * place + 1];
      if (status === UNSEEN && view.places.length > MANY_POINTS) continue;
      layer.fillStyle = fills[status];
      layer.beginPath();
      if (radius < 2) layer.rect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
      else layer.arc(x, y, status === UNSEEN ? radius / 2 : radius, 0, 2 * Math.PI);
      layer.fill();
    }
  }

  // Points of the screen along a route, close enough together that no name fits between them.
  function pointsAlong(route) {
    const corners = route.map((place) => camera.toScreen(point(place)));
    return corners.slice(1).flatMap(([toX, toY], k) => {
      const [x, y] = corners[k], count = Math.min(500, Math.ceil(Math.hypot(toX - x, toY - y) / 6));
      return Array.from({ length: count }, (_, n) => [x + ((toX - x) * n) / count, y + ((toY - y) * n) / count]).filter(isInView);
    });
  }

  // Each name that has room clear of the route, in order of importance. The ends are always named. Returns the names drawn.
  function drawNames(context, ends, others, route) {
    const taken = [], named = new Set(), gap = Math.max(5, dotRadius()) + 14, onRoute = pointsAlong(route);
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: 4, lineJoin: "round" });
    Object.assign(context, { fillStyle: colour("text"), strokeStyle: colour("panel") });
    for (const place of new Set([...ends, ...others])) {
      const [x, y] = camera.toScreen(point(place)), isEnd = ends.includes(place);
      if (!isInView([x, y]) || labels[place] === undefined) continue;
      context.font = `${isEnd ? "700 13" : "12"}px system-ui, sans-serif`;
      const half = Math.min(context.measureText(name(place)).width, camera.width - 4) / 2;
      const inside = (across) => Math.max(half + 2, Math.min(camera.width - half - 2, across));
      const isFree = ([across, down]) =>
        Math.abs(across - inside(across)) < 1 &&
        taken.every(([u, v, reach]) => Math.abs(u - across) > half + reach + 14 || Math.abs(v - down) > 20) &&
        onRoute.every(([u, v]) => Math.abs(u - across) > half + 6 || Math.abs(v - down) > 12);
      const middle = isEnd ? inside(x) : x;
      const spots = [[middle, y - gap], [middle, y + gap], [x + half + gap, y], [x - half - gap, y]];
      const spot = spots.find(isFree) ?? (isEnd ? spots[1] : null);
      if (!spot) continue;
      taken.push([...spot, half]);
      named.add(name(place));
      context.strokeText(name(place), ...spot, 2 * half);
      context.fillText(name(place), ...spot, 2 * half);
    }
    return [...named];
  }

  // The nearest point that lies more in this direction than in any of the other three.
  function placeBeside(from, across, down) {
    let nearest = -1, least = Infinity;
    for (let place = 0; place < count; place++) {
      const x = points[2 * place] - points[2 * from], y = points[2 * place + 1] - points[2 * from + 1];
      const ahead = x * across + y * down, gap = Math.hypot(x, y);
      if (ahead > 0 && ahead >= Math.abs(x * down + y * across) && gap < least) [nearest, least] = [place, gap];
    }
    return nearest;
  }

  async function make(stage, run) {
    const playback = await Playback.of(run, count);
    let view, dots;
    const shown = mapView(stage, camera, playback, run, drawing.goals, {
      point,
      placeBeside,
      radius: () => Math.max(5, dotRadius() + 1),
      describe: (place) => `${name(place)}: ${playback.describe(place)}`,
      placeAt([x, y]) {
        let nearest = -1, least = 18;
        for (const place of view.places) {
          const [across, down] = camera.toScreen(point(place)), gap = Math.hypot(across - x, down - y);
          if (gap < least) [nearest, least] = [place, gap];
        }
        return nearest;
      },
      paint(context, changed) {
        if (view !== roadsInView() || !changed) [view, dots, changed] = [roadsInView(), newLayer(), null];
        drawDots(dots, view, playback, changed ?? view.places);
        context.fillStyle = colour("panel");
        context.fillRect(0, 0, camera.width, camera.height);
        const [[left, top], [right, bottom]] = view.corners.map((corner) => camera.toScreen(corner));
        for (const layer of [view.layer, dots]) context.drawImage(layer.canvas, left, top, right - left, bottom - top);
      },
      label(context, done, pointed) {
        const ends = [...run.starts, ...drawing.goals].slice(0, 50), route = done ? run.path : [];
        const others = [...(route.length < 100 ? route : []), ...view.junctions];
        const names = drawNames(context, pointed < 0 ? ends : [...ends, pointed], others, route);
        context.canvas.setAttribute("aria-label", `A map that names ${names.join("; ")}`);
      },
    });
    if (!run.path.length) return shown;
    const route = addList(stage, "route", "The route");
    const buttons = run.path.map((place) =>
      addChoice(route, name(place), () => {
        camera.keepInView = null;
        camera.scale = Math.max(camera.scale, 120 / spacing);
        camera.centre(point(place));
        camera.choose(place, point(place));
      }));
    camera.listeners.push(() => buttons.forEach((button, k) => button.setAttribute("aria-current", run.path[k] === camera.chosen)));
    return {
      ...shown,
      show(step, done) {
        route.classList.toggle("hidden", !done);
        return shown.show(step, done);
      },
    };
  }

  const legend = [...MAP_LEGEND, ["faint", "not reached", "round"], ["line", "edge", "line"]];
  return { legend, make, tools: { home: "Fit search", whole: "Whole map" } };
}
