// What changes the state, and the drawing that follows.

/** The values of k on the slider: each one at first, then ever wider steps, and all the levels. */
function sliderStops() {
  const stops = new Set([n, opening.k, ...tree.levels]);
  for (let k = 1; k < n; k = k < 40 ? k + 1 : Math.round(k * 1.08)) stops.add(k);
  return [...stops].sort((one, other) => one - other);
}

const stops = tree ? sliderStops() : [];

function chooseCut(cut) {
  // The open community is followed through splits and merges by its leading member.
  const followed = state.node ?? state.community?.leaders[0];
  state.cut = cut;
  listing.rows = PAGE_ROWS;
  drawTable();
  return show({ node: state.node, community: cut.communities[cut.labels[followed]] });
}

function chooseCommunity(community) {
  const isOpen = community === state.community && state.node === null;
  show({ community: isOpen ? null : community });
}

function chooseNode(node) {
  if (state.zoom && !isInView(state.zoom, { x: data.x[node], y: data.y[node] })) state.zoom = null;
  show({ node, community: communityOf(node) });
}

function show({ node = null, community = null, parts = [] }) {
  Object.assign(state, { node, community, parts });
  if (data.mostBubbles) state.zoom = null; // each choice has a layout of its own
  return redraw();
}

/** In a large network: from a node or a subcommunity to what holds it. */
function goBack() {
  const { node, community, parts } = state;
  show(node !== null || parts.length ? { community, parts: parts.slice(0, -1) } : {});
}

function showStatus() {
  const { cut, node, community } = state;
  const strays = cut.strays?.reduce((sum, isStray) => sum + isStray, 0);
  const facts = [
    cut.remark && `, from k = ${whole(cut.k)} ${cut.remark}`,
    !isCover && ` · modularity ${(cut.modularity + 1e-12).toFixed(3)}`,
    tree && strays > 0 && ` · ${counted(strays, "stray node")} riding along`,
    tree?.tested && cut.k > 1 && !tree.levels.includes(cut.k) && " · not a supported level",
  ];
  const homes = node !== null && (numbersOf(communitiesOf(cut, node)) || "no community");
  const chosen = homes
    ? `${shortLabelOf(node)} is in ${homes}`
    : community && `#${community.number} has ${counted(community.size, "node")}`;
  const showDetails = () => {
    byId("details").focus({ preventScroll: true });
    byId("details").scrollIntoView({ block: "nearest" });
  };
  const count = element("strong", {}, counted(cut.communities.length, "community", "communities"));
  fill(byId("status"), count, facts.filter(Boolean), chosen && [" · ", link(showDetails, chosen)]);
}

function showCut() {
  const { k } = state.cut;
  if (Number(byId("k").value) !== k) byId("k").value = k;
  byId("slider").value = 1 + stops.findIndex((stop) => stop >= k);
  byId("slider").setAttribute("aria-valuetext", counted(k, "community", "communities"));
  for (const button of byId("levels").querySelectorAll("button")) {
    const isShown = button.value
      ? Number(button.value) === k && !state.cut.remark
      : state.cut === opening;
    button.setAttribute("aria-pressed", isShown);
  }
}

/** For each picture: how it is drawn, what it shows, and how it is saved. */
const views = {
  network: {
    title: "Network",
    ownTitle: () => currentScene().title,
    draw: drawNetworkView,
    note: networkNote,
    legend: () => networkLegend(currentScene(), true),
    size: [900, 700],
  },
  matrix: {
    title: "Adjacency matrix",
    draw: drawMatrix,
    note: matrixNote,
    legend: () => communityLegend(state.cut.communities, false),
    size: [640, 630],
  },
};
if (tree) {
  // Only a tree that is shown whole names nodes in place of communities.
  const legend = () => (n > MOST_TIPS + 4 ? [] : communityLegend(state.cut.communities, true));
  views.tree = { title: "Tree", draw: drawTree, note: treeNote, legend, size: [560, 600] };
}

let drawing = null;

/** Text changes at once. Pictures wait for the next frame, so a drag draws only what is seen. */
function redraw() {
  if (tree) showCut();
  showStatus();
  markChosenRow();
  drawDetails();
  writeAddress();
  drawing ??= whileBusy(async () => {
    await new Promise((resume) => setTimeout(resume));
    drawing = null;
    showNetworkControls();
    for (const [id, view] of Object.entries(views)) byId(`${id}-note`).textContent = view.note();
    byId("network-note").append(" ", networkHint());
    await Promise.all(Object.entries(views).map(([id, view]) => view.draw(byId(id))));
  });
  return drawing;
}

