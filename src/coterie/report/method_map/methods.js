// The map's methods, each with its edges, and what the reader has chosen.

const state = { method: null, trait: "", faster: false };
const styleOf = (group) => (group ? (group - 1) % palette.noStyle : palette.noStyle);
const withSpaces = (name) => name.replaceAll("_", " ");

const methods = data.nodes.map((node, at) => ({
  ...node,
  at,
  style: styleOf(node.groups[0]),
  edges: new Map(),
}));
const named = new Map(methods.map((each) => [each.method, each]));
for (const edge of data.edges) {
  const [source, target] = [named.get(edge.source), named.get(edge.target)];
  source.edges.set(target, edge);
  target.edges.set(source, edge);
}

const twoDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 }).format;

function duration({ seconds, timedOut }) {
  if (seconds === null) return "not timed";
  const time = seconds < 1 ? `${twoDigits(1000 * seconds)} ms` : `${twoDigits(seconds)} s`;
  return timedOut ? `> ${time}` : time;
}
