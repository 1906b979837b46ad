// The top of the tree. The axis is k itself, so the cut is an upright line that the slider moves.

const MOST_TIPS = 30;

/** A small tree is shown whole, and a larger one to a little past the cut, or to the next level. */
function treeTips(k) {
  const next = tree.levels.find((level) => level > k && level <= MOST_TIPS) ?? 0;
  const tips = runsAt(n <= MOST_TIPS + 4 ? n : clamp(Math.max(k + 3, next), 12, MOST_TIPS));
  // In the opening cut, a branch may hold unlinked pieces, or be folded into a neighbour.
  return tips.map((tip, row) => {
    const held = tally(tip.members, (node) => state.cut.labels[node]);
    const isMixed = k > tips.length && held.length > 1;
    return { ...tip, row, held, community: isMixed ? null : state.cut.communities[held[0][0]] };
  });
}

/** The labels, each {row, number, text}. A community has one, with the size that the table gives. */
function tipLabels(tips, room) {
  if (tips.length === n) {
    return tips.map(({ row, members }) => ({ row, number: "", text: shortLabelOf(members[0]) }));
  }
  const stretches = [];
  for (const tip of tips) {
    if (tip.community && tip.community === stretches.at(-1)?.[0].community) {
      stretches.at(-1).push(tip);
    } else stretches.push([tip]);
  }
  const shareOf = (stretch) => stretch.reduce((sum, { held }) => sum + held[0][1], 0);
  return stretches.map((stretch) => {
    const [{ community, held }] = stretch;
    const row = (stretch[0].row + stretch.at(-1).row) / 2;
    if (!community) return { row, number: "", text: `${whole(held.length)} communities` };
    const [main] = stretches
      .filter(([first]) => first.community === community)
      .sort((one, other) => shareOf(other) - shareOf(one));
    const number = `#${community.number} `;
    if (stretch !== main) return { row, number: "", text: `part of ${number}` };
    const others = new Set(stretch.flatMap((tip) => tip.held.map(([label]) => label))).size - 1;
    const more = others ? ` + ${counted(others, "piece")}` : "";
    const name = shortLabelOf(community.leaders[0]);
    const named = `${name} (${whole(community.size)})${more}`;
    const fits = isWord(name) && textWidth(number + named, 11) < room;
    return { row, number, text: fits ? named : counted(community.size, "node") + more };
  });
}

function tipTooltip({ members, held, community }) {
  if (!community) return `${counted(members.length, "node")} in ${whole(held.length)} communities`;
  const share = held[0][1] < community.size ? `<br>${whole(held[0][1])} are on this branch` : "";
  return communityTip(community) + share;
}

/** The level lines of a subtree, each {tips, from, to, row}, with its root first. */
function segmentsOf(tips, from, end) {
  if (tips.length === 1) return [{ tips, from, to: end, row: tips[0].row }];
  const branch = Math.min(...tips.slice(1).map((tip) => tip.branch));
  const at = tips.findIndex((tip) => tip.branch === branch);
  const to = branch + 0.5;
  const sides = [tips.slice(0, at), tips.slice(at)].map((side) => segmentsOf(side, to, end));
  const row = (sides[0][0].row + sides[1][0].row) / 2;
  for (const [side] of sides) side.parentRow = row;
  return [{ tips, from, to, row }, ...sides.flat()];
}

const treeX = (k) => Math.log(k + 2);