function setUpSlider() {
  const [slider, field] = [byId("slider"), byId("k")];
  slider.max = stops.length;
  field.max = n;
  slider.oninput = () => chooseCut(cutAt(stops[slider.value - 1]));
  field.oninput = () =>
    field.value && field.validity.valid && chooseCut(cutAt(Number(field.value)));
  field.onchange = () =>
    field.validity.valid || chooseCut(cutAt(clamp(Math.round(field.value), 1, n)));
  field.onblur = showCut;

  const markAt = (k) =>
    element("i", { style: `left: ${(100 * stops.indexOf(k)) / (stops.length - 1)}%` });
  fill(byId("marks"), tree.levels.map(markAt));
  const isRecommended = (k) => tree.tested && k === tree.best;
  const buttons = tree.levels.map((k) =>
    element(
      "button",
      { value: k, onclick: () => chooseCut(cutAt(k)) },
      whole(k),
      isRecommended(k) && " · best",
      k in tree.stability && element("small", {}, ` · stability ${tree.stability[k].toFixed(2)}`),
    ),
  );
  const title = !tree.tested
    ? "Highest modularity"
    : tree.levels.length
      ? "Supported levels"
      : "No supported level";
  const back =
    opening.remark &&
    element(
      "button",
      { title: opening.remark, onclick: () => chooseCut(opening) },
      `${whole(opening.k)} · ${data.opening.tag}`,
    );
  fill(byId("levels"), element("span", { class: "note" }, title), buttons, back || null);
}

function showNetworkControls() {
  const { zoom, community, node } = state;
  const scene = currentScene();
  const canZoom = community && !data.mostBubbles;
  byId("back").hidden = !data.mostBubbles || (!community && node === null);
  byId("zoom").hidden = !zoom && !canZoom;
  byId("zoom").textContent = zoom ? "Zoom out" : `Zoom to #${community?.number}`;
  byId("colouring").hidden = !groupings.length || !scene.nodes;
  fillLegend(byId("network-legend"), networkLegend(scene));
}

function setUpSaving() {
  const about = (...notes) =>
    sentences(...notes, `Method: ${data.method}.`, byId("finding").firstChild.textContent);
  for (const [id, view] of Object.entries(views)) {
    offerSaving(byId(id), () => {
      const { cut, community } = state;
      const [ownTitle, legend] = [view.ownTitle?.(), view.legend()];
      const count = counted(cut.communities.length, "community", "communities");
      const caption = about(
        view.note(),
        community && !ownTitle && `Community #${community.number} stands out.`,
        legend.some(({ text }) => text.endsWith(")")) && "Brackets give the number of nodes.",
      );
      return { ...view, title: ownTitle ?? `${view.title}, ${count}`, legend, caption };
    });
  }
  offerSaving(byId("communities"), () => {
    const [shown, count] = [listing.rows, state.cut.communities.length];
    const rows = shown < count && `These are ${whole(shown)} of ${whole(count)}.`;
    return { caption: about(rows, tableNote()) };
  });
}

function setUpPictures() {
  for (const picture of document.querySelectorAll(".plot")) {
    picture.on("plotly_click", ({ points }) => picture.pick(points[0].pointIndex));
  }
  const network = byId("network");
  const zoomTo = (ranges) => {
    state.zoom = ranges;
    redraw();
  };
  network.on("plotly_relayout", (change) => {
    const isZoom = Object.keys(change).some((key) => key.includes("range["));
    if (isZoom) zoomTo({ x: [...network.layout.xaxis.range], y: [...network.layout.yaxis.range] });
  });
  network.on("plotly_doubleclick", () => zoomTo(null));
  byId("zoom").onclick = () => zoomTo(state.zoom ? null : boxAround(state.community));
  byId("back").onclick = goBack;
  onWidthChange(redraw);
}

function setUpAttributes() {
  const options = (titles) => titles.map((title) => option(title));
  const titles = groupings.map(({ title }) => title);
  byId("attribute-choice").hidden = !groupings.length;
  fill(byId("attribute"), options(titles)).onchange = ({ target }) => {
    state.attribute = groupings[target.selectedIndex];
    drawTable();
    redraw();
  };
  byId("attribute").selectedIndex = groupings.indexOf(state.attribute);
  const colourings = ["community", ...titles].map((title) => `By ${title}`);
  fill(byId("colouring"), options(colourings)).onchange = ({ target }) => {
    state.colouring = groupings[target.selectedIndex - 1] ?? null;
    redraw();
  };
}

function followAddress() {
  const { cut, ...opened } = readAddress();
  state.cut = cut;
  drawTable();
  return show(opened);
}

if (tree) setUpSlider();
setUpSearch();
setUpAttributes();
setUpSaving();
byId("more").onclick = () => {
  listing.rows *= 2;
  drawTable();
};
byId("download").onclick = () =>
  download(`communities-${state.cut.communities.length}.csv`, csvOf(state.cut));
addEventListener("keydown", ({ key }) => key === "Escape" && chooseCommunity(null));
addEventListener("hashchange", followAddress);
await followAddress();
setUpPictures();
