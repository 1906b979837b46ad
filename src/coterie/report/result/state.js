// What the views share: the state that they all show, and small pieces of it drawn.

const groupings = data.attributes.filter(({ areGroups }) => areGroups);
const firstAttribute =
  groupings.find(({ title }) => title === data.askedEnrichment?.title) ?? groupings[0];
const state = {
  cut: opening,
  community: null,
  parts: [], // the subcommunities that were opened inside it, each inside the last
  node: null,
  attribute: firstAttribute, // for the make-up of communities
  colouring: null, // the attribute that colours the nodes, if the communities do not
  zoom: null,
};

const styleOf = (community) => community?.style ?? palette.noStyle;
const colourOf = (community) => palette.colours[styleOf(community)];
const communityOf = (node) => state.cut.communities[state.cut.labels[node]];
const isDimmed = (community) => state.community !== null && community !== state.community;
const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
const numbersOf = (communities) => communities.map(({ number }) => `#${number}`).join(", ");

function inkOn(colour) {
  const [red, green, blue] = channelsOf(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue < 135 ? "white" : INK;
}

const meter = (share) => element("meter", { value: share, "aria-hidden": "true" });
const nodeLink = (node) => link(() => chooseNode(node), labelOf(node) || '""');
const communityLink = (community) =>
  link(() => chooseCommunity(community), swatch(community.style), `#${community.number}`);

function communityTip({ number, size, leaders }) {
  const names = leaders.slice(0, 3).map((node) => escapeMarkup(shortLabelOf(node)));
  return `<b>Community #${number}</b>, ${counted(size, "node")}<br>${names.join(", ")}`;
}

/** The values of the chosen attribute among some nodes, as [code, share], most first. */
function makeUp(members) {
  const counts = tally(members, (node) => state.attribute.codes[node]);
  counts.sort((one, other) => (one[0] === 0) - (other[0] === 0));
  return counts.map(([code, count]) => [code, count / members.length]);
}

/** The tests that the cut has, as {title, byCommunity}: those asked for, or the attribute's. */
function currentEnrichment() {
  const { attribute, cut } = state;
  const asked = cut === opening ? data.askedEnrichment : null;
  const isAsked = asked && attribute === firstAttribute;
  const tests = isAsked
    ? asked.tests
    : attribute?.enrichment?.[cut === opening ? "opening" : cut.k];
  if (!tests) return null;
  tests.byCommunity ??= tests.community.reduce((lists, number, at) => {
    const test = Object.fromEntries(Object.entries(tests).map(([key, all]) => [key, all[at]]));
    return lists.set(number, [...(lists.get(number) ?? []), test]);
  }, new Map());
  return { title: (isAsked ? asked : attribute).title, byCommunity: tests.byCommunity };
}

const foldEnrichment = ({ count, expected }) => `×${(count / expected).toFixed(1)}`;

/** Each community with its leading member, if that is known by a word, and its size. */
function communityLegend(communities, haveShapes) {
  const groups = communities.map(({ number, size, style, leaders: [leader] }) => {
    const name = isWord(shortLabelOf(leader)) && shortLabelOf(leader);
    return { text: sentences(`#${number}`, name), size, style };
  });
  return groupLegend(groups, haveShapes);
}

// A name that is a number would be lost among the other numbers.
const isWord = (name) => /\p{L}/u.test(name);
