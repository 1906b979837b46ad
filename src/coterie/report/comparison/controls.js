// What the reader can change, and the first drawing.

const answerRows = [...byId("methods").querySelectorAll("tr.ok")];

async function redraw(...views) {
  document.body.setAttribute("aria-busy", "true");
  await Promise.all(views.map((view) => view()));
  document.body.setAttribute("aria-busy", "false");
}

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
  const options = ["consensus", ...methods].map((method) => element("option", { value: method }, method));
  fill(byId("answer"), options).onchange = ({ target }) => chooseAnswer(target.value);
  for (const row of answerRows) {
    row.classList.add("choosable");
    row.onclick = () => chooseAnswer(row.dataset.method);
  }
}
Object.assign(byId("slider"), { max: data.consensus.starts.length, value: state.k });
byId("slider").oninput = ({ target }) => chooseK(target.valueAsNumber);
byId("reset").onclick = () => chooseK(data.consensus.k);
byId("search").oninput = () => listDisputes();

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== (drawnWidth = innerWidth)) redraw(drawAgreement, drawNetwork, drawConsensus);
});

listDisputes();
await redraw(drawAgreement, drawNetwork, drawConsensus);
