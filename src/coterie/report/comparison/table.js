// What the views share, and the table of methods, which is in the page before any script runs.

const state = { k: data.consensus.k, answer: null, node: null };
const isNarrow = () => innerWidth < 640;
const methods = data.answers.map(({ method }) => method);

/** A saved picture has room for the methods' whole names. */
const ticksOn = (target) => (target.id ? data.ticks[isNarrow() ? "narrow" : "wide"] : methods);
const widthOf = (texts) => Math.max(...texts.map((text) => textWidth(text)));

/** What a node's tooltip says of it in an answer, or in a cut of the consensus. */
function tipOf(node, { method, placements, sizes }) {
  const own = data.agreed.labels[node];
  const [place, size] = [placements?.[node], counted(sizes[node], "node")];
  const move = place === own ? "keeps it there" : `moves it to #${place}`;
  const fate = place < 0 ? "leaves it out, or alone" : `${move}, in a community of ${size}`;
  return [
    `<b>${escapeMarkup(data.names.long[node])}</b>`,
    `Agreed community #${own}`,
    placements ? `${escapeMarkup(method)} ${fate}` : `At k = ${state.k}, in a community of ${size}`,
  ].join("<br>");
}

function sortMethods(heading) {
  const falls = heading.getAttribute("aria-sort") !== "descending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", falls ? "descending" : "ascending");
  // A timeout counts at its limit. Rows without a value go last either way.
  const valueOf = (row) => row.cells[heading.cellIndex]?.dataset.value;
  const rank = (row) =>
    Number(valueOf(row) ?? row.dataset[heading.dataset.key] ?? (falls ? -1e300 : 1e300));
  const [body] = byId("methods").tBodies;
  body.append(...[...body.rows].sort((one, other) => (rank(one) - rank(other)) * (falls ? -1 : 1)));
}

for (const button of byId("methods").tHead.querySelectorAll("button")) {
  button.onclick = () => sortMethods(button.parentElement);
}
