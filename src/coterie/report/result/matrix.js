// The adjacency matrix. With more nodes than pixels, a cell stands for many pairs.

const MOST_CELLS = 200;

/** The run of nodes that is shown: all, or those around an open community too small to see. */
function matrixWindow() {
  const own =
    state.community?.members.filter((node) => communityOf(node) === state.community) ?? [];
  const isSmall = n > MOST_CELLS && own.length > 0 && own.length < n / 12;
  const span = isSmall ? Math.max(2 * own.length, 60) : n;
  const start = isSmall ? clamp(own[own.length >> 1] - (span >> 1), 0, n - span) : 0;
  return { start, span, cells: Math.min(span, MOST_CELLS) };
}

/** How dark each cell is, from 0 to 1; or down to -1, where negative edges outweigh the rest. */
function matrixShades({ start, span, cells }) {
  const sums = new Float32Array(cells * cells);
  const cellOf = (node) => Math.floor(((node - start) * cells) / span);
  eachTie((source, target, weight) => {
    if (Math.min(source, target) < start || Math.max(source, target) >= start + span) return;
    sums[cellOf(source) * cells + cellOf(target)] += weight;
    if (!data.ties.directed) sums[cellOf(target) * cells + cellOf(source)] += weight;
  });
  const filled = sums.filter(Boolean).map(Math.abs).sort();
  const [least, most] = [filled[0], filled.at(-1)];
  const floor = filled.length > sums.length / 3 && cells < span ? 0.03 : 0.3;
  const shade = (sum) =>
    most > least
      ? floor + (1 - floor) * (Math.log(sum / least) / Math.log(most / least)) ** 1.3
      : 1;
  return sums.map((sum) => sum && Math.sign(sum) * shade(Math.abs(sum)));
}

/** Edges inside a community have its colour, on a tint of it. The others are grey. */
function matrixImage({ start, span, cells }, shades) {
  const nodes = Array.from(
    { length: cells },
    (_, cell) => start + Math.floor(((cell + 0.5) * span) / cells),
  );
  const [homes, sets] = [
    nodes.map(communityOf),
    nodes.map((node) => communitiesOf(state.cut, node)),
  ];
  const inks = homes.map((home) => channelsOf(colourOf(home)));
  const [grey, positive, negative] = [MUTED, palette.positive, palette.negative].map(channelsOf);
  const image = new ImageData(cells, cells);
  homes.forEach((home, row) => {
    homes.forEach((other, column) => {
      const at = row * cells + column;
      const shade = Math.abs(shades[at]);
      const isInside = sets[row].some((each) => sets[column].includes(each));
      const darkness = isInside ? 0.14 * (home === other) + 0.86 * shade ** 0.7 : 0.8 * shade;
      const depth = cells < span ? 1 - 0.35 * shade : 1; // small cells need a deeper ink
      const bySign = data.ties.signed && shade && (shades[at] > 0 ? positive : negative);
      image.data.set(bySign || (isInside ? inks[row].map((ink) => ink * depth) : grey), 4 * at);
      image.data[4 * at + 3] = 255 * darkness * (isDimmed(home) && isDimmed(other) ? 0.4 : 1);
    });
  });
  const canvas = element("canvas", { width: cells, height: cells });
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas.toDataURL();
}

function drawMatrix(target) {
  const margin = { l: 30, t: 18, r: 1, b: 1 };
  const shown = matrixWindow();
  const { start, span, cells } = shown;
  const blocks = state.cut.communities.flatMap((community) => {
    if (community.size < span / 100) return [];
    const own = community.members.filter(
      (node) => node >= start && node < start + span && communityOf(node) === community,
    );
    return own.length
      ? [{ community, size: own.length, middle: own[own.length >> 1] + (own.length % 2) / 2 }]
      : [];
  });
  margin.l =
    10 + Math.max(10, ...blocks.map(({ community }) => textWidth(`#${community.number}`, 10)));
  const side = Math.min(
    target.clientWidth - margin.l - margin.r,
    target.clientHeight - margin.t - margin.b,
  );
  margin.b = target.clientHeight - margin.t - side;
  margin.r = target.clientWidth - margin.l - side;
  blocks.sort((one, other) => isDimmed(one.community) - isDimmed(other.community));
  const axis = (width) => {
    const boxOf = (block) => ({
      ...block,
      x: (block.middle * side) / span,
      y: 0,
      width,
      height: 1,
    });
    const ticks = uncrowded(blocks.map(boxOf));
    return labelledAxis(
      ticks.map(({ middle }) => middle),
      ticks.map(({ community }) => `#${community.number}`),
      { size: 10, color: MUTED },
      { tickangle: 0, showline: true, mirror: true, linecolor: RULE },
    );
  };
  const step = span / cells;
  const source = matrixImage(shown, matrixShades(shown));
  const picture = {
    type: "image",
    source,
    x0: start + step / 2,
    y0: start + step / 2,
    dx: step,
    dy: step,
    hoverinfo: "skip",
  };
  // An unseen marker on each block takes the clicks.
  const handles = blocks.map(({ middle, size, community }) => ({
    x: middle,
    y: middle,
    size: (size * side) / span,
    opacity: 0,
    tip: communityTip(community),
  }));
  const at = state.node + 0.5;
  const cross = [
    [0, at, n, at],
    [at, 0, at, n],
  ];
  target.pick = (at) => chooseCommunity(blocks[at].community);
  return draw(target, [picture, markerTrace(handles)], {
    margin,
    dragmode: false,
    shapes: state.node === null ? [] : onTop(strokes(cross, INK, 1, 0.6)),
    xaxis: { ...axis(margin.l), range: [start, start + span], side: "top" },
    yaxis: { ...axis(13), range: [start + span, start], scaleanchor: false },
  });
}

function matrixNote() {
  const { span, cells } = matrixWindow();
  const nodes =
    span < n ? `The ${whole(span)} nodes around #${state.community.number}` : "All nodes";
  const cell =
    cells < span
      ? `A cell sums the edges of up to ${whole(Math.ceil(span / cells))} nodes a side`
      : "A cell is an edge";
  return sentences(
    `${nodes}, in ${tree ? "the tree's order" : "order of community"}.`,
    `${cell}; ${data.ties.signed ? "blue ones are positive, and red negative" : "grey ones join two communities"}.`,
    data.ties.directed && "Arcs run from row to column.",
  );
}
