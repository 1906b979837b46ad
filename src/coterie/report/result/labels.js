// Labels on the network, none over another.

const AREA_PER_NAME = 3400; // in square pixels

/** The found node's name, then the communities' numbers, then what other names have room. */
function networkLabels(scene, view, sizeOf, namesInside) {
  const pixelOf = (node) => ({
    x: (scene.x[node] - view.x[0]) * view.scale,
    y: (scene.y[node] - view.y[0]) * view.scale,
  });
  const [width, height] = [view.x, view.y].map(([low, high]) => (high - low) * view.scale);
  const isInView = ({ x, y }, across = 0, up = 0) =>
    x >= across && x <= width - across && y >= up && y <= height - up;
  const inView = scene.nodes.filter((node) => isInView(pixelOf(node)));
  const markers = inView.map((node) => ({
    ...pixelOf(node),
    width: sizeOf(node) - 1,
    height: sizeOf(node) - 1,
  }));
  const [labels, taken] = [[], []];

  /** Put a label beside one of the nodes, where it covers no label and the fewest markers. */
  function place(nodes, text, style, mayCover = false) {
    const box = { width: textWidth(text, 11) + 7, height: 16 };
    const sides = nodes.flatMap((node) => {
      const { x, y } = pixelOf(node);
      const [across, up] = [box.width, box.height].map(
        (extent) => (extent + sizeOf(node)) / 2 + (node === state.node ? 5 : 1),
      );
      return [
        [x, y + up],
        [x + across, y],
        [x - across, y],
        [x, y - up],
      ].map(([x, y]) => ({ ...box, x, y }));
    });
    const [best] = sides
      .filter(
        (side) =>
          isInView(side, box.width / 2, box.height / 2) &&
          !taken.some((label) => meet(side, label)),
      )
      .map((side) => ({ side, covered: markers.filter((marker) => meet(side, marker)).length }))
      .sort((one, other) => one.covered - other.covered);
    if (!best || (best.covered && !mayCover)) return;
    const { side } = best;
    taken.push(side);
    const [x, y] = [view.x[0] + side.x / view.scale, view.y[0] + side.y / view.scale];
    labels.push({
      x,
      y,
      text: plain(text),
      showarrow: false,
      borderpad: 1,
      bgcolor: "#ffffffd0",
      font: { size: 11 },
      ...style,
    });
  }

  if (state.node !== null && !namesInside) {
    place(
      [state.node],
      shortLabelOf(state.node),
      { bgcolor: INK, font: { size: 11, color: "white" } },
      true,
    );
  }
  const isShown = new Set(inView);
  const visible = (nodes) => Array.from(nodes).filter((node) => isShown.has(node));
  const isWhole = scene.nodes.length === n;
  const open = isWhole ? state.community : null;
  for (const community of open ? [open] : communitiesIn(inView).slice(0, 40)) {
    const members = visible(community.members);
    const own = members.filter((node) => homeOf(node) === community);
    const isMinor = community !== open && members.length < inView.length / 100;
    if (!members.length || isMinor || (!isWhole && members.length === inView.length)) continue;
    const style = {
      bgcolor: "white",
      bordercolor: colourOf(state.colouring ? null : community),
      font: { size: 11, weight: 600 },
    };
    place(crest(scene, own.length ? own : members), `#${community.number}`, style, true);
  }
  // A larger picture has room for more names. In a crowd, only the best connected get one.
  const most = Math.round((width * height) / AREA_PER_NAME);
  const named = open ? visible(open.members) : inView;
  const isCrowded = inView.length > 3 * most || named.length > most;
  const count = namesInside ? 0 : !isCrowded ? most : open || !isWhole ? 12 : 0;
  for (const node of count ? bestOf(named, count, (node) => graph.strengths[node]) : []) {
    if (node !== state.node) place([node], shortLabelOf(node), {}, isCrowded && !isWhole);
  }
  return labels;
}

/** A few nodes at the top of the main cluster of these, to hang a label on. */
function crest(scene, members) {
  const middle = (values) =>
    members.map((node) => values[node]).sort((one, other) => one - other)[members.length >> 1];
  const away = (node, x, y) => Math.hypot(scene.x[node] - x, scene.y[node] - y);
  const [middleX, middleY] = [middle(scene.x), middle(scene.y)];
  const [core] = bestOf(members, 1, (node) => -away(node, middleX, middleY));
  const top = scene.y[core] + 1.5 * Math.sqrt(members.length);
  return bestOf(members, 4, (node) => -away(node, scene.x[core], top));
}
