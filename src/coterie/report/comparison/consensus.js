// The consensus tree, above a stripe for each answer with the nodes in the tree's order.

/** The size and style of each shown node's community, at the chosen k. */
function consensusCut() {
  const { starts, styles } = data.consensus;
  const branches = [...Array(state.k).keys()].sort((one, other) => starts[one] - starts[other]);
  const ends = branches.map((_, at) => starts[branches[at + 1]] ?? data.n);
  let run = 0;
  const runs = Array.from(data.places, (place) => {
    while (place >= ends[run]) run++;
    return run;
  });
  return {
    sizes: runs.map((at) => ends[at] - starts[branches[at]]),
    styles: runs.map((at) => styles[branches[at]]),
  };
}

const stripeHeight = methods.length > 24 ? 14 : 24;
const consensusHeight = () => (isNarrow() ? 146 : 196) + stripeHeight * (methods.length + 1);

function drawConsensus(target = byId("consensus")) {
  const rows = [consensusCut(), ...data.answers];
  const height = consensusHeight();
  const split = (stripeHeight * rows.length) / (height - 10);
  target.style.height = `${height}px`;
  const colours = [...palette.colours.slice(0, palette.noStyle), "#e9ebef"];
  const stripes = {
    type: "heatmap",
    z: rows.map(({ styles }) => Array.from(styles)),
    x0: data.n / data.places.length / 2,
    dx: data.n / data.places.length,
    zmin: -0.5,
    zmax: colours.length - 0.5,
    colorscale: colours.flatMap((colour, style) =>
      [style, style + 1].map((edge) => [edge / colours.length, colour]),
    ),
    showscale: false,
    hoverinfo: "text",
    text: rows.map((row) => Array.from(data.places, (_, node) => tipOf(node, row))),
  };
  const { heights, lines } = data.consensus;
  const level = ((heights[state.k - 2] ?? 1) + (heights[state.k - 1] ?? 0)) / 2;
  const across = (y, ...looks) => onTop(strokes([[0, y, data.n, y]], ...looks));
  const inTree = (shape) => ({ ...shape, yref: "y2" });
  const ticks = ["consensus", ...ticksOn(target)];
  const names = ticks.map((tick, at) => (at ? `${escapeMarkup(tick)} ` : `<b>${tick}</b> `));
  const shares = ["75% ", "50% ", "25% ", "0% "];
  const stripeAxis = labelledAxis([...rows.keys()], names, { size: stripeHeight < 20 ? 11 : 12 });
  const treeAxis = labelledAxis([0.25, 0.5, 0.75, 1], shares, { size: 11, color: MUTED });
  byId("k").textContent = `k = ${whole(state.k)}`;
  byId("reset").disabled = state.k === data.consensus.k;
  return draw(target, [stripes, { x: [], y: [], yaxis: "y2" }], {
    height,
    margin: { l: widthOf(ticks) + 14, r: 0, t: 10, b: 0 },
    xaxis: hiddenAxis([0, data.n]),
    yaxis: {
      ...stripeAxis,
      fixedrange: true,
      domain: [0, split],
      range: [rows.length - 0.5, -0.5],
    },
    yaxis2: { ...treeAxis, fixedrange: true, domain: [split, 1], range: [0, 1.02] },
    shapes: [
      ...[...strokes(lines, INK, 1.1), ...across(level, "#d55e00", 1.5, 1, "dash")].map(inTree),
      ...rows.flatMap((_, at) => across(at + 0.5, "white", at ? 2 : 6)),
    ],
  });
}

byId("consensus-note").textContent = [
  "The tree shows its large branches, by the share of answers that put two groups together.",
  "The dashed line is its cut.",
  data.places.length < data.n
    ? `Each column is one of ${whole(data.places.length)} evenly spaced nodes.`
    : "Each column is a node.",
  "An answer's community has the colour of the agreed one that holds most of it, or a shade of",
  "that colour. Grey nodes are left out or alone.",
].join(" ");
