// A scene of nodes. In a small network places are fixed, so that the slider changes only colours.

const MOST_NAMES = 60;

const isUnsure = (node) => !state.colouring && state.cut.confidence?.[node] < data.unsure;
const isShared = (node) => data.opening.counts[node] > 1;
const isPie = (node) => !state.colouring && isShared(node);
const nodeStyle = (node) =>
  state.colouring ? state.colouring.styles[state.colouring.codes[node]] : styleOf(homeOf(node));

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
  const each = (valueOf) => scene.nodes.map(valueOf);
  const [xs, ys] = [each((node) => scene.x[node]), each((node) => scene.y[node])];
  const extents = [xs, ys].map((values) => [Math.min(...values, -3), Math.max(...values, 3)]);
  const [across, up] = extents.map(([low, high]) => high - low);
  target.style.setProperty("--aspect", up / across);
  const view = zoom ? frame(target, zoom.x, zoom.y, 0) : frame(target, ...extents, 30, 28);
  const isSmall = scene.nodes.length <= MOST_NAMES;
  const usual = Math.min(
    Math.max(view.scale * (data.mostBubbles ? 0.8 : 1.15), 3),
    isSmall ? 21 : 12,
  );
  const meanDegree = scene.nodes.reduce((sum, node) => sum + graph.degrees[node], 0) / xs.length;
  const sizeOf = (node) =>
    usual * Math.min(0.8 + 0.22 * Math.sqrt(graph.degrees[node] / (meanDegree || 1)), 1.7);
  const lit = new Set((!data.mostBubbles && state.community?.members) || scene.nodes);
  const colourAt = (node) => palette.colours[nodeStyle(node)];
  const fillOf = (node) => (isUnsure(node) ? "#ffffff" : colourAt(node));
  const fitsInside = (node) => !isPie(node) && textWidth(labelOf(node), 10) + 4 < sizeOf(node);
  const namesInside = isSmall && scene.nodes.every(fitsInside);
  const nodes = {
    x: xs,
    y: ys,
    mode: namesInside ? "markers+text" : "markers",
    text: namesInside ? each((node) => plain(labelOf(node))) : null,
    textfont: {
      size: 10,
      color: namesInside ? each((node) => (lit.has(node) ? inkOn(fillOf(node)) : MUTED)) : INK,
    },
    hoverinfo: "text",
    hovertext: each(nodeTip),
    marker: {
      color: each(fillOf),
      size: each(sizeOf),
      symbol: each(nodeShape),
      opacity: each((node) => (lit.has(node) ? 1 : 0.2)),
      line: {
        color: each((node) => (isShared(node) ? INK : isUnsure(node) ? colourAt(node) : "white")),
        width: each((node) =>
          isShared(node) || isUnsure(node) ? Math.max(usual / 8, 0.8) : Math.min(usual / 14, 1),
        ),
      },
    },
  };
  const found = state.node === null ? [] : [state.node];
  const ring = {
    x: found.map((node) => scene.x[node]),
    y: found.map((node) => scene.y[node]),
    mode: "markers",
    hoverinfo: "skip",
    marker: {
      symbol: "circle-open",
      color: INK,
      size: found.map((node) => sizeOf(node) + 9),
      opacity: 1,
      line: { width: 2 },
    },
  };
  const layout = {
    shapes: [...edgeShapes(scene, lit, view, sizeOf), ...pieShapes(scene, lit, view, sizeOf)],
    annotations: networkLabels(scene, view, sizeOf, namesInside),
    xaxis: hiddenAxis(view.x),
    yaxis: hiddenAxis(view.y),
  };
  target.pick = (at) => chooseNode(scene.nodes[at]);
  return draw(target, [nodes, ring], layout, { doubleClick: false });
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
    `<b>${plain(labelOf(node).length > 60 ? shortLabelOf(node) : labelOf(node))}</b>`,
    numbersOf(communitiesOf(cut, node)) || "No community",
    cut.confidence && `Confidence ${cut.confidence[node].toFixed(2)}`,
    attribute && plain(attribute.shortValues[attribute.codes[node]]),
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
    !colouring && !nodes.every(homeOf) && mark("in no community", "circle", colourOf(null)),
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
