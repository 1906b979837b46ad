// A cut is {k, communities, labels, strays, confidence, remark}, and this is the one place where
// the page computes one. Its measures are those of the library: see core/partition.py,
// core/confidence.py and metrics/quality.py. A label is the index of a community, largest first.

const tree = data.tree;
const isCover = data.opening.isCover;
const isNoise = Boolean(tree?.tested && !tree.levels.length);

/** The first k branches, from left to right, each with its run of nodes. */
function runsAt(k) {
  const branches = allNodes.slice(0, k).sort((one, other) => tree.starts[one] - tree.starts[other]);
  return Array.from(branches, (branch, at) => ({
    branch,
    style: tree.styles[branch],
    members: allNodes.subarray(tree.starts[branch], at + 1 < k ? tree.starts[branches[at + 1]] : n),
  }));
}

function partitionAt(k) {
  const communities = runsAt(k);
  for (const community of communities) {
    community.firstName = community.members.reduce(
      (least, node) => Math.min(least, data.ranks[node]),
      n,
    );
  }
  communities.sort(
    (one, other) => other.members.length - one.members.length || one.firstName - other.firstName,
  );
  const labels = new Int32Array(n);
  communities.forEach((community, index) => {
    community.number = index;
    labels.fill(index, community.members[0], community.members[0] + community.members.length);
  });
  return { k, communities, labels };
}

/** As in core/changes.py: earlier numbers go to communities by falling Jaccard index. */
function inheritNumbers(communities) {
  const { labels, leastOverlap, nextNumber } = data.previous;
  const earlierSizes = new Map(tally(labels, (number) => number));
  const pairs = communities.flatMap((community) => {
    const known = community.members.filter((node) => labels[node] >= 0);
    return tally(known, (node) => labels[node]).map(([number, shared]) => {
      const jaccard = shared / (earlierSizes.get(number) + known.length - shared);
      return { community, number, jaccard };
    });
  });
  pairs.sort((one, other) => other.jaccard - one.jaccard || one.number - other.number);
  const [inherited, taken] = [new Map(), new Set()];
  for (const { community, number, jaccard } of pairs) {
    if (jaccard < leastOverlap || inherited.has(community) || taken.has(number)) continue;
    inherited.set(community, number);
    taken.add(number);
  }
  let next = nextNumber;
  for (const community of communities) community.number = inherited.get(community) ?? next++;
}

function cutAt(k) {
  if (k === opening.k && !opening.remark) return opening;
  const cut = partitionAt(k);
  const { communities } = cut;
  if (data.previous) inheritNumbers(communities);
  const rating = tree.draws ? support(communities, drawsNear(k)) : storedRating(tree.ratings[k]);
  return measureCut({ ...cut, strays: straysIn(communities), remark: "" }, rating);
}

/** Marks the nodes that ride along with a component at least three times as large as their own. */
function straysIn(communities) {
  const strays = new Uint8Array(n);
  const sizeOf = (node) => componentSizes[data.components[node]];
  for (const { members } of isConnected ? [] : communities) {
    const largest = members.reduce((most, node) => Math.max(most, sizeOf(node)), 0);
    for (const node of members) strays[node] = 3 * sizeOf(node) <= largest;
  }
  return strays;
}

const membershipOffsets = offsetsOf(data.opening.counts);

function openingCut() {
  const { k, numbers, styles, memberships, labels, strays, remark, rating } = data.opening;
  const communities = Array.from(styles, (style, at) => ({
    number: numbers[at],
    style,
    members: [],
  }));
  for (let node = 0; node < n; node++) {
    for (let at = membershipOffsets[node]; at < membershipOffsets[node + 1]; at++) {
      communities[memberships[at]].members.push(node);
    }
  }
  return measureCut({ k, communities, labels, strays, remark }, storedRating(rating));
}

/** The communities that a node is in. */
function communitiesOf(cut, node) {
  if (!isCover) return [cut.communities[cut.labels[node]]];
  const [from, to] = [membershipOffsets[node], membershipOffsets[node + 1]];
  return Array.from(data.opening.memberships.subarray(from, to), (at) => cut.communities[at]);
}

function storedRating(rating) {
  if (!rating) return null;
  const confidence = Float64Array.from(rating.codes, (code) => rating.values[code]);
  return { confidence, stability: rating.stability };
}

function drawsNear(k) {
  const levels = Math.max(tree.levels.length, 1);
  const level = tree.levels.filter((coarse, at) => coarse * tree.levels[at + 1] < k * k).length;
  const count = tree.draws.length / levels;
  return tree.draws.slice(level * count, (level + 1) * count);
}

/** As in core/confidence.py: a community's match is a group of which it holds at least half. */
function support(communities, draws) {
  const agreements = new Float64Array(n);
  const overlaps = new Float64Array(communities.length);
  const [counts, sizes] = [new Int32Array(n), new Int32Array(n)];
  for (const draw of draws) {
    sizes.fill(0);
    for (const group of draw) sizes[group]++;
    communities.forEach(({ members }, number) => {
      let [match, shared] = [-1, 0];
      for (const node of members) counts[draw[node]]++;
      for (const node of members) {
        const [group, count] = [draw[node], counts[draw[node]]];
        const isBetter = count > shared || (count === shared && group < match);
        if (isBetter && 2 * count >= sizes[group]) [match, shared] = [group, count];
      }
      for (const node of members) {
        counts[draw[node]] = 0;
        if (draw[node] === match) agreements[node]++;
      }
      if (shared) overlaps[number] += shared / (members.length + sizes[match] - shared);
    });
  }
  const mean = (sum) => sum / draws.length;
  return { confidence: agreements.map(mean), stability: overlaps.map(mean) };
}

const marked = new Int32Array(n);
const weightsInside = new Float32Array(n);
let mark = 0;

/** What lies inside some nodes. Until the next call, `weightsInside` has each one's weight to the rest. */
function sumEdges(members) {
  const { offsets, neighbours, weights, strengths, degrees } = graph;
  let [innerEnds, ends, innerWeight, weight] = [0, 0, 0, 0];
  mark++;
  for (const node of members) marked[node] = mark;
  for (const node of members) {
    let inside = 0;
    for (let edge = offsets[node]; edge < offsets[node + 1]; edge++) {
      if (marked[neighbours[edge]] !== mark) continue;
      inside += weights[edge];
      innerEnds++;
    }
    weightsInside[node] = inside;
    innerWeight += inside;
    ends += degrees[node];
    weight += strengths[node];
  }
  return { innerEnds, ends, innerWeight, weight };
}

/** The members with the most weight inside their community. */
function leadersOf(members, count) {
  sumEdges(members);
  return bestOf(members, count, (node) => weightsInside[node]);
}

function measureCut(cut, rating) {
  const total = graph.totalStrength;
  cut.modularity = 0;
  cut.confidence = rating?.confidence;
  cut.communities.forEach((community, index) => {
    const { innerEnds, ends, innerWeight, weight } = sumEdges(community.members);
    const size = community.members.length;
    community.size = size;
    community.inside = size > 1 ? innerEnds / (size * (size - 1)) : null;
    community.outside = size < n ? (ends - innerEnds) / (size * (n - size)) : null;
    community.stability = rating?.stability[index];
    community.leaders = bestOf(community.members, 4, (node) => weightsInside[node]);
    if (total) cut.modularity += innerWeight / total - (weight / total) ** 2;
  });
  return cut;
}

const opening = openingCut();
