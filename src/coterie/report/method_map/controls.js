// What the reader can change, and the first drawing.

function choose(name) {
  const method = (state.method = named.get(name) ?? null);
  byId("method").value = name;
  fill(byId("details"), method ? methodDetails(method) : groupDetails()).scrollTop = 0;
  // The panel is made anew for each method, and its buttons with it.
  if (method) {
    offerSaving(byId("neighbours"), () => ({
      title: `The ${state.faster ? "faster " : ""}methods closest to ${name}`,
      caption: NEIGHBOURS_NOTE,
    }));
  } else offerSaving(byId("groups"), () => ({ caption: GROUPS_NOTE }));
  return whileBusy(drawChart);
}

function offer(select, none, values, textOf) {
  const options = values.sort().map((value) => option(textOf(value), value));
  return fill(select, option(none, ""), options);
}

const traits = [...new Set(methods.flatMap((each) => each.traits))];
offer(byId("method"), "Choose a method", [...named.keys()], String).onchange = ({ target }) =>
  choose(target.value);
offer(byId("trait"), "every method", traits, withSpaces).onchange = ({ target }) => {
  state.trait = target.value;
  drawChart();
};
addEventListener("resize", () => drawChart());

offerSaving(byId("chart"), () => {
  const highlights = [
    state.method && `${state.method.method} and its neighbours`,
    state.trait && `methods that are ${withSpaces(state.trait)}`,
  ];
  const side = Math.max(130 * Math.sqrt(methods.length), 600);
  return {
    title: highlights.filter(Boolean).join(", "),
    legend: data.groups.map(({ number, methods: members }) => ({
      text: `Group ${number} (${members.length})`,
      ...looksOf(styleOf(number)),
    })),
    size: [Math.round(1.25 * side), Math.round(0.85 * side)],
    draw: drawChart,
  };
});

await choose("");
byId("chart").on("plotly_click", ({ points }) => choose(methods[points[0].pointIndex].method));
