// A scene of bubbles, each a community or a part of one.

function drawBubbles(target, { bubbles, sums }) {
  const edgesOn = (axis) => [
    0,
    ...bubbles.flatMap((bubble) => [bubble[axis] - bubble.radius, bubble[axis] + bubble.radius]),
  ];
  const view = fitView(target, edgesOn("x"), edgesOn("y"), 10);
  const markers = bubbles.map(({ x, y, radius, colour, texts, tip }) => {
    const size = 2 * radius * view.scale;
    const text = texts.find((each) => textWidth(each, 10) + 2 < size) ?? "";
    const textSize = textWidth(text, 13) + 16 < size ? 13 : 10;
    return { x, y, size, colour, rimWidth: 1, text, textSize, ink: inkOn(colour), tip };
  });
  target.pick = (at) => bubbles[at].open();
  const layout = { shapes: bubbleLinks(bubbles, sums), dragmode: false };
  return drawInView(target, view, [markerTrace(markers)], layout);
}

/** Each bubble's two heaviest ties, in three widths. */
function bubbleLinks(bubbles, sums) {
  const links = bubbles.flatMap(({ x, y }, slot) =>
    bubbles
      .map((other, at) => ({ ends: [x, y, other.x, other.y], weight: sums[slot][at] }))
      .filter(({ weight }) => weight)
      .sort((one, other) => Math.abs(other.weight) - Math.abs(one.weight))
      .slice(0, 2),
  );
  const heaviest = Math.max(...links.map(({ weight }) => Math.abs(weight)));
  const thirdOf = ({ weight }) => Math.sign(weight) * Math.ceil(3 * Math.abs(weight / heaviest));
  return [1, 2, 3, -1, -2, -3].flatMap((third) => {
    const lines = links.filter((link) => thirdOf(link) === third).map(({ ends }) => ends);
    const [colour, dash] = third > 0 ? [MUTED, "solid"] : [palette.negative, DASH];
    return strokes(lines, colour, 1.3 * Math.abs(third) - 0.5, 0.35, dash);
  });
}
