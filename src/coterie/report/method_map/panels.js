// How the map, and the table beside it, are saved. The heading's warnings go with them.

function captionOf(note) {
  const heading = [...document.querySelectorAll("header p")];
  return [note, ...heading.map(({ textContent }) => textContent)].join(" ");
}

offerSaving(byId("chart"), () => {
  const highlights = [
    state.method && `${state.method.method} and its neighbours`,
    state.trait && `methods that are ${worded(state.trait)}`,
  ];
  const side = Math.max(130 * Math.sqrt(methods.length), 600);
  return {
    title: highlights.filter(Boolean).join(", "),
    legend: data.groups.map(({ number, methods: members }) => ({
      text: `Group ${number} (${members.length})`,
      colour: data.colours[styleOf(number)],
      shape: data.shapes[styleOf(number)],
    })),
    caption: captionOf(byId("chart-note").textContent),
    size: [Math.round(1.25 * side), Math.round(0.85 * side)],
    draw: drawChart,
  };
});

/** The panel beside the map is made anew for each method, and its buttons with it. */
function offerTable() {
  const { method } = state;
  if (!method) return offerSaving(byId("groups"), () => ({ caption: captionOf(GROUPS_NOTE) }));
  offerSaving(byId("neighbours"), () => ({
    title: `The ${state.faster ? "faster " : ""}methods closest to ${method.method}`,
    caption: captionOf(NEIGHBOURS_NOTE),
  }));
}
