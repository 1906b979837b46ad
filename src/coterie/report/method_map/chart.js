// The map itself. The chosen method and its neighbours stand out, and are named first.

const FADED_LABEL = { bgcolor: undefined, color: "#9aa1ad" };
const strongest = Math.max(...methods.map(({ strength }) => strength), 1);
const heaviest = Math.max(...data.edges.map(({ weight }) => weight), 1);

function drawChart(target = byId("chart")) {
  const [width, height] = [target.clientWidth, target.clientHeight];
  const { method: chosen, trait } = state;
  const isLit = (each) =>
    each === chosen ||
    ((!chosen || chosen.edges.has(each)) && (!trait || each.traits.includes(trait)));
  const largest = clamp(Math.sqrt((width * height) / methods.length) / 4, 10, 22);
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
  const markers = methods.map((each) => ({
    ...spots[each.at],
    size: largest * (0.55 + 0.45 * Math.sqrt(each.strength / strongest)),
    ...looksOf(each.style),
    opacity: isLit(each) ? 1 : 0.25,
    rim: each === chosen ? INK : "white",
    rimWidth: each === chosen ? 2.5 : 1,
    tip: `<b>${escapeMarkup(each.method)}</b><br>${escapeMarkup(duration(each))}`,
  }));
  const view = { x: [0, width], y: [0, height], scale: 1 };
  const { annotations, place } = labelPlacer(view, markers, 12);
  const rank = (each) => 2 * (each === chosen) + isLit(each) + each.strength / strongest / 2;
  for (const each of methods.toSorted((one, other) => rank(other) - rank(one))) {
    const style = each === chosen ? CHOSEN_LABEL : isLit(each) ? {} : FADED_LABEL;
    const mayCover = ({ opacity }) => each === chosen || (isLit(each) && opacity < 1);
    place([markers[each.at]], each.label, style, mayCover);
  }
  const layout = { dragmode: false, shapes: [...everyEdge, ...ownEdges], annotations };
  return drawInView(target, view, [markerTrace(markers)], layout);
}

/** Each method's place in pixels: the map stretched to fit, with near twins eased apart. */
function spotsIn(width, height, gap) {
  const stretched = (key, room, margin) => {
    const most = Math.max(...methods.map((each) => each[key])) || 1;
    return methods.map((each) => margin + (each[key] / most) * (room - 2 * margin));
  };
  const [xs, ys] = [stretched("x", width, 36), stretched("y", height, 28)];
  const room = Math.max(gap, Math.min(0.5 * Math.sqrt((width * height) / methods.length), 46));
  const spots = methods.map(({ at }) => ({ x: xs[at] + at / 1000, y: ys[at], radius: room / 2 }));
  for (let sweep = 0; sweep < 30; sweep++) {
    separate(spots, 0);
    for (const spot of spots) {
      spot.x = clamp(spot.x, gap, width - gap);
      spot.y = clamp(spot.y, gap, height - gap);
    }
  }
  return spots;
}
