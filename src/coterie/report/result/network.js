// A scene of nodes. In a small network places are fixed, so that the slider changes only colours.

const MOST_NAMES = 60;

const isUnsure = (node) => !state.colouring && state.cut.confidence?.[node] < data.unsure;
const isShared = (node) => data.opening.counts[node] > 1;
const isPie = (node) => !state.colouring && isShared(node);
const nodeStyle = (node) =>
  state.colouring
    ? state.colouring.styles[state.colouring.codes[node]]
    : styleOf(communityOf(node));

function nodeShape(node) {
  if (data.modes) return palette.modeShapes[Math.max(data.modes.sides[node], 0)];
  return isPie(node) ? "circle" : palette.shapes[nodeStyle(node)];
}

/** The communities of some nodes, largest first. */
function communitiesIn(nodes) {
  const present = new Set(nodes.flatMap((node) => communitiesOf(state.cut, node)));
  return state.cut.communities.filter((community) => present.has(community));
}

function drawNetworkView(target) {
  const scene = currentScene();
  return (scene.nodes ? drawNodes : drawBubbles)(target, scene);
}

function drawNodes(target, scene) {
  const { zoom } = state;
  const [xs, ys] = [scene.x, scene.y].map((values) => scene.nodes.map((node) => values[node]));
  const extents = [xs, ys].map((values) => [Math.min(...values, -3), Math.max(...values, 3)]);
  const [across, up] = extents.map(([low, high]) => high - low);
  target.style.setProperty("--aspect", up / across);
  const view = zoom ? fitView(target, zoom.x, zoom.y, 0) : fitView(target, ...extents, 30, 28);
  const isSmall = scene.nodes.length <= MOST_NAMES;
  const usual = clamp(view.scale * (data.mostBubbles ? 0.8 : 1.15), 3, isSmall ? 21 : 12);
  const meanDegree = scene.nodes.reduce((sum, node) => sum + graph.degrees[node], 0) / xs.length;
  const sizeOf = (node) =>
    usual * Math.min(0.8 + 0.22 * Math.sqrt(graph.degrees[node] / (meanDegree || 1)), 1.7);
  const lit = new Set((!data.mostBubbles && state.community?.members) || scene.nodes);
  const fitsInside = (node) => !isPie(node) && textWidth(labelOf(node), 10) + 4 < sizeOf(node);
  const namesInside = isSmall && scene.nodes.every(fitsInside);
  const markerOf = (node) => {
    const own = palette.colours[nodeStyle(node)];
    const [colour, rim] = isUnsure(node) ? ["#ffffff", own] : [own, "white"];
    const isRinged = isShared(node) || isUnsure(node);
    return {
      x: scene.x[node],
      y: scene.y[node],
      size: sizeOf(node),
      colour,
      shape: nodeShape(node),
      opacity: lit.has(node) ? 1 : 0.2,
      rim: isShared(node) ? INK : rim,
      rimWidth: isRinged ? Math.max(usual / 8, 0.8) : Math.min(usual / 14, 1),
      tip: nodeTip(node),
      ...(namesInside && { text: labelOf(node), ink: lit.has(node) ? inkOn(colour) : MUTED }),
    };
  };
  const markers = new Map(scene.nodes.map((node) => [node, markerOf(node)]));
  const rings = state.node === null ? [] : [ringAround(markers.get(state.node))];
  const traces = [markerTrace([...markers.values()]), markerTrace(rings, { hoverinfo: "skip" })];
  const layout = {
    shapes: [...edgeShapes(scene, lit, view, sizeOf), ...pieShapes(scene, lit, view, sizeOf)],
    annotations: networkLabels(scene, view, markers, rings, namesInside),
  };
  target.pick = (at) => chooseNode(scene.nodes[at]);
  return drawInView(target, view, traces, layout, { doubleClick: false });
}

/** A node in several communities has an equal slice for each. */
function pieShapes(scene, lit, view, sizeOf) {
  const slices = new Map(palette.colours.map((colour) => [colour, []]));
  for (const node of scene.nodes.filter((each) => isPie(each) && lit.has(each))) {
    const [x, y, radius] = [scene.x[node], scene.y[node], (0.45 * sizeOf(node)) / view.scale];
    communitiesOf(state.cut, node).forEach((community, at, { length }) => {
      const arc = Array.from({ length: 9 }, (_, step) => {
        const angle = (2 * Math.PI * (at + step / 8)) / length;
        return [x - radius * Math.sin(angle), y + radius * Math.cos(angle)];
      });
      slices.get(colourOf(community)).push([[x, y], ...arc]);
    });
  }
  return [...slices].flatMap(([colour, outlines]) => polygons(outlines, colour, 1, "above"));
}

function boxAround({ members }) {
  const range = (values) => {
    const own = Array.from(members, (node) => values[node]);
    return [Math.min(...own) - 2, Math.max(...own) + 2];
  };
  return { x: range(data.x), y: range(data.y) };
}

function nodeTip(node) {
  const { cut } = state;
  const attribute = state.colouring ?? state.attribute;
  const lines = [
    `<b>${escapeMarkup(labelOf(node).length > 60 ? shortLabelOf(node) : labelOf(node))}</b>`,
    numbersOf(communitiesOf(cut, node)) || "No community",
    cut.confidence && `Confidence ${cut.confidence[node].toFixed(2)}`,
    attribute && escapeMarkup(attribute.shortValues[attribute.codes[node]]),
  ];
  return lines.filter(Boolean).join("<br>");
}

/** What the colours and marks mean. On the page, the table is the legend of the communities. */
function networkLegend({ nodes, ties, shown = [] }, withCommunities = false) {
  const negative = { colour: palette.negative, shape: "dashed" };
  if (!nodes) {
    return [
      ...(withCommunities ? communityLegend(shown, false) : []),
      ...(data.ties.signed ? [{ ...negative, text: "negative on balance" }] : []),
    ];
  }
  const { colouring } = state;
  const counts = colouring ? tally(nodes, (node) => colouring.codes[node]) : [];
  if (colouring?.areRanges) counts.sort(([one], [other]) => one - other);
  const values = counts.map(([code, size]) => ({
    text: colouring.shortValues[code],
    size,
    style: colouring.styles[code],
  }));
  const communities = withCommunities && !colouring ? communitiesIn(nodes) : [];
  const mark = (text, shape, colour = MUTED) => ({ text, shape, colour });
  return [
    ...groupLegend(values, !data.modes),
    ...communityLegend(communities, !data.modes),
    !colouring && !nodes.every(communityOf) && mark("in no community", "circle", colourOf(null)),
    ...(data.modes?.titles ?? []).map((title, side) => mark(title, palette.modeShapes[side])),
    nodes.some(isUnsure) && mark(`confidence below ${data.unsure}`, "hollow"),
    nodes.some(isShared) && mark("in several communities", colouring ? "hollow" : "pie", INK),
    data.ties.directed && mark("arc, to its target", "arrow"),
    ties.some(([, , weight]) => weight < 0) && { ...negative, text: "negative edge" },
  ].filter(Boolean);
}

function networkNote() {
  const { note, nodes, ties, total } = currentScene();
  return sentences(
    note,
    !nodes && "Area is size, and lines are the heaviest ties of each.",
    !nodes && data.ties.directed && "They add up both directions.",
    nodes && state.colouring && `Colour shows ${state.colouring.title}.`,
    ties?.length < total && `${percent(ties.length / total)} of the edges are drawn.`,
  );
}

const networkHint = () =>
  currentScene().nodes
    ? "Click a node to open it, or drag a box to zoom in."
    : "Click one to open it.";
