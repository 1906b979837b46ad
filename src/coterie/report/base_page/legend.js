// Legends, on the page and in saved pictures. An entry is {text, colour, shape}.

/** The colour and the shape of a style, as in palette.py. */
const looksOf = (style) => ({ colour: palette.colours[style], shape: palette.shapes[style] });

function swatch(style) {
  const { colour, shape } = looksOf(style);
  return element("span", { class: `swatch ${shape}`, style: `background: ${colour}` });
}

/** A legend for the first few of some groups {text, size, style}, and the number of the rest. */
function groupLegend(groups, haveShapes = true, most = 48) {
  const entries = groups.slice(0, most).map(({ text, size, style }) => ({
    text: `${text} (${whole(size)})`,
    colour: palette.colours[style],
    shape: haveShapes ? palette.shapes[style] : "circle",
  }));
  const rest = groups.length - entries.length;
  return rest ? [...entries, { text: `and ${whole(rest)} more` }] : entries;
}

/** Like `element`, for SVG. */
function svgElement(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return fill(made, ...children);
}

const DISC = "M-5,0a5,5 0 1 0 10,0a5,5 0 1 0 -10,0Z";

/** The mark of an entry, about the origin. An entry with no colour has none. */
function legendMark({ colour, shape = "circle" }) {
  if (!colour) return [];
  const filled = (d, ink = colour) => svgElement("path", { d, fill: ink });
  const stroked = (d, more) =>
    svgElement("path", { d, fill: "none", stroke: colour, "stroke-width": 1.5, ...more });
  return {
    circle: [filled(DISC)],
    diamond: [filled("M-6,0L0,-6L6,0L0,6Z")],
    square: [filled("M-4.5,-4.5h9v9h-9Z")],
    "triangle-up": [filled("M-6,4.5L0,-5.5L6,4.5Z")],
    hollow: [stroked(DISC)],
    pie: [filled("M0,-5a5,5 0 0 0 0,10Z"), stroked(DISC)],
    line: [stroked("M-8,0h16")],
    dashed: [stroked("M-8,0h16", { "stroke-dasharray": "4 2" })],
    arrow: [stroked("M-8,0h10"), filled("M1,-3.5L8,0L1,3.5Z")],
  }[shape];
}

/** Show a legend in an element of the class `legend`. */
function fillLegend(parent, entries) {
  const mark = (entry) =>
    entry.colour &&
    svgElement("svg", { viewBox: "-9 -7 18 14", width: 18, height: 14 }, legendMark(entry));
  return fill(
    parent,
    entries.map((entry) => element("span", {}, mark(entry), entry.text)),
  );
}
