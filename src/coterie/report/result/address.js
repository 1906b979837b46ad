// The cut and what is open stand after the # of the address, so that a reload or a link keeps them.

function writeAddress() {
  const { cut, node, community } = state;
  const kept = new URLSearchParams();
  if (cut !== opening) kept.set("k", cut.k);
  if (node !== null) kept.set("node", nameOf(node));
  else if (community) kept.set("community", community.number);
  try {
    history.replaceState(null, "", location.href.replace(/#.*|$/, `${kept}` && `#${kept}`));
  } catch {
    // A page inside a sandboxed frame has no address of its own, and works without one.
  }
}

/** What does not exist on this page is passed over, as when a file was written anew. */
function readAddress() {
  const kept = new URLSearchParams(location.hash.slice(1));
  const k = Number(kept.get("k"));
  const cut = tree && Number.isInteger(k) && k >= 1 && k <= n ? cutAt(k) : opening;
  const node = kept.has("node") ? data.rows.indexOf(data.names.indexOf(kept.get("node"))) : -1;
  if (node >= 0) return { cut, node, community: cut.communities[cut.labels[node]] };
  const isNamed = ({ number }) => String(number) === kept.get("community");
  return { cut, community: cut.communities.find(isNamed) };
}
