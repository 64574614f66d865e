// A solution played on a board. A piece is [x, y, width, height, label, role], or null while it is away.
const CELL = 100, FRAME = 4, EXIT_ROOM = 70;

function drawExit(svg, [x, y, dx, dy]) {
  const middle = `translate(${(x + 0.5 + dx / 2) * CELL}, ${(y + 0.5 + dy / 2) * CELL})`;
  const exit = add(svg, "g", { class: "exit", transform: middle });
  const turned = add(exit, "g", { transform: `rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})` });
  add(turned, "rect", { x: -FRAME, y: -CELL / 2, width: EXIT_ROOM, height: CELL });
  add(turned, "path", { d: dx ? "M16,-34 L50,-14 L16,6 Z" : "M8,-20 L34,0 L8,20 Z" });
  add(exit, "text", dx ? { x: dx * 32, y: 26 } : { y: dy * 50 }, "exit");
}

function drawPiece(group, piece, hasMoved, colours) {
  if (!piece) return group.setAttribute("class", "hidden");
  const [x, y, wide, tall, label, role] = piece, [shape, text] = group.children, gap = role === "player" ? 15 : 5;
  const box = { x: gap, y: gap, width: wide * CELL - 2 * gap, height: tall * CELL - 2 * gap, rx: role === "player" ? 50 : 12 };
  setAttributes(shape, box);
  setAttributes(text, { x: (wide * CELL) / 2, y: (tall * CELL) / 2 });
  text.textContent = label;
  [shape.style.fill, text.style.fill] = colours.get(role) ?? ["", ""];
  group.setAttribute("class", `piece ${colours.has(role) ? "" : role} ${hasMoved ? "moved" : ""}`);
  group.style.transform = `translate(${x * CELL}px, ${y * CELL}px)`;
}

function boardViews(drawing, runs, jump) {
  const [width, height] = [drawing.width * CELL, drawing.height * CELL];
  const pieces = runs.flatMap((run) => [...run.pieces, ...run.moves.flat().map((move) => move[1])]);
  const roles = new Set(pieces.filter(Boolean).map((piece) => piece[5])), colours = new Map(drawing.colours);
  const usualWords = { main: "must reach the dashed cells", player: "player", plain: "piece", placed: "piece in its place", target: "target" };
  const words = new Map([...Object.entries(usualWords), ...drawing.legend]);
  const legend = [...roles].map((role) => [colours.get(role)?.[0] ?? role, words.get(role) ?? role, role === "player" ? "round" : ""]);
  if (drawing.targets.length) legend.push(["path", words.get("target"), "dashed"]);
  if (drawing.walls.length) legend.push(["wall", "wall"]);
  if (runs.some((run) => run.moves.length)) legend.push(["current", "just moved", "ring"]);

  function make(stage, run) {
    const room = (dx, dy) => (drawing.exits.some((exit) => exit[2] === dx && exit[3] === dy) ? EXIT_ROOM : 2 * FRAME);
    const box = [-room(-1, 0), -room(0, -1), width + room(-1, 0) + room(1, 0), height + room(0, -1) + room(0, 1)];
    const svg = add(stage, "svg", { class: "board", viewBox: box.join(" "), preserveAspectRatio: "xMinYMin" });
    svg.style.maxWidth = `min(${1.1 * box[2]}px, max(200px, 100vh - 300px) * ${box[2] / box[3]})`;
    add(svg, "rect", { class: "floor", width, height });
    if (drawing.exits.length) add(svg, "rect", { class: "frame", x: -FRAME, y: -FRAME, width: width + 2 * FRAME, height: height + 2 * FRAME });
    for (const exit of drawing.exits) drawExit(svg, exit);
    for (const [x, y] of drawing.walls) add(svg, "rect", { class: "wall", x: x * CELL, y: y * CELL, width: CELL, height: CELL });
    for (const [x, y] of drawing.targets) add(svg, "rect", { class: "target", x: x * CELL + 20, y: y * CELL + 20, width: 60, height: 60, rx: 10 });
    const groups = run.pieces.map(() => add(svg, "g"));
    for (const group of groups) for (const tag of ["rect", "text"]) add(group, tag);
    const markMove = addMoves(stage, run, jump);
    return {
      length: run.moves.length,
      hasShortCaptions: true,
      show(step) {
        step = Math.min(step, run.moves.length);
        const pieces = [...run.pieces], moved = new Set(run.moves[step - 1]?.map(([k]) => k));
        for (const [k, piece] of run.moves.slice(0, step).flat()) pieces[k] = piece;
        pieces.forEach((piece, k) => drawPiece(groups[k], piece, moved.has(k), colours));
        return markMove(step);
      },
    };
  }

  return { legend, make, note: drawing.cost_means };
}
