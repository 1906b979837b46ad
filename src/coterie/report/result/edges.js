// The edges of a scene as Plotly shapes, with arrowheads for arcs and dashes for negative edges.

function edgeShapes(scene, lit, view, sizeOf) {
  const width = clamp(view.scale / 12, 0.5, 1.3);
  const lineOf = ([source, target]) => [source, target].flatMap((at) => [scene.x[at], scene.y[at]]);
  const headOf = (tie) => arrowhead(lineOf(tie), sizeOf(tie[1]) / 2, 3 + 4 * width, view.scale);
  const shapesOf = (ties, colour, thickness, opacity) => [
    ...strokes(ties.map(lineOf), colour, thickness, opacity, ties[0]?.[2] < 0 ? DASH : "solid"),
    ...polygons(data.ties.directed ? ties.map(headOf) : [], colour, Math.min(2 * opacity, 1)),
  ];
  const faintShapes = (ties, colour, thickness) =>
    inLayers(ties).flatMap((layer) => shapesOf(layer, colour, thickness, edgeOpacity(ties.length)));

  // In a signed network, a colour on an edge means its sign alone.
  const isTinted = !data.ties.signed && !state.colouring;
  const [tinted, grey, negative] = [new Map(), [], []];
  for (const tie of scene.ties) {
    const [source, target, weight] = tie;
    if (!lit.has(source) && !lit.has(target)) continue;
    const colour = colourOf(communityOf(source));
    if (weight < 0) negative.push(tie);
    else if (!isTinted || communityOf(source) !== communityOf(target)) grey.push(tie);
    else if (tinted.has(colour)) tinted.get(colour).push(tie);
    else tinted.set(colour, [tie]);
  }
  const own = (state.node === null || data.mostBubbles ? [] : tiesOf(state.node)).map(
    ({ other, weight, isOut }) => [...(isOut ? [state.node, other] : [other, state.node]), weight],
  );
  const ownWith = (sign) => own.filter(([, , weight]) => sign * weight > 0);
  return [
    ...faintShapes(grey, MUTED, width * 0.8),
    ...faintShapes(negative, palette.negative, width),
    ...[...tinted].flatMap(([colour, ties]) => shapesOf(ties, colour, width, 0.45)),
    ...shapesOf(ownWith(1), INK, 1.2, 0.8),
    ...shapesOf(ownWith(-1), palette.negative, 1.5, 0.9),
  ];
}

/** The corners of a triangle that stops `gap` pixels short of a line's end. */
function arrowhead([fromX, fromY, x, y], gap, length, scale) {
  const pixels = Math.hypot(fromX - x, fromY - y) * scale || 1;
  const [backX, backY] = [(fromX - x) / pixels, (fromY - y) / pixels];
  const corner = (back, aside) => [
    x + back * backX - aside * backY,
    y + back * backY + aside * backX,
  ];
  return [corner(gap, 0), corner(gap + length, length / 3), corner(gap + length, -length / 3)];
}

/** Filled polygons, each a list of [x, y], as one Plotly shape. */
function polygons(outlines, fillcolor, opacity, layer = "below") {
  const pathOf = (corners) =>
    `M${corners.map((corner) => corner.map((value) => value.toFixed(3))).join("L")}Z`;
  const path = outlines.map(pathOf).join("");
  const looks = { layer, fillcolor, opacity, fillrule: "nonzero", line: { width: 0 } };
  return path ? [{ type: "path", path, ...looks }] : [];
}
