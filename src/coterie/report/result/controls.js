// What changes the state, and the drawing that follows.

const opening = state.cut;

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
  Object.assign(state, { cut, community: cut.communities[cut.labels[followed]] ?? null });
  listing.rows = PAGE_ROWS;
  drawTable();
  return redraw();
}

function chooseCommunity(community) {
  const isOpen = community === state.community && state.node === null;
  Object.assign(state, { node: null, community: isOpen ? null : community });
  redraw();
}

function chooseNode(node) {
  const isInView = (axis) => zoom[axis][0] <= data[axis][node] && data[axis][node] <= zoom[axis][1];
  if (zoom && !["x", "y"].every(isInView)) zoom = null;
  Object.assign(state, { node, community: homeOf(node) ?? null });
  redraw();
}

function showStatus() {
  const { cut, node, community } = state;
  const strays = isConnected
    ? 0
    : cut.communities.reduce((sum, each) => sum + straysOf(each).length, 0);
  const facts = [
    cut.remark && `, from k = ${whole(cut.k)} ${cut.remark}`,
    !isCover && ` · modularity ${(cut.modularity + 1e-12).toFixed(3)}`,
    tree && strays > 0 && ` · ${counted(strays, "stray node")} riding along`,
    tree?.tested && cut.k > 1 && !tree.levels.includes(cut.k) && " · not a supported level",
  ];
  const homes =
    node !== null &&
    (communitiesOf(cut, node)
      .map((number) => `#${number}`)
      .join(", ") ||
      "no community");
  const chosen = homes
    ? `${labelOf(node)} is in ${homes}`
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

let drawing = null;

/** Text changes at once. Pictures wait for the next frame, so a drag draws only what is seen. */
function redraw() {
  if (tree) showCut();
  showStatus();
  markChosenRow();
  drawDetails();
  document.body.setAttribute("aria-busy", "true");
  drawing ??= new Promise((resume) => setTimeout(resume)).then(async () => {
    drawing = null;
    const network = data.mostBubbles ? [drawBubbles, bubblesNote] : [drawNetwork, networkNote];
    const views = {
      network,
      matrix: [drawMatrix, matrixNote],
      ...(tree && { tree: [drawTree, treeNote] }),
    };
    for (const [name, [, noteOf]] of Object.entries(views))
      byId(`${name}-note`).textContent = noteOf();
    await Promise.all(Object.values(views).map(([drawView]) => drawView()));
    document.body.setAttribute("aria-busy", drawing !== null);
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
    field.validity.valid || chooseCut(cutAt(Math.min(Math.max(Math.round(field.value), 1), n)));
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

function setUpSearch() {
  const [field, list] = [byId("search"), byId("matches")];
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  let keys = null;
  const choose = (node) => {
    field.value = nameOf(node);
    field.focus();
    list.hidden = true;
    chooseNode(node);
  };
  field.oninput = () => {
    keys ??= Array.from(allNodes, (node) => folded(nameOf(node)));
    const wanted = folded(field.value.trim());
    const closeness = (node) =>
      (nameOf(node) === field.value) + (keys[node] === wanted) + keys[node].startsWith(wanted);
    const matches = bestOf(
      allNodes.filter((node) => keys[node].includes(wanted)),
      8,
      closeness,
    );
    const buttons = matches.map((node) =>
      element("button", { onclick: () => choose(node) }, nameOf(node)),
    );
    fill(list, buttons.length ? buttons : note("No node has that in its name."));
    list.hidden = !field.value;
  };
  byId("finder").onkeydown = (event) => {
    const places = [field, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") list.hidden = true;
    else if (step) places[places.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === field && field.value) places[1]?.click();
    if (step) event.preventDefault();
  };
  // Keeps the focus in the field, where a browser would drop it before the click arrives.
  list.onmousedown = (event) => event.preventDefault();
  byId("finder").addEventListener("focusout", ({ relatedTarget }) => {
    if (!byId("finder").contains(relatedTarget)) list.hidden = true;
  });
}

function setUpPictures() {
  for (const picture of document.querySelectorAll(".plot")) {
    picture.on("plotly_click", ({ points: [{ customdata, pointIndex }] }) =>
      customdata === undefined
        ? chooseNode(pointIndex)
        : chooseCommunity(state.cut.communities[customdata] ?? null),
    );
  }
  const network = byId("network");
  const zoomTo = (ranges) => {
    zoom = ranges;
    redraw();
  };
  network.on("plotly_relayout", (change) => {
    const isZoom = Object.keys(change).some((key) => key.includes("range["));
    if (isZoom) zoomTo({ x: [...network.layout.xaxis.range], y: [...network.layout.yaxis.range] });
  });
  network.on("plotly_doubleclick", () => zoomTo(null));
  byId("zoom").onclick = () => zoomTo(zoom ? null : boxAround(state.community));
  // A phone's address bar changes the height as it scrolls, which changes no picture.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) redraw();
    width = innerWidth;
  });
}

if (tree) setUpSlider();
setUpSearch();
byId("attribute-choice").hidden = !data.attributes.length;
fill(
  byId("attribute"),
  data.attributes.map(({ title }) => element("option", {}, title)),
);
byId("attribute").onchange = ({ target }) => {
  state.attribute = data.attributes[target.selectedIndex];
  drawTable();
  redraw();
};
byId("more").onclick = () => {
  listing.rows *= 2;
  drawTable();
};
byId("download").onclick = () =>
  download(`communities-${state.cut.communities.length}.csv`, csvOf(state.cut));
addEventListener("keydown", ({ key }) => key === "Escape" && chooseCommunity(null));
await chooseCut(opening);
setUpPictures();
for (const target of document.querySelectorAll(".plot, table")) offerSaving(target);
