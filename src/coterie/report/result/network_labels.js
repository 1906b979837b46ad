// Which nodes and communities get a label on the network.

const AREA_PER_NAME = 3400; // in square pixels

const isInView = (view, point) =>
  ["x", "y"].every((axis) => view[axis][0] <= point[axis] && point[axis] <= view[axis][1]);

/** The found node's name, then the communities' numbers, then what other names have room. */
function networkLabels(scene, view, markers, rings, namesInside) {
  const inView = scene.nodes.filter((node) => isInView(view, markers.get(node)));
  const markersOf = (nodes) => nodes.map((node) => markers.get(node));
  const { annotations, place } = labelPlacer(view, markersOf(inView));
  if (rings.length && !namesInside)
    place(rings, shortLabelOf(state.node), CHOSEN_LABEL, () => true);
  const isShown = new Set(inView);
  const visible = (nodes) => Array.from(nodes).filter((node) => isShown.has(node));
  const isWhole = scene.nodes.length === n;
  const open = isWhole ? state.community : null;
  for (const community of open ? [open] : communitiesIn(inView).slice(0, 40)) {
    const members = visible(community.members);
    const own = members.filter((node) => communityOf(node) === community);
    const isMinor = community !== open && members.length < inView.length / 100;
    if (!members.length || isMinor || (!isWhole && members.length === inView.length)) continue;
    const bordercolor = colourOf(state.colouring ? null : community);
    const anchors = markersOf(topNodes(scene, own.length ? own : members));
    const style = { bgcolor: "white", bordercolor, borderpad: 1, weight: 600 };
    place(anchors, `#${community.number}`, style, () => true);
  }
  // A larger picture has room for more names. In a crowd, only the best connected get one.
  const [width, height] = [view.x, view.y].map(([low, high]) => (high - low) * view.scale);
  const most = Math.round((width * height) / AREA_PER_NAME);
  const named = open ? visible(open.members) : inView;
  const isCrowded = inView.length > 3 * most || named.length > most;
  const count = namesInside ? 0 : !isCrowded ? most : open || !isWhole ? 12 : 0;
  const mayCover = () => isCrowded && !isWhole;
  for (const node of count ? bestOf(named, count, (node) => graph.strengths[node]) : []) {
    if (node !== state.node) place(markersOf([node]), shortLabelOf(node), {}, mayCover);
  }
  return annotations;
}

/** A few nodes at the top of the main cluster of these, to hang a label on. */
function topNodes(scene, members) {
  const middle = (values) =>
    members.map((node) => values[node]).sort((one, other) => one - other)[members.length >> 1];
  const away = (node, x, y) => Math.hypot(scene.x[node] - x, scene.y[node] - y);
  const [middleX, middleY] = [middle(scene.x), middle(scene.y)];
  const [core] = bestOf(members, 1, (node) => -away(node, middleX, middleY));
  const top = scene.y[core] + 1.5 * Math.sqrt(members.length);
  return bestOf(members, 4, (node) => -away(node, scene.x[core], top));
}
