// The network, laid out by the consensus and coloured by any one answer.

const MOST_NAMES = 80;
const MOST_IN_LEGEND = 16;

/** The agreed communities, whose colours every answer borrows. */
function agreedLegend() {
  const { sizes, styles } = data.agreed;
  const entries = Array.from(sizes.subarray(0, MOST_IN_LEGEND), (size, number) => ({
    text: `#${number} (${whole(size)})`,
    colour: data.colours[styles[number]],
    shape: data.shapes[styles[number]],
  }));
  const rest = sizes.length - entries.length;
  return [{ text: "Agreed (nodes):" }, ...entries, ...(rest ? [{ text: `and ${rest} more` }] : [])];
}

function networkNote() {
  const [drawn, edges] = [data.network.from.length, data.network.edges];
  return [
    "Nodes sit with their agreed community. Another community has the colour of the agreed one",
    "that holds most of it, or a shade of that colour. Ringed nodes are disputed, and grey ones",
    "are left out or alone.",
    ...(drawn < edges ? [`${whole(drawn)} of the ${whole(edges)} edges are drawn.`] : []),
  ].join(" ");
}

function drawNetwork(target = byId("network")) {
  if (!data.network) return;
  const { x, y, from, to } = data.network;
  const view = frame(target, x, y, 28);
  const shown = state.answer ?? consensusCut();
  const disputed = new Set(data.disputes.places);
  const size = Math.min(Math.max(view.scale * 1.15, 3), 16);
  const each = (valueOf) => Array.from(x, (_, node) => valueOf(node));
  const nodes = {
    x,
    y,
    mode: "markers",
    hoverinfo: "text",
    hovertext: each((node) => tipOf(node, shown)),
    marker: {
      size,
      color: each((node) => data.colours[shown.styles[node]]),
      symbol: each((node) => data.shapes[shown.styles[node]]),
      line: {
        color: each((node) => (disputed.has(node) ? INK : "white")),
        width: each((node) => size / (disputed.has(node) ? 7 : 16)),
      },
    },
  };
  const lines = Array.from(from, (node, edge) => [x[node], y[node], x[to[edge]], y[to[edge]]]);
  const faintness = Math.min(Math.max(5 / Math.sqrt(lines.length), 0.07), 0.4);
  const marked = (state.node === null ? [] : [state.node]).map((node) => ({
    x: x[node],
    y: y[node],
    text: plain(data.names.long[node]),
    ax: x[node] > (view.x[0] + view.x[1]) / 2 ? -40 : 40,
    ay: y[node] > (view.y[0] + view.y[1]) / 2 ? 36 : -36,
    standoff: size / 2,
    arrowwidth: 1.5,
    arrowcolor: INK,
    bgcolor: INK,
    font: { color: "white" },
  }));
  return draw(target, [nodes], {
    // A shape is no darker where its lines cross, so several are laid over one another.
    shapes: [0, 1, 2].flatMap((layer) =>
      strokes(
        lines.filter((_, at) => at % 3 === layer),
        MUTED,
        0.6,
        faintness,
      ),
    ),
    annotations: [...namesUnder(view, size), ...marked],
    xaxis: hiddenAxis(view.x),
    yaxis: hiddenAxis(view.y),
  });
}

/** In a small network, the names that cover no node and no other name. */
function namesUnder({ scale }, size) {
  if (data.n > MOST_NAMES) return [];
  const { x, y } = data.network;
  const boxOf = (node) => ({ x: x[node] * scale, y: y[node] * scale, width: size, height: size });
  const labels = data.names.short.map((text, node) => {
    const box = { ...boxOf(node), text, width: textWidth(text, 11) + 2, height: 12 };
    return { ...box, y: box.y - size / 2 - 7 };
  });
  const markers = labels.map((_, node) => boxOf(node));
  return uncrowded(labels, markers).map((label) => ({
    x: label.x / scale,
    y: label.y / scale,
    text: plain(label.text),
    showarrow: false,
    font: { size: 11 },
  }));
}
