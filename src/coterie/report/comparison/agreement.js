// The agreement of every two answers, family by family.

function drawAgreement(target = byId("agreement")) {
  const [positions, ticks] = [[...methods.keys()], ticksOn(target)];
  const widest = widthOf(ticks) + 10;
  const isNamed = (target.parentElement.clientWidth - widest) / methods.length >= 10 || !target.id;
  const margin = isNamed ? widest : 2;
  target.style.setProperty("--widest", `${margin + 56 * methods.length}px`);
  const cell = (target.clientWidth - margin - 2) / methods.length;
  const height = cell * methods.length + margin + 2;
  target.style.height = `${height}px`;
  const font = { size: Math.min(12, cell) };
  const axis = labelledAxis(positions, ticks.map(escapeMarkup), font, {
    showticklabels: isNamed,
    fixedrange: true,
  });
  const each = (valueOf) => positions.map((row) => positions.map((at) => valueOf(row, at)));
  const figure = (row, column) => data.agreement[row][column].toFixed(2);
  let start = -0.5;
  const frames = data.familySizes.flatMap((size) => {
    const [low, high] = [start, (start += size)];
    const box = { x0: low, y0: low, x1: high, y1: high };
    return size > 1 ? [{ type: "rect", ...box, line: { color: "#e69f00", width: 3 } }] : [];
  });
  const cells = {
    type: "heatmap",
    z: each((row, column) => data.agreement[row][column]),
    zmin: 0,
    zmax: 1,
    colorscale: [
      [0, "#f3f7fb"],
      [0.5, "#86b7da"],
      [0.7, "#2f78ad"],
      [1, "#083d63"],
    ],
    showscale: false,
    xgap: cell > 12 ? 1 : 0,
    ygap: cell > 12 ? 1 : 0,
    hoverinfo: "text",
    text: each((row, at) => figure(row, at).replace(/^0|\.00$/, "")),
    texttemplate: cell >= 22 ? "%{text}" : "",
    textfont: { size: cell < 30 ? 10 : 12 },
    hovertext: each((row, at) =>
      escapeMarkup(`${methods[row]} and ${methods[at]}: ${figure(row, at)}`),
    ),
  };
  const range = [-0.55, methods.length - 0.45];
  return draw(target, [cells], {
    height,
    margin: { l: margin, r: 2, t: 2, b: margin },
    xaxis: { ...axis, range, tickangle: -90 },
    yaxis: { ...axis, range: range.toReversed() },
    shapes: frames,
  });
}
