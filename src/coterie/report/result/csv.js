// The download: the table that the library writes (see io/content.py), for the cut on show.

const asFloat = (value) => (Number.isInteger(value) ? value.toFixed(1) : String(value));

/** Each column as a function of a node and of which of its memberships the row is. */
function csvColumns(cut) {
  const { strengths } = data.opening;
  const columns = {
    node: (node) => data.nameCells[data.rows[node]] || nameOf(node),
    community: (node, at) => communitiesOf(cut, node)[at]?.number ?? "",
  };
  if (strengths) {
    columns.strength = (node, at) =>
      data.opening.counts[node] ? asFloat(strengths[membershipOffsets[node] + at]) : "";
  }
  for (const k of tree?.levels ?? []) {
    const { labels, communities } = partitionAt(k);
    if (data.previous && k === tree.best) inheritNumbers(communities);
    columns[`level_${k}`] = (node) => communities[labels[node]].number;
  }
  if (cut.strays?.includes(1)) columns.stray = (node) => (cut.strays[node] ? "True" : "False");
  if (cut.confidence) {
    columns.confidence = (node) => asFloat(cut.confidence[node]);
    columns.stability = (node) => asFloat(communitiesOf(cut, node)[0].stability);
  }
  if (data.previous) {
    const { labels, nextNumber } = data.previous;
    const next = cut.communities.reduce(
      (most, { number }) => Math.max(most, number + 1),
      nextNumber,
    );
    if (!isCover) columns.previous = (node) => (labels[node] < 0 ? "" : labels[node]);
    columns.next_number = (node) => (data.opening.counts[node] ? next : "");
  }
  for (const [title, cells] of Object.entries(data.modeCells)) {
    columns[title] = (node) => cells[data.rows[node]];
  }
  return columns;
}

/** In the order of the input's nodes, with a row for each membership. */
function csvOf(cut) {
  const columns = csvColumns(cut);
  const [cells, lines] = [Object.values(columns), new Array(n).fill("")];
  data.rows.forEach((row, node) => {
    for (let at = 0; at < (data.opening.counts[node] || 1); at++) {
      lines[row] += `${cells.map((cellOf) => cellOf(node, at)).join(",")}\n`;
    }
  });
  return `${Object.keys(columns).join(",")}\n${lines.join("")}`;
}
