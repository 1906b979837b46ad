// A scene of bubbles, each a community or a part of one.

function drawBubbles(target, { bubbles, sums }) {
  const edgesOn = (axis) => [
    0,
    ...bubbles.flatMap((bubble) => [bubble[axis] - bubble.radius, bubble[axis] + bubble.radius]),
  ];
  const view = frame(target, edgesOn("x"), edgesOn("y"), 10);
  const each = (valueOf) =>
    bubbles.map((bubble) => valueOf(bubble, 2 * bubble.radius * view.scale));
  const textIn = ({ texts }, width) => texts.find((text) => textWidth(text, 10) + 2 < width) ?? "";
  const trace = {
    x: each(({ x }) => x),
    y: each(({ y }) => y),
    mode: "markers+text",
    text: each((bubble, width) => plain(textIn(bubble, width))),
    textfont: {
      size: each((bubble, width) => (textWidth(textIn(bubble, width), 13) + 16 < width ? 13 : 10)),
      color: each(({ colour }) => inkOn(colour)),
    },
    hoverinfo: "text",
    hovertext: each(({ tip }) => tip),
    marker: {
      color: each(({ colour }) => colour),
      size: each((_, width) => width),
      opacity: 1,
      line: { color: "white", width: 1 },
    },
  };
  target.pick = (at) => bubbles[at].open();
  return draw(target, [trace], {
    shapes: bubbleLinks(bubbles, sums),
    dragmode: false,
    xaxis: hiddenAxis(view.x),
    yaxis: hiddenAxis(view.y),
  });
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