function drawTree(target) {
  const { k } = state.cut;
  const tips = treeTips(k);
  const end = (tips.length + 0.5) * 1.1;
  const cutAtX = treeX(Math.min(k, end));
  const isLit = ({ members }) =>
    !state.community || members.some((node) => communityOf(node) === state.community);
  const upright = (at) => [treeX(at), -0.6, treeX(at), tips.length - 0.4];
  const levels = tree.levels.filter((level) => level <= tips.length);
  const shapes = strokes(levels.map(upright), "#e8f1f8", 7);

  for (const { tips: below, from, to, row, parentRow = row } of segmentsOf(tips, 0.8, end)) {
    const [largest] = [...below].sort((one, other) => other.members.length - one.members.length);
    const [left, right] = [treeX(from), treeX(to)];
    const turn = clamp(cutAtX, left, right);
    const [above, inside] = [[], []];
    (from < k ? above : inside).push([left, parentRow, left, row]);
    if (turn > left) above.push([left, row, turn, row]);
    if (turn < right) inside.push([turn, row, right, row]);
    shapes.push(
      ...strokes(above, "#8d95a3", 1.25),
      ...strokes(inside, colourOf(largest.community), 2, below.some(isLit) ? 1 : 0.25),
    );
  }
  if (k <= tips.length) shapes.push(...onTop(strokes([upright(k)], INK, 1.25, 1, DASH)));

  const largest = Math.max(...tips.map(({ members }) => members.length));
  const texts = tipLabels(tips, 0.62 * target.clientWidth);
  const right =
    20 + Math.max(...texts.map(({ number, text }) => textWidth(number + text, 11))) * 1.06;
  // A bar joins the finer branches of one community, which share its label.
  for (const { community, row } of tips) {
    if (!community || community !== tips[row - 1]?.community) continue;
    const bar = [treeX(end), row - 1, treeX(end), row];
    shapes.push(...strokes([bar], colourOf(community), 12, isDimmed(community) ? 0.08 : 0.25));
  }
  const markers = tips.map((tip) => ({
    x: treeX(end),
    y: tip.row,
    size: largest > 1 ? 5 + 7 * Math.sqrt(tip.members.length / largest) : 8,
    ...looksOf(styleOf(tip.community)),
    opacity: isLit(tip) ? 1 : 0.25,
    tip: tipTooltip(tip),
  }));
  const labels = {
    x: texts.map(() => treeX(end)),
    y: texts.map(({ row }) => row),
    mode: "text",
    cliponaxis: false,
    hoverinfo: "skip",
    textposition: "middle right",
    textfont: { size: 11, color: texts.map(({ row }) => (isLit(tips[row | 0]) ? INK : "#8d95a3")) },
    text: texts.map(
      ({ number, text }) => `\u00a0\u00a0\u00a0<b>${number}</b>${escapeMarkup(text)}`,
    ),
  };
  const scale = (target.clientWidth - right) / (treeX(end) - treeX(0.8));
  const ticks = [k, ...levels, 1, 2, 5, 10, 20].filter((tick) => tick <= tips.length);
  target.pick = (at) => chooseCommunity(tips[at].community);
  return draw(target, [markerTrace(markers, { cliponaxis: false }), labels], {
    shapes,
    dragmode: false,
    margin: { l: 0, t: 0, b: 36, r: right },
    xaxis: { ...treeAxis(ticks, scale), range: [treeX(0.8), treeX(end) + 0.02] },
    yaxis: hiddenAxis([Math.max(tips.length, 12) - 0.4, -0.6]),
  });
}

function treeAxis(wanted, scale) {
  const boxes = wanted.map((k) => ({ k, x: treeX(k) * scale, y: 0, width: 20, height: 1 }));
  const ticks = uncrowded(boxes).map(({ k }) => k);
  const texts = ticks.map((k) => (k === state.cut.k ? `<b>${k}</b>` : `${k}`));
  const title = { text: "communities, k", standoff: 4, font: { size: 11, color: MUTED } };
  return labelledAxis(ticks.map(treeX), texts, { size: 11 }, { tickangle: 0, title });
}

function treeNote() {
  if (n <= MOST_TIPS + 4) return "The dashed line is the cut.";
  if (state.cut.k > MOST_TIPS)
    return `The first ${MOST_TIPS} branches. The cut parts them further.`;
  return sentences(
    "The dashed line is the cut. Finer branches are folded.",
    state.cut.communities.length > state.cut.k && "Pieces are further communities on a branch.",
  );
}
