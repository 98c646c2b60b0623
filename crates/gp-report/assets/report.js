// Pointing, zooming and searching on the picture. Users' text only ever goes into `textContent`.

const MOST_FOUND = 30;
const MOST_ZOOM = 16;
const REACH_PIXELS = 16;

const byId = (id) => document.getElementById(id);
const table = (id) => byId(id).textContent.split("\n").slice(0, -1).map((row) => row.split("\t"));
const [picture, focus, tip, search, found, reset] =
  ["picture", "focus", "tip", "search", "found", "reset"].map(byId);

const notes = table("notes").map(([group, label, status]) => ({
  group,
  text: group ? `${label} · ${status}` : status,
}));
// Node `i` is the one drawn as dot `i`. A later node has the dot that stands for it, or NaN.
const nodes = table("nodes").map(([name, note, dot, caption]) => ({
  name,
  caption,
  note: notes[note],
  dot: dot ? Number(dot) : NaN,
}));
const dots = [...picture.querySelectorAll(".dots path")].map((shape, at) => {
  const place = shape.getAttribute("d").split(/M/i)[1];
  const [x, y] = place.split(" ").map(Number);
  return { shape, place, x, y, node: nodes[at] };
});
const lines = [...picture.querySelectorAll(".lines path")]
  .flatMap((path) => path.getAttribute("d").split("M").slice(1))
  .map((line) => line.split("L"));

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function shape(tag, attributes) {
  const made = document.createElementNS(picture.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Showing a node

let pinned;

function describe(node) {
  const where = dots[node.dot]?.node === node ? "" : " · not drawn";
  const name = node.caption ? `${node.name} · ` : "";
  return [element("strong", node.caption ?? node.name), element("span", name + node.note.text + where)];
}

function show(node) {
  const dot = dots[node?.dot];
  tip.hidden = !dot;
  focus.replaceChildren();
  if (!dot) return;
  const own = lines.filter((ends) => ends.includes(dot.place));
  focus.append(
    shape("path", { d: own.map((ends) => `M${ends.join("L")}`).join("") }),
    shape("circle", { cx: dot.x, cy: dot.y, r: 11 * zoom ** -0.85 }),
  );
  tip.replaceChildren(...describe(node));
  if (dot.node !== node) tip.append(element("span", "The ring marks the nearest drawn node."));
  const at = new DOMPoint(dot.x, dot.y).matrixTransform(picture.getScreenCTM());
  const frame = picture.parentNode.getBoundingClientRect();
  const half = tip.offsetWidth / 2;
  tip.style.left = `${Math.max(half, Math.min(at.x - frame.left, frame.width - half))}px`;
  tip.style.top = `${at.y - frame.top}px`;
}

function pin(node) {
  pinned = node;
  const dot = dots[node?.dot];
  if (dot && zoom > 1) look(dot.x - view.width / 2, dot.y - view.height / 2, zoom);
  show(node);
}

function pointer(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
}

function nodeUnder(event) {
  const { x, y } = pointer(event);
  let [nearest, least] = [undefined, REACH_PIXELS / picture.getScreenCTM().a];
  for (const dot of dots) {
    const distance = Math.hypot(dot.x - x, dot.y - y);
    if (distance < least) [nearest, least] = [dot.node, distance];
  }
  return nearest;
}

// Zooming

const view = picture.viewBox.baseVal;
const { width, height } = view;
let zoom = 1;

function look(x, y, wanted) {
  zoom = wanted;
  const within = (start, side) => Math.max(0, Math.min(start, side - side / zoom));
  picture.setAttribute("viewBox", `${within(x, width)} ${within(y, height)} ${width / zoom} ${height / zoom}`);
  picture.style.setProperty("--shrink", zoom ** -0.7);
  picture.classList.toggle("zoomed", zoom > 1);
  reset.hidden = zoom === 1;
  show();
}

function zoomAt(event, factor) {
  event.preventDefault();
  const { x, y } = pointer(event);
  const wanted = Math.max(1, Math.min(zoom * factor, MOST_ZOOM));
  look(x - ((x - view.x) * zoom) / wanted, y - ((y - view.y) * zoom) / wanted, wanted);
}

let grabbed;
picture.addEventListener("pointerdown", (event) => (grabbed = pointer(event)));
picture.addEventListener("pointermove", (event) => {
  if (!(event.buttons && grabbed && zoom > 1)) return show(nodeUnder(event) ?? pinned);
  const { x, y } = pointer(event);
  look(view.x + grabbed.x - x, view.y + grabbed.y - y, zoom);
});
picture.addEventListener("pointerleave", () => show(pinned));
picture.addEventListener("click", (event) => show((pinned = nodeUnder(event))));
picture.addEventListener("dblclick", (event) => zoomAt(event, event.shiftKey ? 0.5 : 2));
// A pinch arrives as a wheel with Ctrl. The plain wheel still scrolls the page.
picture.addEventListener("wheel", (event) => event.ctrlKey && zoomAt(event, 0.995 ** event.deltaY), {
  passive: false,
});
reset.addEventListener("click", () => look(0, 0, 1));

// Searching

// 0 for an exact match, 1 at the start, 2 inside and 3 for none. The whole of a long text matches its
// shortened form.
function closeness(text, query, lower) {
  const cut = text.indexOf("…");
  const isWhole = cut > 0 && query.startsWith(text.slice(0, cut)) && query.endsWith(text.slice(cut + 1));
  if (text.trim() === query || isWhole) return 0;
  const at = text.toLowerCase().indexOf(lower);
  return at < 0 ? 3 : at === 0 ? 1 : 2;
}

// Of equally close matches, those by name come first, since captions may be shared.
function matches(query) {
  const lower = query.toLowerCase();
  const ranks = [[], [], [], [], [], []];
  for (const node of nodes) {
    const [name, caption] = [node.name, node.caption ?? ""].map((text) => closeness(text, query, lower));
    ranks[Math.min(2 * name, 2 * caption + 1)]?.push(node);
  }
  return ranks.flat();
}

function find() {
  const query = search.value.trim();
  const all = query ? matches(query) : [];
  found.replaceChildren(
    ...all.slice(0, MOST_FOUND).map((node) => {
      const button = element("button", "");
      button.append(...describe(node));
      button.addEventListener("click", () => pin(node));
      return button;
    }),
  );
  if (query && !all.length) found.append(element("span", "No covered node has that name."));
  if (all.length > MOST_FOUND) {
    found.append(element("span", `and ${(all.length - MOST_FOUND).toLocaleString("en")} more`));
  }
  pin(all[0]);
}
search.addEventListener("input", find);

// The tables

for (const row of document.querySelectorAll("tr[data-node]")) {
  row.addEventListener("click", () => {
    search.value = row.dataset.node;
    picture.scrollIntoView({ block: "nearest" });
    find();
  });
}

const classRows = document.querySelectorAll("tr[data-class]");
for (const row of classRows) {
  row.addEventListener("click", () => {
    const isChosen = !row.classList.contains("chosen");
    for (const other of classRows) other.classList.toggle("chosen", isChosen && other === row);
    for (const { shape, node } of dots) {
      shape.classList.toggle("faded", isChosen && node?.note.group !== row.dataset.class);
    }
  });
}

document.documentElement.classList.add("live");
