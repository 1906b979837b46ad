// The parts of Plotly figures.

const INK = "#1d2330";
const MUTED = "#5b6472";
const RULE = "#e1e4ea";
const DASH = "4px,3px";
const FONT = getComputedStyle(document.body).fontFamily;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Draw or redraw a Plotly figure in the house style. */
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

/** Draw a figure that has no axes, over the ranges {x, y} of a view. */
function drawInView(target, view, traces, layout, config) {
  const axes = { xaxis: hiddenAxis(view.x), yaxis: hiddenAxis(view.y) };
  return draw(target, traces, { ...axes, ...layout }, config);
}

const hiddenAxis = (range) => ({ visible: false, range });

/** An axis that has labels at these values, and no lines. */
function labelledAxis(tickvals, ticktext, tickfont, more) {
  return { tickvals, ticktext, tickfont, ticks: "", showgrid: false, zeroline: false, ...more };
}

/** A marker is {x, y, size}, and may have any of the other keys that are read here. */
function markerTrace(markers, more) {
  const each = (key, otherwise) => markers.map((marker) => marker[key] ?? otherwise);
  return {
    x: each("x"),
    y: each("y"),
    mode: markers.some(({ text }) => text) ? "markers+text" : "markers",
    text: each("text", "").map(escapeMarkup),
    textfont: { size: each("textSize", 10), color: each("ink", INK) },
    hoverinfo: "text",
    hovertext: each("tip"),
    marker: {
      size: each("size"),
      color: each("colour", INK),
      symbol: each("shape", "circle"),
      opacity: each("opacity", 1),
      line: { color: each("rim", "white"), width: each("rimWidth", 0) },
    },
    ...more,
  };
}

/** The marker that points out another. */
const ringAround = ({ x, y, size }) => ({
  x,
  y,
  size: size + 9,
  shape: "circle-open",
  rimWidth: 2,
});

/** Straight lines [x0, y0, x1, y1] as one Plotly shape, which is far quicker than a trace. */
function strokes(lines, color, width, opacity = 1, dash = "solid") {
  const path = lines
    .map((ends) => ends.map((value, at) => "M,L,"[at] + value.toFixed(3)).join(""))
    .join("");
  return lines.length
    ? [{ type: "path", path, layer: "below", opacity, line: { color, width, dash } }]
    : [];
}

const onTop = (shapes) => shapes.map((shape) => ({ ...shape, layer: "above" }));

/** Edges in four lists, a shape for each. One shape would be no darker where its lines cross. */
const inLayers = (edges) => [0, 1, 2, 3].map((layer) => edges.filter((_, at) => at % 4 === layer));

/** The more edges there are, the fainter each is drawn. */
const edgeOpacity = (count) => clamp(4 / Math.sqrt(count), 0.04, 0.55);

/** A view {x, y, scale} of some points: the ranges, and the pixels per unit, that fill a plot. */
function fitView(target, xs, ys, across, up = across) {
  const [width, height] = [target.clientWidth, target.clientHeight];
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [bottom, top] = [Math.min(...ys), Math.max(...ys)];
  const scale = Math.min(
    (width - 2 * across) / (right - left || 1),
    (height - 2 * up) / (top - bottom || 1),
  );
  const about = (low, high, pixels) =>
    [-1, 1].map((side) => (low + high + (side * pixels) / scale) / 2);
  return { scale, x: about(left, right, width), y: about(bottom, top, height) };
}
