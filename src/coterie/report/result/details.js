// The side panel: a node, a community, or else the nodes whose place is in doubt.

const FIRST_NAMES = 200;
const FIRST_ROWS = 6;
const FIRST_UNCERTAIN = 100;
const SURE = 0.9;

const part = (title, ...content) => [element("h3", {}, title), ...content];
const shareBar = (share, text = percent(share)) => [
  meter(share),
  element("span", { class: "share" }, text),
];

/** A row with two sides for each item. `first(count)` gives the first few of `total`. */
function pairList(total, count, first, sidesOf) {
  const span = (side) => element("span", {}, side);
  const rowOf = (item) => element("li", {}, sidesOf(item).map(span));
  return fillSome(element("ul"), total, count, (most) => first(most).map(rowOf));
}

const pairsOf = (items, sidesOf) =>
  pairList(items.length, FIRST_ROWS, (count) => items.slice(0, count), sidesOf);

/** By default, links to nodes. `first(count)` gives the first few of `total`. */
function nameList(total, first, show = nodeLink) {
  const itemsUpTo = (count) => Array.from(first(count), (item) => show(item));
  return fillSome(element("div", { class: "names" }), total, FIRST_NAMES, itemsUpTo);
}

/** What the ties of a node add up to: its weight, or else a number of edges or arcs. */
const measure = data.ties.weighted ? "weight" : data.ties.directed ? "arcs" : "edges";

/** Where some nodes' positive ties lead. A tie to a node of several communities counts for each. */
function sharesByCommunity(nodes, except) {
  const [slots, weights] = [slotsOf([nodes]), new Map()];
  let total = 0;
  const lead = (other, weight) => {
    total += weight;
    for (const community of communitiesOf(state.cut, other)) {
      if (community !== except) weights.set(community, (weights.get(community) ?? 0) + weight);
    }
  };
  eachTie((source, target, weight) => {
    if (weight > 0 && !slots[source]) lead(target, weight);
    if (weight > 0 && !slots[target]) lead(source, weight);
  });
  const heaviest = [...weights].sort(
    (one, other) => other[1] - one[1] || one[0].number - other[0].number,
  );
  const what = sentences(data.ties.signed && "positive", measure);
  const sidesOf = ([community, weight]) => [communityLink(community), shareBar(weight / total)];
  return (
    heaviest.length > 0 &&
    part(
      `Share of its ${what}${data.ties.directed ? ", in and out," : ""} by community`,
      pairsOf(heaviest, sidesOf),
    )
  );
}

/** A list of those of the nodes whose confidence is in doubt, if there are any. */
function uncertainNodes(nodes, count) {
  const { confidence } = state.cut;
  const uncertain = confidence ? nodes.filter((node) => confidence[node] < SURE) : [];
  const least = (most) => bestOf(uncertain, most, (node) => -confidence[node]);
  const sidesOf = (node) => [
    [swatch(communityOf(node).style), nodeLink(node)],
    shareBar(confidence[node], confidence[node].toFixed(2)),
  ];
  return uncertain.length > 0 && pairList(uncertain.length, count, least, sidesOf);
}

const amount = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 }).format;

function tieFact(title, ties) {
  const sum = (some) =>
    amount(data.ties.unit * some.reduce((total, { weight }) => total + Math.abs(weight), 0));
  const [out, into] = [true, false].map((way) => ties.filter(({ isOut }) => isOut === way));
  const text = data.ties.directed ? `${sum(out)} out, ${sum(into)} in` : sum(ties);
  return [title[0].toUpperCase() + title.slice(1), text];
}

function neighbourList(kind, ties) {
  const others = othersIn(ties);
  const strongest = (count) => bestOf(others, count, (other) => graph.strengths[other]);
  return (
    others.length > 0 && part(counted(others.length, kind), nameList(others.length, strongest))
  );
}

function nodeDetails(node) {
  const { cut } = state;
  const { strengths } = data.opening;
  const homes = communitiesOf(cut, node).flatMap((community, at) => [
    communityLink(community),
    strengths ? ` (${percent(strengths[membershipOffsets[node] + at])}) ` : " ",
  ]);
  const ties = tiesOf(node);
  const [positive, negative] = [1, -1].map((sign) => ties.filter((tie) => sign * tie.weight > 0));
  const facts = [
    labelOf(node) !== nameOf(node) && ["Id", nameOf(node)],
    ["Community", homes.length ? homes : "none"],
    data.modes?.sides[node] >= 0 && ["Mode", data.modes.titles[data.modes.sides[node]]],
    tieFact(sentences(data.ties.signed && "positive", measure), positive),
    data.ties.signed && tieFact(`negative ${measure}`, negative),
    cut.confidence && ["Confidence", cut.confidence[node].toFixed(2)],
    ...data.attributes.map(({ title, codes, values }) => [title, values[codes[node]]]),
  ];
  return [
    factList(facts),
    sharesByCommunity([node]),
    neighbourList(data.ties.signed ? "positive neighbour" : "neighbour", positive),
    neighbourList("negative neighbour", negative),
  ];
}

