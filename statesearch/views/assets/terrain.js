// A search that spreads over a map of cells.
const WALL_SHADE = 255;
const channels = (name) => [1, 3, 5].map((at) => parseInt(colour(name).slice(at, at + 2), 16));
const mix = (a, b, share) => a.map((value, k) => value + (b[k] - value) * share);

// A colour for each status and shade.
function terrainPalette() {
  const palette = new Uint8Array(4 * 3 * 256);
  const [ground, open, closed, rough, wall] = ["ground", "open", "closed", "rough", "wall"].map(channels);
  [ground, open, closed].forEach((base, status) => {
    for (let shade = 0; shade < 256; shade++) {
      const rgb = shade === WALL_SHADE ? wall : mix(base, rough, (shade / 254) * (status ? 0.5 : 1));
      palette.set([...rgb, 255], 4 * (256 * status + shade));
    }
  });
  return new Uint32Array(palette.buffer);
}

async function terrainViews(drawing) {
  const { width, height } = drawing, shades = await unpack(drawing.shades, Uint8Array);
  const costs = Array.isArray(drawing.costs) ? drawing.costs : await unpack(drawing.costs, Float32Array);
  const camera = new Camera([0, 0, width, height], { closest: 160, closestFit: 56, margin: 30 });
  const point = (place) => [(place % width) + 0.5, Math.floor(place / width) + 0.5];
  const cellAt = (x, y) => (x >= 0 && x < width && y >= 0 && y < height ? Math.floor(y) * width + Math.floor(x) : -1);
  const legend = [...MAP_LEGEND, ["ground", "ground"]];
  if (shades.some((shade) => shade > 0 && shade < WALL_SHADE)) legend.push(["rough", drawing.rough]);
  if (shades.includes(WALL_SHADE)) legend.push(["wall", "wall"]);

  async function make(stage, run) {
    const playback = await Playback.of(run, width * height);
    const cells = new OffscreenCanvas(width, height).getContext("2d"), image = cells.createImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    let theme, palette;

    // Close up, each cell has its outline and its f.
    function paintDetail(context) {
      const [left, top] = camera.toWorld([0, 0]), [right, bottom] = camera.toWorld([camera.width, camera.height]);
      Object.assign(context, { font: "11px system-ui, sans-serif", textAlign: "left", textBaseline: "top" });
      Object.assign(context, { fillStyle: colour("ink"), strokeStyle: "#80808040", lineWidth: 1 });
      for (let y = Math.max(0, Math.floor(top)); y < Math.min(height, bottom); y++) {
        for (let x = Math.max(0, Math.floor(left)); x < Math.min(width, right); x++) {
          const [across, down] = camera.toScreen([x, y]), place = y * width + x;
          context.strokeRect(across, down, camera.scale, camera.scale);
          if (camera.scale < 44 || playback.status[place] === UNSEEN) continue;
          const [g, , f] = playback.valuesAt(place), text = Number.isNaN(f) ? `g ${+g.toFixed(2)}` : `f ${+f.toFixed(2)}`;
          context.fillText(text, across + 2, down + 2, camera.scale - 4);
        }
      }
    }

    return mapView(stage, camera, playback, run, drawing.goals, {
      point,
      radius: () => Math.max(4, Math.min(14, camera.scale * 0.25)),
      placeAt: (pointer) => cellAt(...camera.toWorld(pointer)),
      placeBeside: (place, across, down) => cellAt(point(place)[0] + across, point(place)[1] + down),
      describe(place) {
        const name = point(place).map(Math.floor).join(","), cost = costs[costs.length > 1 ? place : 0];
        if (shades[place] === WALL_SHADE) return `${name}: wall`;
        return `${name}: ${cost === undefined ? "" : `cost ${+cost.toPrecision(7)}, `}${playback.describe(place)}`;
      },
      paint(context, changed) {
        if (theme !== colour("ground")) [theme, palette, changed] = [colour("ground"), terrainPalette(), null];
        for (const place of changed ?? pixels.keys()) pixels[place] = palette[256 * playback.status[place] + shades[place]];
        if (changed?.length !== 0) cells.putImageData(image, 0, 0);
        context.imageSmoothingEnabled = camera.scale < 1;
        context.drawImage(cells.canvas, ...camera.toScreen([0, 0]), width * camera.scale, height * camera.scale);
        if (camera.scale >= 16) paintDetail(context);
      },
    });
  }

  return { legend, make, tools: { home: "Fit search", whole: "Whole map" } };
}
