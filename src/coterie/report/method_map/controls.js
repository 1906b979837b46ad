// What the reader can change, and the first drawing.

async function choose(name) {
  document.body.setAttribute("aria-busy", "true");
  state.method = named.get(name) ?? null;
  byId("method").value = name;
  fill(byId("details"), state.method ? methodDetails(state.method) : groupDetails()).scrollTop = 0;
  offerTable();
  await drawChart();
  document.body.setAttribute("aria-busy", "false");
}

function offer(select, none, values, textOf) {
  const options = values.sort().map((value) => element("option", { value }, textOf(value)));
  return fill(select, element("option", { value: "" }, none), options);
}

const traits = [...new Set(methods.flatMap((each) => each.traits))];
offer(byId("method"), "Choose a method", [...named.keys()], String).onchange = ({ target }) =>
  choose(target.value);
offer(byId("trait"), "every method", traits, worded).onchange = ({ target }) => {
  state.trait = target.value;
  drawChart();
};
addEventListener("resize", () => drawChart());

await choose("");
byId("chart").on("plotly_click", ({ points }) => choose(methods[points[0].pointIndex].method));
