// The network, laid out by the consensus and coloured by any one answer.

const MOST_NAMES = 80;
const MOST_IN_LEGEND = 16;

/** The agreed communities, whose colours every answer borrows. */
function agreedLegend() {
  const { sizes, styles } = data.agreed;
  const groups = Array.from(sizes, (size, at) => ({ text: `#${at}`, size, style: styles[at] }));
  return [{ text: "Agreed (nodes):" }, ...groupLegend(groups, true, MOST_IN_LEGEND)];
}

function networkNote() {
  const [drawn, edges] = [data.network.from.length, data.network.edges];
  return sentences(
    "Nodes sit with their agreed community. Another community has the colour of the agreed one",
    "that holds most of it, or a shade of that colour. Ringed nodes are disputed, and grey ones",
    "are left out or alone.",
    drawn < edges && `${whole(drawn)} of the ${whole(edges)} edges are drawn.`,
  );
}

function drawNetwork(target = byId("network")) {
  if (!data.network) return;
  const { x, y, from, to } = data.network;
  const view = fitView(target, x, y, 28);
  const shown = state.answer ?? consensusCut();
  const disputed = new Set(data.disputes.places);
  const size = clamp(view.scale * 1.15, 3, 16);
  const markers = Array.from(x, (_, node) => ({
    x: x[node],
    y: y[node],
    size,
    ...looksOf(shown.styles[node]),
    rim: disputed.has(node) ? INK : "white",
    rimWidth: size / (disputed.has(node) ? 7 : 16),
    tip: tipOf(node, shown),
  }));
  const lines = Array.from(from, (node, edge) => [x[node], y[node], x[to[edge]], y[to[edge]]]);
  const opacity = edgeOpacity(lines.length);
  const shapes = inLayers(lines).flatMap((layer) => strokes(layer, MUTED, 0.6, opacity));
  const { annotations, place } = labelPlacer(view, markers);
  const rings = state.node === null ? [] : [ringAround(markers[state.node])];
  if (rings.length) place(rings, data.names.long[state.node], CHOSEN_LABEL, () => true);
  markers.forEach((marker, node) => {
    if (data.n <= MOST_NAMES && node !== state.node) place([marker], data.names.short[node]);
  });
  const traces = [markerTrace(markers), markerTrace(rings, { hoverinfo: "skip" })];
  return drawInView(target, view, traces, { shapes, annotations });
}
