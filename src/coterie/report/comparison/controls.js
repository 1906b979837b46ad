// What the reader can change, and the first drawing.

const answerRows = [...byId("methods").querySelectorAll("tr.ok")];

const redraw = (...views) => whileBusy(() => Promise.all(views.map((view) => view())));

function chooseAnswer(method) {
  state.answer = data.answers.find((answer) => answer.method === method) ?? null;
  byId("answer").value = method;
  for (const row of answerRows) row.classList.toggle("chosen", row.dataset.method === method);
  redraw(drawNetwork);
}

function chooseNode(node) {
  state.node = node;
  byId("network-card").scrollIntoView({ block: "nearest" });
  redraw(drawNetwork);
}

function chooseK(k) {
  state.k = byId("slider").value = k;
  redraw(drawConsensus, drawNetwork);
}

if (data.network) {
  fillLegend(byId("network-legend"), agreedLegend());
  byId("network-note").textContent = networkNote();
  const options = ["consensus", ...methods].map((method) => option(method));
  fill(byId("answer"), options).onchange = ({ target }) => chooseAnswer(target.value);
  for (const row of answerRows) {
    row.classList.add("choosable");
    row.onclick = () => chooseAnswer(row.dataset.method);
  }
  offerSaving(byId("network"), () => ({
    title: `Network, coloured by ${state.answer?.method ?? `the consensus at k = ${state.k}`}`,
    legend: agreedLegend(),
    size: [900, 700],
    draw: drawNetwork,
  }));
}
Object.assign(byId("slider"), { max: data.consensus.starts.length, value: state.k });
byId("slider").oninput = ({ target }) => chooseK(target.valueAsNumber);
byId("reset").onclick = () => chooseK(data.consensus.k);
byId("search").oninput = () => listDisputes();

offerSaving(byId("methods"));
offerSaving(byId("agreement"), () => {
  const side = widthOf(methods) + 12 + methods.length * (methods.length > 30 ? 14 : 34);
  return { size: [side, side], draw: drawAgreement };
});
offerSaving(byId("consensus"), () => ({
  title: `Consensus at k = ${state.k}, and answers`,
  legend: agreedLegend(),
  size: [widthOf(methods) + 900, consensusHeight()],
  draw: drawConsensus,
}));
if (data.disputes.names.length) offerSaving(byId("disputes"));

onWidthChange(() => redraw(drawAgreement, drawNetwork, drawConsensus));
listDisputes();
await redraw(drawAgreement, drawNetwork, drawConsensus);
