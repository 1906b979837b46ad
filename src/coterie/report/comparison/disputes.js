// The nodes on which the answers disagree, and who puts them where.

const FIRST_DISPUTES = 100;
const disputeKeys = data.disputes.names.map(searchKey);

const communityTag = (number) => [swatch(data.agreed.styles[number]), `#${number}`];

function disputeRow(row) {
  const { names, places, against, cast, agreed, placements } = data.disputes;
  const movers = placements.filter(([, homes]) => homes[row] >= 0 && homes[row] !== agreed[row]);
  const namesIn = (camp) => camp.map(([method]) => method).join(", ");
  const camps = [...Map.groupBy(movers, ([, homes]) => homes[row])]
    .sort((one, other) => other[1].length - one[1].length)
    .map(([home, camp], at, { length }) =>
      element(
        "span",
        { class: "camp" },
        communityTag(home),
        element("span", { class: "note" }, `: ${namesIn(camp)}${at < length - 1 ? "; " : ""}`),
      ),
    );
  const name = names[row] || '""';
  return tableRow(
    data.network ? link(() => chooseNode(places[row]), name) : name,
    element("td", {}, communityTag(agreed[row]), data.agreed.sizes[agreed[row]] === 1 && ", alone"),
    numberCell(`${against[row]} of ${cast[row]}`),
    element("td", {}, camps),
  );
}

function listDisputes(count = FIRST_DISPUTES) {
  const { names } = data.disputes;
  const wanted = byId("search").value.trim();
  const key = searchKey(wanted);
  const isMatch = (row) => (key ? disputeKeys[row].includes(key) : names[row].includes(wanted));
  const rows = [...names.keys()].filter(isMatch);
  fill(byId("disputes").tBodies[0], rows.slice(0, count).map(disputeRow));
  byId("disputes-frame").hidden = !rows.length;
  byId("search").hidden = !names.length;
  Object.assign(byId("more"), {
    hidden: rows.length <= count,
    textContent: `and ${whole(rows.length - count)} more…`,
    onclick: () => listDisputes(4 * count),
  });
  byId("disputes-note").textContent = sentences(
    `${names.length ? counted(names.length, "node is", "nodes are") : "No node is"} put with`,
    "another agreed community by a third or more of the answers that place it.",
    wanted && `${counted(rows.length, "name matches", "names match")} “${wanted}”.`,
    rows.length > count && `The first ${whole(count)} are listed.`,
  );
}
