// The map itself. The chosen method and its neighbours stand out, and are named first.

const strongest = Math.max(...methods.map(({ strength }) => strength), 1);
const heaviest = Math.max(...data.edges.map(({ weight }) => weight), 1);

function drawChart(target = byId("chart")) {
  const [width, height] = [target.clientWidth, target.clientHeight];
  const { method: chosen, trait } = state;
  const isLit = (each) =>
    each === chosen ||
    ((!chosen || chosen.edges.has(each)) && (!trait || each.traits.includes(trait)));
  const largest = Math.min(Math.max(Math.sqrt((width * height) / methods.length) / 4, 10), 22);
  const sizeOf = (each) => largest * (0.55 + 0.45 * Math.sqrt(each.strength / strongest));
  const spots = spotsIn(width, height, largest + 2);
  const lineOf = (one, other) => [one, other].flatMap(({ at }) => [spots[at].x, spots[at].y]);
  const widthOf = ({ weight }) => Math.round(1 + (6 * weight) / heaviest) / 2;
  const faint = chosen || trait ? 0.14 : 0.32;
  const everyEdge = [...Map.groupBy(data.edges, widthOf)].flatMap(([thickness, edges]) => {
    const lines = edges.map((edge) => lineOf(named.get(edge.source), named.get(edge.target)));
    return strokes(lines, MUTED, thickness, faint);
  });
  const ownEdges = [...(chosen?.edges ?? [])].flatMap(([other, edge]) =>
    strokes([lineOf(chosen, other)], INK, widthOf(edge) + 0.5, 0.8),
  );
  const markers = {
    x: spots.map(({ x }) => x),
    y: spots.map(({ y }) => y),
    mode: "markers",
    hoverinfo: "text",
    hovertext: methods.map((each) => `<b>${plain(each.method)}</b><br>${plain(duration(each))}`),
    marker: {
      size: methods.map(sizeOf),
      color: methods.map(({ style }) => data.colours[style]),
      symbol: methods.map(({ style }) => data.shapes[style]),
      opacity: methods.map((each) => (isLit(each) ? 1 : 0.25)),
      line: {
        color: methods.map((each) => (each === chosen ? INK : "white")),
        width: methods.map((each) => (each === chosen ? 2.5 : 1)),
      },
    },
  };
  return draw(target, [markers], {
    dragmode: false,
    shapes: [...everyEdge, ...ownEdges],
    annotations: namesBeside(spots, sizeOf, isLit, { width, height }),
    xaxis: hiddenAxis([0, width]),
    yaxis: hiddenAxis([0, height]),
  });
}

/** Each method's place in pixels: the map stretched to fit, with near twins eased apart. */
function spotsIn(width, height, gap) {
  const stretched = (key, room, margin) => {
    const most = Math.max(...methods.map((each) => each[key])) || 1;
    return methods.map((each) => margin + (each[key] / most) * (room - 2 * margin));
  };
  const [xs, ys] = [stretched("x", width, 36), stretched("y", height, 28)];
  const spots = methods.map(({ at }) => ({ x: xs[at] + at / 1000, y: ys[at] }));
  const room = Math.max(gap, Math.min(0.5 * Math.sqrt((width * height) / spots.length), 46));
  for (let sweep = 0; sweep < 30; sweep++) {
    for (const one of spots) {
      for (const other of spots) {
        const [across, up] = [one.x - other.x, one.y - other.y];
        const push = Math.max(room / (Math.hypot(across, up) || 1) - 1, 0) / 2;
        one.x = Math.min(Math.max(one.x + across * push, gap), width - gap);
        one.y = Math.min(Math.max(one.y + up * push, gap), height - gap);
      }
    }
  }
  return spots;
}

/** Names that cover no other name and no marker, though a lit one may cover a faded marker. */
function namesBeside(spots, sizeOf, isLit, { width, height }) {
  const boxOf = (each) => ({ ...spots[each.at], width: sizeOf(each), height: sizeOf(each) });
  const [everyMarker, litMarkers] = [methods.map(boxOf), methods.filter(isLit).map(boxOf)];
  const rank = (each) => 2 * (each === state.method) + isLit(each) + each.strength / strongest / 2;
  const taken = [];
  return methods
    .toSorted((one, other) => rank(other) - rank(one))
    .flatMap((each) => {
      const [text, isChosen] = [each.label, each === state.method];
      const box = { width: textWidth(text, 12) + 4, height: 14 };
      const [across, up] = [box.width, box.height].map((side) => (side + sizeOf(each)) / 2 + 1.5);
      const { x, y } = spots[each.at];
      const inside = Math.min(Math.max(x, box.width / 2), width - box.width / 2);
      const sides = [
        [inside, y - up],
        [inside, y + up],
        [x + across, y],
        [x - across, y],
        ...[-1, 1].flatMap((way) => [y - up, y + up].map((y) => [x + way * (across - 16), y])),
      ]
        .map(([x, y]) => ({ ...box, x, y }))
        .filter(
          ({ x, y }) => Math.abs(2 * x - width) <= width - box.width + 1 && y > 7 && y < height - 7,
        );
      const clearOf = (boxes) => sides.find((side) => !boxes.some((other) => meet(side, other)));
      const side =
        clearOf([...taken, ...everyMarker]) ??
        (isLit(each) && clearOf([...taken, ...litMarkers])) ??
        (isChosen && sides[0]);
      if (!side) return [];
      taken.push(side);
      return {
        x: side.x,
        y: side.y,
        text: plain(text),
        showarrow: false,
        borderpad: 0,
        bgcolor: isChosen ? INK : isLit(each) ? "#ffffffc0" : undefined,
        font: { color: isChosen ? "white" : isLit(each) ? INK : "#9aa1ad" },
      };
    });
}
