// What the network panel shows. A scene has either {nodes, x, y, ties} or {bubbles, sums}.
// A small network is always shown whole. A large one opens step by step, from its communities to
// their subcommunities, and then to nodes.

const MOST_EDGES = 12_000;
const MOST_SCENE_NODES = 600;
const USUAL_PARTS = 30;

const lastScene = { keys: [] };

function currentScene() {
  const { cut, community, parts, node } = state;
  const keys = data.mostBubbles ? [cut, community, parts.at(-1), node] : [null];
  if (keys.some((key, at) => key !== lastScene.keys[at])) {
    Object.assign(lastScene, { keys, scene: newScene() });
  }
  return lastScene.scene;
}

function newScene() {
  const { cut, community, parts, node } = state;
  if (!data.mostBubbles) return { ...tiesAmong([...allNodes]), x: data.x, y: data.y };
  if (node !== null) return neighbourhoodScene(node);
  if (!community) return communitiesScene(cut);
  const { members, size } = parts.at(-1) ?? community;
  const name = `${parts.length ? "a part of " : ""}community #${community.number}`;
  if (size > MOST_SCENE_NODES && tree) return subcommunitiesScene(members, name);
  const which = size > MOST_SCENE_NODES ? `${MOST_SCENE_NODES} best connected of the ` : "";
  return {
    ...layOut(tiesAmong(leadersOf(members, MOST_SCENE_NODES))),
    title: `Network of ${name}`,
    note: `The ${which}${counted(size, "node")} of ${name}.`,
  };
}

function neighbourhoodScene(node) {
  const others = othersIn(tiesOf(node));
  const shown = bestOf(others, MOST_SCENE_NODES, (other) => graph.strengths[other]);
  const which = shown.length < others.length ? `the ${shown.length} best connected of ` : "";
  return {
    ...layOut(tiesAmong([node, ...shown]), node),
    title: `${shortLabelOf(node)} and its neighbours`,
    note: `${shortLabelOf(node)} and ${which}its ${counted(others.length, "neighbour")}.`,
  };
}

/** Of too many edges, every node keeps its first, and the rest are thinned evenly. */
function tiesAmong(nodes) {
  const slots = slotsOf([nodes]);
  const eachInner = (visit) =>
    eachTie((one, other, weight) => !slots[one] && !slots[other] && visit(one, other, weight));
  let [total, count, last] = [0, 0, -1];
  eachInner(() => total++);
  const [stride, ties] = [Math.ceil(total / MOST_EDGES), []];
  eachInner((source, target, weight) => {
    if (count++ % stride === 0 || source !== last) ties.push([source, target, weight]);
    last = source;
  });
  return { nodes, ties, total };
}

/** The ties of a `centre` pull weakly, as it is tied to every node and so tells none apart. */
function layOut(scene, centre = null) {
  const slots = new Map(scene.nodes.map((node, at) => [node, at]));
  const bodies = scene.nodes.map(() => ({ radius: 1 }));
  const springs = scene.ties
    .filter(([, , weight]) => weight > 0)
    .map(([source, target, weight]) => {
      const factor = source === centre || target === centre ? 0.3 : 1;
      return [slots.get(source), slots.get(target), factor * weight];
    });
  settle(bodies, springs);
  for (let sweep = 0; sweep < 8; sweep++) separate(bodies, -0.8);
  const along = (axis) =>
    Object.fromEntries(scene.nodes.map((node, at) => [node, bodies[at][axis]]));
  return { ...scene, x: along("x"), y: along("y") };
}

/** Each bubble starts from the middle of its members, so that it keeps its place as k changes. */
function communitiesScene({ communities }) {
  const shown = communities.slice(0, data.mostBubbles);
  const area = shown.reduce((sum, { size }) => sum + size, 0);
  const bubbles = shown.map((community, at) => {
    // A small turn for each parts those that start from one point.
    const middle = (values, turn) =>
      community.members.reduce((sum, node) => sum + values[node], 0) / community.size + turn(at);
    return {
      radius: Math.max(Math.sqrt((community.size * n) / area), Math.sqrt(n) / 90),
      x: middle(data.x, Math.cos),
      y: middle(data.y, Math.sin),
      colour: colourOf(community),
      texts: [`#${community.number}`],
      tip: communityTip(community),
      open: () => chooseCommunity(community),
    };
  });
  for (let sweep = 0; sweep < 160; sweep++) {
    for (const bubble of sweep < 100 ? bubbles : []) {
      bubble.x *= 0.9958;
      bubble.y *= 0.994;
    }
    separate(bubbles, 0.55 * Math.sqrt(n / bubbles.length));
  }
  const isAll = shown.length === communities.length;
  const which = isAll ? "" : `the ${shown.length} largest of ${whole(communities.length)} `;
  return { bubbles, sums: weightsBetween(shown), shown, note: `Bubbles are ${which}communities.` };
}

function subcommunitiesScene(members, name) {
  const { community } = state;
  const parts = subcommunitiesOf(members);
  const bubbles = parts.map((part) => {
    const names = leadersOf(part.members, 3).map(shortLabelOf);
    return {
      radius: Math.max(Math.sqrt(part.size), Math.sqrt(members.length) / 60),
      colour: colourOf(community),
      texts: [...names.slice(0, 1).filter(isWord), whole(part.size)],
      tip: `<b>${counted(part.size, "node")}</b><br>${escapeMarkup(names.join(", "))}`,
      open: () => show({ community, parts: [...state.parts, part] }),
    };
  });
  const sums = weightsBetween(parts);
  const springs = sums.flatMap((row, one) =>
    row.flatMap((sum, other) => (other < one && sum > 0 ? [[one, other, sum ** 2]] : [])),
  );
  settle(bubbles, springs);
  const gap = 0.5 * Math.sqrt(members.length / parts.length);
  for (let sweep = 0; sweep < 80; sweep++) separate(bubbles, gap);
  const note = `Bubbles are ${parts.length} subcommunities of ${name} (${counted(members.length, "node")}), each marked with its leading member or its size.`;
  return { bubbles, sums, title: `Subcommunities of ${name}`, note };
}

/** The parts at the first level that splits these nodes well, or else after the next few splits. */
function subcommunitiesOf(members) {
  const isMember = slotsOf([members]);
  const partsAt = (k) => 1 + tree.starts.subarray(1, k).filter(isSplit).length;
  const isSplit = (start) => start > members[0] && !isMember[start];
  const level = tree.levels.find((k) => partsAt(k) > 2);
  const count = level && partsAt(level) <= data.mostBubbles ? partsAt(level) : USUAL_PARTS;
  const starts = new Set(tree.starts.filter(isSplit).subarray(0, count - 1));
  const parts = [[]];
  for (const node of members) {
    if (starts.has(node)) parts.push([]);
    parts.at(-1).push(node);
  }
  return parts.map((own) => ({ members: own, size: own.length }));
}

/** Between each two groups, with both directions and both signs added up. */
function weightsBetween(groups) {
  const slots = slotsOf(groups.map(({ members }) => members));
  const sums = groups.map(() => groups.map(() => 0));
  eachTie((source, target, weight) => {
    const from = slots[source];
    const to = slots[target];
    if (from >= 0 && to >= 0 && from !== to) sums[to][from] = sums[from][to] += weight;
  });
  return sums;
}
