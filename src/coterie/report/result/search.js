// Finding a node by its label or its name, however those are typed.

const FIRST_MATCHES = 8;

let searchKeys = null;

/** The nodes that have every word of the text, and a score that puts the closest first. */
function matchesOf(text) {
  const textsOf = (node) => [...new Set([labelOf(node), nameOf(node)])];
  searchKeys ??= Array.from(allNodes, (node) => ` ${textsOf(node).map(searchKey).join(" ")} `);
  const [wanted, words] = [searchKey(text), text.split(/\s+/).map(searchKey)];
  const isMatch = wanted
    ? (node) => words.every((word) => searchKeys[node].includes(word))
    : (node) => textsOf(node).some((own) => own.includes(text.trim()));
  const forms = [wanted, ` ${wanted}`, ` ${wanted} `];
  const scores = new Uint8Array(n);
  const nodes = allNodes.filter(isMatch);
  for (const node of nodes) {
    const isExact = labelOf(node) === text || nameOf(node) === text;
    scores[node] = isExact + forms.filter((form) => searchKeys[node].includes(form)).length;
  }
  return { nodes, score: (node) => scores[node] };
}

function setUpSearch() {
  const [field, list] = [byId("search"), byId("matches")];
  const choose = (node) => {
    field.value = labelOf(node);
    field.focus();
    list.hidden = true;
    chooseNode(node);
  };
  const button = (node) =>
    element(
      "button",
      { onclick: () => choose(node) },
      labelOf(node),
      labelOf(node) !== nameOf(node) && element("span", { class: "note" }, ` · id ${nameOf(node)}`),
    );
  field.oninput = () => {
    list.hidden = !field.value;
    if (list.hidden) return;
    const { nodes, score } = matchesOf(field.value);
    const first = (count) => bestOf(nodes, count, score).map(button);
    if (nodes.length) fillSome(list, nodes.length, FIRST_MATCHES, first);
    else fill(list, note("No node has that in its name."));
  };
  byId("finder").onkeydown = (event) => {
    const places = [field, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") list.hidden = true;
    else if (step) places[places.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === field && field.value) places[1]?.click();
    if (step) event.preventDefault();
  };
  // Keeps the focus in the field, where a browser would drop it before the click arrives.
  list.onmousedown = (event) => event.preventDefault();
  byId("finder").addEventListener("focusout", ({ relatedTarget }) => {
    if (!byId("finder").contains(relatedTarget)) list.hidden = true;
  });
}
