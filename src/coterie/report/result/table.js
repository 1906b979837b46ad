// The table of communities.

const PAGE_ROWS = 500;
const listing = { rows: PAGE_ROWS, key: "size", direction: -1 };
const orDash = (value, format) => (value == null ? "–" : format(value));
const isRated = Boolean(data.opening.rating);

function tableColumns() {
  const figures = (title, key, format) => {
    return { title, key, kind: "number", cell: (community) => orDash(community[key], format) };
  };
  const commonest = ({ members }) => {
    const [[code, share]] = makeUp(members);
    return `${state.attribute.shortValues[code]} (${percent(share)})`;
  };
  const enriched = currentEnrichment();
  const mostEnriched = ({ number, members }) =>
    orDash(enriched.byCommunity.get(number)?.[0], (test) => {
      const isCommonest =
        enriched.title === state.attribute?.title &&
        test.value === state.attribute.values[makeUp(members)[0][0]];
      return sentences(!isCommonest && test.short, foldEnrichment(test));
    });
  return [
    { title: "Community", key: "number", cell: communityLink },
    figures("Size", "size", whole),
    figures("Inside", "inside", percent),
    figures("Outside", "outside", percent),
    isRated && figures("Stability", "stability", (value) => [meter(value), value.toFixed(2)]),
    state.attribute && {
      title: `Commonest ${state.attribute.shortTitle}`,
      kind: "wraps",
      cell: commonest,
    },
    enriched && { title: "Enriched", kind: "wraps", cell: mostEnriched },
    Object.keys(data.previous?.origins ?? {}).length > 0 &&
      state.cut === opening && {
        title: "Change",
        cell: ({ number }) => shorten(data.previous.origins[number] ?? "–", 26),
      },
    {
      title: "Leading members",
      kind: "rest",
      cell: ({ leaders }) => leaders.map(shortLabelOf).join(" · "),
    },
  ].filter(Boolean);
}

function heading({ title, key, kind }) {
  const sort = () => {
    listing.direction = listing.key === key ? -listing.direction : key === "number" ? 1 : -1;
    listing.key = key;
    drawTable();
    byId("communities").querySelector("[aria-sort] button").focus();
  };
  const order = key !== listing.key ? null : listing.direction > 0 ? "ascending" : "descending";
  return element(
    "th",
    { scope: "col", class: kind, "aria-sort": order },
    key ? link(sort, title) : title,
  );
}

function drawTable() {
  const [columns, table] = [tableColumns(), byId("communities")];
  const { key, direction, rows } = listing;
  const sorted = [...state.cut.communities].sort(
    (one, other) => direction * ((one[key] ?? 0) - (other[key] ?? 0)),
  );
  const rowOf = (community) =>
    element(
      "tr",
      {
        "data-community": community.number,
        onclick: ({ target }) => target.closest("button") || chooseCommunity(community),
      },
      columns.map(({ kind, cell }, at) =>
        element(at ? "td" : "th", { class: kind, scope: at ? null : "row" }, cell(community)),
      ),
    );
  fill(table.tHead, element("tr", {}, columns.map(heading)));
  fill(table.tBodies[0], sorted.slice(0, rows).map(rowOf));
  byId("more").hidden = sorted.length <= rows;
  byId("more").textContent = `Show more: these are ${whole(rows)} of ${whole(sorted.length)}`;
  byId("table-note").textContent = tableNote();
  markChosenRow();
}

function tableNote() {
  return sentences(
    `Inside, outside: the share of possible ${data.ties.signed ? "positive " : ""}edges that exist.`,
    isRated &&
      (state.cut.confidence
        ? "Stability: how much of a community comes back in other plausible partitions."
        : "Stability is measured at the marked levels only, as the graph is large."),
    enrichmentNote(),
  );
}

function enrichmentNote() {
  const enriched = currentEnrichment();
  if (enriched) {
    return sentences(
      `Enriched: how many times more often than by chance a value of ${enriched.title} occurs,`,
      `where q < ${data.significance}.`,
      enriched.title === state.attribute?.title && "It is the commonest, unless another is named.",
    );
  }
  if (state.attribute?.enrichment || data.askedEnrichment)
    return "Enrichment was not tested at this k.";
  const { mostTested } = data;
  return (
    groupings.indexOf(state.attribute) >= mostTested &&
    `Enrichment is tested for the first ${mostTested} attributes only.`
  );
}

function markChosenRow() {
  const frame = byId("table-frame");
  frame.querySelector(".chosen")?.classList.remove("chosen");
  const row =
    state.community && frame.querySelector(`[data-community="${state.community.number}"]`);
  if (!row) return;
  row.classList.add("chosen");
  const below = row.offsetTop - frame.scrollTop;
  if (below < 40 || below > frame.clientHeight - 40)
    frame.scrollTop = row.offsetTop - frame.clientHeight / 2;
}
