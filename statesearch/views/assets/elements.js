// Small helpers for every view. Text always goes in as text, never as markup.
function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const element = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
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
