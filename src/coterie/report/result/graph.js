// The graph. A node is its place in the order in which every community of the tree is one run.

const n = data.rows.length;
const allNodes = new Int32Array(n).map((_, node) => node);
const nameOf = (node) => data.names[data.rows[node]];
const labelOf = (node) => data.labels[data.rows[node]] || nameOf(node);
const shortLabelOf = (node) => data.shortLabels[data.rows[node]] || labelOf(node);

/** Where each of some lists starts when they are laid end to end, and where the last ends. */
function offsetsOf(counts) {
  const offsets = new Int32Array(counts.length + 1);
  for (let at = 0; at < counts.length; at++) offsets[at + 1] = offsets[at] + counts[at];
  return offsets;
}

/** Each node's neighbours and weights, from the later neighbours that the page holds. */
function adjacencyOf({ counts, steps, weights: given }) {
  const eachEdge = (visit) => {
    for (let node = 0, edge = 0; node < n; node++) {
      for (let left = counts[node], other = node; left > 0; left--, edge++) {
        other += steps[edge];
        visit(node, other, given ? given[edge] : 1);
      }
    }
  };
  const degrees = new Int32Array(counts);
  eachEdge((_, other) => degrees[other]++);
  const offsets = offsetsOf(degrees);
  const free = offsets.slice();
  const neighbours = new Int32Array(offsets[n]);
  const weights = new Float32Array(offsets[n]);
  const strengths = new Float64Array(n);
  const add = (node, other, weight) => {
    neighbours[free[node]] = other;
    weights[free[node]++] = weight;
    strengths[node] += weight;
  };
  eachEdge((node, other, weight) => {
    add(node, other, weight);
    add(other, node, weight);
  });
  const totalStrength = strengths.reduce((sum, strength) => sum + strength, 0);
  return { eachEdge, degrees, offsets, neighbours, weights, strengths, totalStrength };
}

const graph = adjacencyOf(data.edges);

/** Visit each edge as it was given: an arc from its source, and a negative edge with its sign. */
function eachTie(visit) {
  const { counts, targets, weights } = data.ties;
  if (!counts) return graph.eachEdge(visit);
  for (let node = 0, tie = 0; node < n; node++) {
    for (let left = counts[node]; left > 0; left--, tie++) visit(node, targets[tie], weights[tie]);
  }
}

/** The ties of one node, each as {other, weight, isOut}. */
function tiesOf(node) {
  const ties = [];
  eachTie((source, target, weight) => {
    if (source === node) ties.push({ other: target, weight, isOut: true });
    else if (target === node) ties.push({ other: source, weight, isOut: false });
  });
  return ties;
}

const othersIn = (ties) => [...new Set(ties.map(({ other }) => other))];

/** For each node, which of these groups it is in, or -1. */
function slotsOf(groups) {
  const slots = new Int32Array(n).fill(-1);
  groups.forEach((members, slot) => {
    for (const node of members) if (slots[node] < 0) slots[node] = slot;
  });
  return slots;
}

const componentSizes = new Int32Array(n);
for (const component of data.components) componentSizes[component]++;
const isConnected = componentSizes.includes(n);

/** The `count` items of highest score, best first. Ties go by name. */
function bestOf(nodes, count, score) {
  const ranking = (one, other) => score(other) - score(one) || data.ranks[one] - data.ranks[other];
  // Whenever twice enough have gathered, the worse half goes, and sets a bar for the rest.
  const best = [];
  let bar = null;
  for (const node of nodes) {
    if (bar !== null && ranking(node, bar) > 0) continue;
    if (best.push(node) < 2 * count) continue;
    best.sort(ranking).splice(count);
    bar = best.at(-1);
  }
  return best.sort(ranking).slice(0, count);
}

/** How often each value of `keyOf` occurs, as [value, count], most first. */
function tally(items, keyOf) {
  const counts = new Map();
  for (const item of items) {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts].sort((one, other) => other[1] - one[1] || one[0] - other[0]);
}
