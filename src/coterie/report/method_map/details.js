// The panel beside the map: one method, or else the groups.

const dot = (style) =>
  element("span", {
    class: `swatch ${data.shapes[style]}`,
    style: `background: ${data.colours[style]}`,
  });
const methodLink = (each) =>
  element("button", { class: "link", onclick: () => choose(each.method) }, each.method);
const figure = (text) => element("td", { class: "number" }, text);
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
  const rows = data.groups.map(({ number, methods: members, stability }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, dot(styleOf(number)), String(number)),
      element(
        "td",
        { class: "names" },
        members.map((name) => [methodLink(named.get(name)), " "]),
      ),
      figure(score(stability)),
    ),
  );
  return [
    element("h2", {}, counted(data.groups.length, "group")),
    element("p", { class: "note" }, GROUPS_NOTE),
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
    element("span", {}, dot(styleOf(number)), `${number}`),
  );
  const facts = [
    ["Family", worded(method.family)],
    ["Groups", groups.length ? element("span", { class: "groups" }, groups) : "none"],
    ["Cost", duration(method) + (method.seconds === null ? "" : standing)],
    ["Scale", method.limited ? "limited in size, or needs n × n memory" : "no declared limit"],
    ["Answered", method.answered !== null && `${percent(method.answered)} of the graphs`],
    [
      "Seeds",
      method.self_agreement !== null && `agrees with itself by ${score(method.self_agreement)}`,
    ],
  ].filter(([, value]) => value);
  const faster = element("input", {
    id: "faster",
    type: "checkbox",
    checked: state.faster ? "" : null,
  });
  faster.onchange = () => {
    state.faster = faster.checked;
    fill(byId("neighbours"), [...neighbourTable(method).children]);
  };
  return [
    element(
      "div",
      { class: "row spread" },
      element("h2", {}, method.method),
      element("button", { class: "link", onclick: () => choose("") }, "All groups"),
    ),
    element(
      "div",
      { class: "tags" },
      method.traits.map((trait) => element("span", {}, worded(trait))),
    ),
    element(
      "dl",
      { class: "facts" },
      facts.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
    ),
    element(
      "div",
      { class: "row spread" },
      element("h3", {}, "Closest answers"),
      element("label", { class: "note" }, faster, " Faster only"),
    ),
    neighbourTable(method),
    element(
      "p",
      { class: "note" },
      NEIGHBOURS_NOTE,
    ),
  ];
}

function neighbourTable(method) {
  const listed = state.faster ? method.faster : method.closest;
  const others = listed.map(([name, agreement]) => [named.get(name), agreement]);
  const rows = others.map(([other, agreement]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, dot(other.style), methodLink(other)),
      figure(score(agreement)),
      figure(method.edges.has(other) ? whole(method.edges.get(other).weight) : "-"),
      figure(duration(other)),
    ),
  );
  const none = element("tr", {}, element("td", { colspan: 4, class: "note" }, "There are none."));
  const titles = [["Method"], ...["Agreement", "Link", "Time"].map((title) => [title, "number"])];
  return tableOf("neighbours", titles, rows.length ? rows : none);
}
