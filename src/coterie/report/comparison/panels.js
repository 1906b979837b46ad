// How each panel is saved. The heading's warnings go with it.

function captionOf(noteId) {
  const parts = [byId(noteId), ...document.querySelectorAll(".warning")];
  return parts.map(({ textContent }) => textContent).join(" ");
}

offerSaving(byId("methods"), () => ({ caption: captionOf("methods-note") }));

offerSaving(byId("agreement"), () => {
  const side = widthOf(methods) + 12 + methods.length * (methods.length > 30 ? 14 : 34);
  return { caption: captionOf("agreement-note"), size: [side, side], draw: drawAgreement };
});

if (data.network) {
  offerSaving(byId("network"), () => ({
    title: `Network, coloured by ${state.answer?.method ?? `the consensus at k = ${state.k}`}`,
    legend: agreedLegend(),
    caption: captionOf("network-note"),
    size: [900, 700],
    draw: drawNetwork,
  }));
}

offerSaving(byId("consensus"), () => ({
  title: `Consensus at k = ${state.k}, and answers`,
  legend: agreedLegend(),
  caption: captionOf("consensus-note"),
  size: [widthOf(methods) + 900, consensusHeight()],
  draw: drawConsensus,
}));

if (data.disputes.names.length) {
  offerSaving(byId("disputes"), () => ({ caption: captionOf("disputes-note") }));
}