function testSides({ value, count, expected, q_value: q }) {
  const rounded = q < 0.001 ? q.toExponential(0) : q.toFixed(3);
  const against = expected < 0.1 ? expected.toPrecision(1) : expected.toFixed(1);
  return [
    value,
    `${whole(count)} against ${against}, q ${q < 1e-300 ? "< 1e-300" : `= ${rounded}`}`,
  ];
}

function communityDetails(community) {
  const { members, size } = community;
  const { attribute, cut } = state;
  const strays = members.filter((node) => cut.strays?.[node]).length;
  const unsure = uncertainNodes(members, FIRST_ROWS);
  const valueSides = ([code, share]) => [attribute.values[code], shareBar(share)];
  const enriched = currentEnrichment()?.byCommunity.get(community.number);
  const origin = cut === opening && data.previous?.origins[community.number];
  return [
    origin && note(`Since the previous result: ${origin}.`),
    strays > 0 &&
      note(
        `${counted(strays, "node")} of small components, with no path to the rest, ride along here.`,
      ),
    part(
      `${counted(size, "member")}, best connected first`,
      nameList(size, (count) => leadersOf(members, count)),
    ),
    attribute && part(`Make-up by ${attribute.title}`, pairsOf(makeUp(members), valueSides)),
    enriched && part("Enriched: members against those expected", pairsOf(enriched, testSides)),
    sharesByCommunity(members, community),
    unsure && part("Least certain members", unsure),
  ];
}

/** The nodes whose number is another than in the previous result, and the numbers that ended. */
function changeDetails() {
  if (!data.previous) return [];
  const { labels, died } = data.previous;
  const hasMoved = (node) => labels[node] >= 0 && labels[node] !== communityOf(node).number;
  const moved = isCover ? [] : [...allNodes].filter(hasMoved);
  const sidesOf = (node) => [
    nodeLink(node),
    [`#${labels[node]} → `, communityLink(communityOf(node))],
  ];
  const tag = (number) => element("span", {}, `#${number}`);
  const ended = nameList(died.length, (count) => died.slice(0, count), tag);
  return [
    moved.length > 0 && part(`${counted(moved.length, "node")} moved`, pairsOf(moved, sidesOf)),
    state.cut === opening && died.length > 0 && part("Communities that ended", ended),
  ];
}

function overview() {
  const { cut } = state;
  const invitation = note("Choose a community or find a node to see more of it here.");
  if (isCover) {
    const inCommunities = (title, test) => {
      const nodes = allNodes.filter((node) => test(data.opening.counts[node]));
      const first = (count) => bestOf(nodes, count, (node) => data.opening.counts[node]);
      return part(`${counted(nodes.length, "node")} in ${title}`, nameList(nodes.length, first));
    };
    return [
      "Overlaps",
      inCommunities("several", (count) => count > 1),
      inCommunities("none", (count) => !count),
      invitation,
    ];
  }
  if (!cut.confidence) {
    const advice = isNoise
      ? "The graph is no different from noise, so no cut of it is to be trusted, and none is rated."
      : "For stability and uncertain nodes, make the page again with confidence turned on.";
    return ["Details", invitation, tree?.tested && !isRated && note(advice)];
  }
  const unsure = cut.confidence.filter((value) => value < data.unsure).length;
  const least = uncertainNodes(allNodes, FIRST_UNCERTAIN);
  const count = least
    ? `Those below ${SURE} are listed, and ${whole(unsure)} of them are below ${data.unsure}.`
    : `Every node has at least ${SURE}.`;
  return [
    "Uncertain nodes",
    note(`Confidence is how often a node stays with its community. ${count}`),
    least,
    invitation,
  ];
}

function drawDetails() {
  const { node, community } = state;
  const [title, ...content] =
    node !== null
      ? [labelOf(node), ...nodeDetails(node)]
      : community
        ? [
            [swatch(community.style), `Community #${community.number}`],
            ...communityDetails(community),
          ]
        : [...overview(), ...changeDetails()];
  const close = (node !== null || community !== null) && link(() => chooseCommunity(null), "Close");
  const panel = byId("details");
  const hadFocus = panel.contains(document.activeElement);
  fill(panel, spreadRow(element("h2", {}, title), close), content);
  if (hadFocus) panel.focus({ preventScroll: true });
}
