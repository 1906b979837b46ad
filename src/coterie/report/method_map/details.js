// The panel beside the map: one method, or else the groups.

const methodLink = ({ method }) => link(() => choose(method), method);
const score = (value) => value?.toFixed(2) ?? "-";

const GROUPS_NOTE = "The most typical first. A method may be in several.";
const NEIGHBOURS_NOTE =
  "Agreement is the mean overlapping NMI. Link is the weight of the line on the map, in graphs. " +
  "Times are of CPU, on the study's typical graph.";

function tableOf(id, titles, rows) {
  const headings = titles.map(([title, kind]) => element("th", { class: kind }, title));
  const head = element("thead", {}, element("tr", {}, headings));
  return element("table", { id }, head, element("tbody", {}, rows));
}

function groupDetails() {
  const rows = data.groups.map(({ number, methods: members, stability }) => {
    const links = members.map((name) => [methodLink(named.get(name)), " "]);
    const heading = [swatch(styleOf(number)), String(number)];
    return tableRow(
      heading,
      element("td", { class: "names" }, links),
      numberCell(score(stability)),
    );
  });
  return [
    element("h2", {}, counted(data.groups.length, "group")),
    note(GROUPS_NOTE),
    tableOf("groups", [["Group"], ["Methods"], ["Stability", "number"]], rows),
  ];
}

function methodDetails(method) {
  const timed = methods.filter(({ seconds }) => seconds !== null);
  const slower = timed.filter(({ seconds }) => seconds > method.seconds).length;
  const standing = method.timedOut
    ? "; it ran out of time, which counts as the limit"
    : `; faster than ${slower} of the ${timed.length - 1} others`;
  const groups = method.groups.map((number) =>
    element("span", {}, swatch(styleOf(number)), `${number}`),
  );
  const facts = [
    ["Family", withSpaces(method.family)],
    ["Groups", groups.length ? element("span", { class: "groups" }, groups) : "none"],
    ["Cost", duration(method) + (method.seconds === null ? "" : standing)],
    ["Scale", method.limited ? "limited in size, or needs n × n memory" : "no declared limit"],
    ["Answered", method.answered !== null && `${percent(method.answered)} of the graphs`],
    [
      "Seeds",
      method.self_agreement !== null && `agrees with itself by ${score(method.self_agreement)}`,
    ],
  ];
  const faster = element("input", { id: "faster", type: "checkbox" });
  faster.checked = state.faster;
  faster.onchange = () => {
    state.faster = faster.checked;
    fill(byId("neighbours"), [...neighbourTable(method).children]);
  };
  const tags = method.traits.map((trait) => element("span", {}, withSpaces(trait)));
  const back = link(() => choose(""), "All groups");
  const filter = element("label", { class: "note" }, faster, " Faster only");
  return [
    spreadRow(element("h2", {}, method.method), back),
    element("div", { class: "tags" }, tags),
    factList(facts),
    spreadRow(element("h3", {}, "Closest answers"), filter),
    neighbourTable(method),
    note(NEIGHBOURS_NOTE),
  ];
}

function neighbourTable(method) {
  const rows = (state.faster ? method.faster : method.closest).map(([name, agreement]) => {
    const other = named.get(name);
    const weight = method.edges.has(other) ? whole(method.edges.get(other).weight) : "-";
    const figures = [score(agreement), weight, duration(other)];
    return tableRow([swatch(other.style), methodLink(other)], figures.map(numberCell));
  });
  const none = element("tr", {}, element("td", { colspan: 4, class: "note" }, "There are none."));
  const titles = [["Method"], ...["Agreement", "Link", "Time"].map((title) => [title, "number"])];
  return tableOf("neighbours", titles, rows.length ? rows : none);
}
