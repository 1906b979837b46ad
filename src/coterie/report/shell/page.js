// Unpacks the page's data and Plotly, and defines the helpers that every page's scripts share.

const byId = (id) => document.getElementById(id);

// The loop is for browsers from before 2025.
function decoded(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

const inflated = (base64) =>
  new Response(new Response(decoded(base64)).body.pipeThrough(new DecompressionStream("gzip")));

async function unpackedArray({ type, planes }) {
  const Type = {
    uint8: Uint8Array,
    int32: Int32Array,
    float32: Float32Array,
    float64: Float64Array,
  }[type];
  const source = new Uint8Array(await inflated(planes).arrayBuffer());
  const width = Type.BYTES_PER_ELEMENT;
  if (width === 1) return source;
  const bytes = new Uint8Array(source.length);
  for (let plane = 0, from = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) bytes[to] = source[from++];
  }
  return new Type(bytes.buffer);
}

const isNested = (value) => value !== null && typeof value === "object";

async function unpacked(value) {
  if (!isNested(value)) return value;
  if (Array.isArray(value)) return value.some(isNested) ? Promise.all(value.map(unpacked)) : value;
  if (value.pairs) return Object.fromEntries(await unpacked(value.pairs));
  return value.json ? unpacked(await inflated(value.json).json()) : unpackedArray(value);
}

async function loadPlotly() {
  const source = await inflated(byId("page-library").textContent).text();
  document.head.append(element("script", {}, source));
}

/** A new element. Children that are strings stay text; `onclick` and the like are listeners. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value != null) made.setAttribute(name, value);
  }
  return fill(made, ...children);
}

/** Replace an element's children. Lists are flattened; null and false are left out. */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(2).filter((child) => child != null && child !== false));
  return parent;
}

/** Fill `list` with the first `count` of `total` items, and a button that opens more of them. */
function fillSome(list, total, count, itemsUpTo) {
  const more = element("button", { class: "link more" }, `and ${whole(total - count)} more…`);
  const last = list.matches("ul") ? element("li", {}, more) : more;
  more.onclick = () => {
    const shown = count;
    count = Math.min(Math.max(4 * count, 100), total);
    const items = itemsUpTo(count).slice(shown);
    last.before(...items);
    (items[0].querySelector("button") ?? items[0]).focus();
    more.textContent = `and ${whole(total - count)} more…`;
    if (count === total) last.remove();
  };
  return fill(list, total > 0 && itemsUpTo(Math.min(count, total)), total > count && last);
}

/** Plotly reads its labels as markup, so a user's text goes through this first. */
const plain = (text) =>
  String(text).replace(/[&<>]/g, (mark) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[mark]);

function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

const whole = new Intl.NumberFormat("en").format;
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 })
  .format;
const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;

const INK = "#1d2330";
const MUTED = "#5b6472";
const RULE = "#e1e4ea";
const FONT = getComputedStyle(document.body).fontFamily;

/** Draw or redraw a Plotly figure in the house style. `config` may turn the tool bar on. */
function draw(target, traces, layout = {}, config = {}) {
  const house = {
    font: { family: FONT, size: 12, color: INK },
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: "white",
    plot_bgcolor: "white",
    showlegend: false,
    hovermode: "closest",
    hoverlabel: {
      bgcolor: "white",
      bordercolor: MUTED,
      align: "left",
      font: { family: FONT, color: INK },
    },
    // On a touch screen a drag must scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
  const settings = { displayModeBar: false, responsive: true, showTips: false, ...config };
  return Plotly.react(target, traces, { ...house, ...layout }, settings);
}

const hiddenAxis = (range, more) => ({ visible: false, range, ...more });

/** Straight lines [x0, y0, x1, y1] as one Plotly shape, which is far quicker than a trace. */
function strokes(lines, color, width, opacity = 1, dash = "solid") {
  const path = lines
    .map((ends) => ends.map((value, at) => "M,L,"[at] + value.toFixed(3)).join(""))
    .join("");
  return lines.length
    ? [{ type: "path", path, layer: "below", opacity, line: { color, width, dash } }]
    : [];
}

/** A box around some points, and the pixels per unit at which it fills an element. */
function frame(target, xs, ys, across, up = across) {
  const [width, height] = [target.clientWidth, target.clientHeight];
  const [left, right, bottom, top] = [
    Math.min(...xs),
    Math.max(...xs),
    Math.min(...ys),
    Math.max(...ys),
  ];
  const scale = Math.min(
    (width - 2 * across) / (right - left || 1),
    (height - 2 * up) / (top - bottom || 1),
  );
  const about = (low, high, pixels) =>
    [-1, 1].map((side) => (low + high + (side * pixels) / scale) / 2);
  return { scale, x: about(left, right, width), y: about(bottom, top, height) };
}

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Whether two boxes {x, y, width, height}, each about its centre, overlap. */
const meet = (one, other) =>
  2 * Math.abs(one.x - other.x) < one.width + other.width &&
  2 * Math.abs(one.y - other.y) < one.height + other.height;

/** The boxes that cover no earlier one. */
function uncrowded(boxes, taken = []) {
  return boxes.filter((box) => !taken.some((other) => meet(box, other)) && taken.push(box));
}

function download(name, content, type = "text/csv") {
  const address = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

const [data] = await Promise.all([
  unpacked(JSON.parse(byId("page-data").textContent)),
  loadPlotly(),
]);
