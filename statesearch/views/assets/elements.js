// Small helpers for every view. Text always goes in as text, never as markup.
function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const element = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  setAttributes(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const figure = (number) => number.toLocaleString("en-US");
const amount = (number) => (number === Infinity ? "infinite" : String(Number(number.toFixed(number < 1 ? 10 : 4))));

async function unpack(text, Type) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

// A numbered list beside a view, under a heading.
function addList(stage, name, heading) {
  const box = add(stage, "div", { class: `beside ${name}` });
  add(box, "h3", {}, heading);
  return add(box, "ol");
}

function addChoice(list, text, choose) {
  const button = add(add(list, "li"), "button", {}, text);
  button.onclick = choose;
  return button;
}

// A solution's moves, each of which can be clicked. It returns a function that marks one and describes it.
function addMoves(stage, run, jump) {
  const moves = run.captions.slice(1).map(([move]) => move);
  const list = moves.length ? addList(stage, "moves", "The moves") : null;
  const buttons = moves.map((move, k) => addChoice(list, move, () => jump(k + 1)));
  return (step) => {
    buttons.forEach((button, k) => button.setAttribute("aria-current", k === step - 1));
    const top = buttons[step - 1]?.offsetTop ?? 0, height = buttons[step - 1]?.offsetHeight ?? 0;
    // A move that is in view stays where it is, so that the list does not run away from the pointer.
    if (list && (top + height <= list.scrollTop || top >= list.scrollTop + list.clientHeight)) list.scrollTop = top - list.clientHeight / 2;
    return { counters: run.totals, caption: step ? `Move ${step}: ${moves[step - 1] ?? ""}` : "Start" };
  };
}
