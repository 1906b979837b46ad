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
  const count = data.colours.length;
  const stripes = {
    type: "heatmap",
    z: rows.map(({ styles }) => Array.from(styles)),
    x0: data.n / data.places.length / 2,
    dx: data.n / data.places.length,
    zmin: -0.5,
    zmax: count - 0.5,
    colorscale: data.colours.flatMap((colour, style) =>
      [style, style + 1].map((edge) => [edge / count, style === NO_STYLE ? "#e9ebef" : colour]),
    ),
    showscale: false,
    hoverinfo: "text",
    text: rows.map((row) => Array.from(data.places, (_, node) => tipOf(node, row))),
  };
  const { heights, lines } = data.consensus;
  const level = ((heights[state.k - 2] ?? 1) + (heights[state.k - 1] ?? 0)) / 2;
  const across = (y, more) => ({
    type: "line",
    xref: "paper",
    x0: 0,
    x1: 1,
    y0: y,
    y1: y,
    ...more,
  });
  const ticks = ["consensus", ...ticksOn(target)];
  const still = { fixedrange: true, showgrid: false, zeroline: false, ticks: "" };
  byId("k").textContent = `k = ${whole(state.k)}`;
  byId("reset").disabled = state.k === data.consensus.k;
  return draw(target, [stripes, { x: [], y: [], yaxis: "y2" }], {
    height,
    margin: { l: widthOf(ticks) + 14, r: 0, t: 10, b: 0 },
    xaxis: hiddenAxis([0, data.n]),
    yaxis: {
      ...still,
      domain: [0, split],
      range: [rows.length - 0.5, -0.5],
      tickvals: rows.map((_, at) => at),
      ticktext: ticks.map((tick, at) => (at ? `${plain(tick)} ` : `<b>${tick}</b> `)),
      tickfont: { size: stripeHeight < 20 ? 11 : 12 },
    },
    yaxis2: {
      ...still,
      domain: [split, 1],
      range: [0, 1.02],
      tickvals: [0.25, 0.5, 0.75, 1],
      ticktext: ["75% ", "50% ", "25% ", "0% "],
      tickfont: { size: 11, color: MUTED },
    },
    shapes: [
      ...strokes(lines, INK, 1.1).map((shape) => ({ ...shape, yref: "y2" })),
      across(level, { yref: "y2", line: { color: "#d55e00", width: 1.5, dash: "dash" } }),
      ...rows.map((_, at) => across(at + 0.5, { line: { color: "white", width: at ? 2 : 6 } })),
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
