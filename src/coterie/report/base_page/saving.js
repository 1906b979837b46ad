// Saving a panel as SVG or PNG, with a title, a legend and a caption, so that it can stand alone.

const SHEET = { margin: 20, leastWidth: 520, row: 20, pngScale: 3, mostPixels: 16_000 };

/**
 * Put the buttons "SVG" and "PNG" in the heading of the card that holds a plot or a table.
 *
 * `describe()` is called at each click, and may give any of these:
 * - `title`, by default the card's heading. The page's heading stands before it.
 * - `caption`, by default the panel's note. The heading's lead and warnings follow it.
 * - `legend`, a list of entries as in legend.js.
 * - `size` and `draw(element)`, to draw a plot afresh at [width, height] with room for more names.
 */
function offerSaving(target, describe = () => ({})) {
  const card = target.closest(".card");
  const heading = card.querySelector("h2");
  const save = async (format) => {
    const caption = byId(`${target.id}-note`)?.textContent;
    const panel = { title: heading?.textContent, caption, ...describe() };
    const sheet = await sheetOf(target, panel);
    const name = `${pageTitle()} ${target.id}`.replace(/[^\p{L}\p{N}]+/gu, "-").slice(-80);
    if (format === "svg") download(`${name}.svg`, svgText(sheet), "image/svg+xml");
    else download(`${name}.png`, await pngOf(sheet), "image/png");
  };
  const buttons = ["svg", "png"].map((format) =>
    element(
      "button",
      {
        id: `${target.id}-${format}`,
        class: "link",
        "aria-label": `Save ${heading?.textContent ?? "the picture"} as ${format.toUpperCase()}`,
        onclick: () => save(format),
      },
      format.toUpperCase(),
    ),
  );
  let row = heading?.closest(".row") ?? card.querySelector(":scope > .row");
  if (!row) card.prepend((row = spreadRow(heading)));
  row.append(element("span", { class: "saving note" }, "Save", buttons));
}

function download(name, content, type = "text/csv") {
  const address = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

const pageTitle = () => document.querySelector("h1").textContent;

async function sheetOf(target, { title, caption, legend = [], ...drawing }) {
  const picture = target.matches("table") ? tableShapes(target) : await plotShapes(target, drawing);
  const width = Math.max(picture.width, SHEET.leastWidth);
  const paragraph = (text, size, looks) => paragraphShapes(text, width, size, looks);
  const caveats = Array.from(document.querySelectorAll(".lead, .warning"), (p) => p.textContent);
  const parts = [
    paragraph([pageTitle(), title].filter(Boolean).join(": "), 16, { "font-weight": "bold" }),
    picture,
    legendShapes(legend, width),
    paragraph(sentences(caption, ...caveats), 12, { fill: MUTED }),
  ].filter(({ height }) => height);
  let top = SHEET.margin;
  const groups = parts.map((part) => {
    const left = SHEET.margin + (width - (part.width ?? width)) / 2;
    const group = svgElement("g", { transform: `translate(${left},${top})` }, part.shapes);
    top += part.height + 10;
    return group;
  });
  const box = { width: Math.ceil(width + 2 * SHEET.margin), height: Math.ceil(top + 6) };
  return svgElement(
    "svg",
    { ...box, viewBox: `0 0 ${box.width} ${box.height}`, "font-family": FONT, fill: INK },
    svgElement("rect", { ...box, fill: "white" }),
    groups,
  );
}

async function plotShapes(target, { size, draw: drawOn }) {
  const [width, height] = size ?? [target.clientWidth, target.clientHeight];
  const style = `position: fixed; left: -${2 * width}px; width: ${width}px; height: ${height}px`;
  const spare = document.body.appendChild(element("div", { style }));
  await drawOn?.(spare);
  const options = { format: "svg", imageDataOnly: true, width, height };
  const source = await Plotly.toImage(drawOn ? spare : target, options);
  Plotly.purge(spare);
  spare.remove();
  const parsed = new DOMParser().parseFromString(wellFormed(source), "image/svg+xml");
  return { shapes: [...parsed.documentElement.children], width, height };
}

function tableShapes(table) {
  const rows = [...table.rows].map((row) => [...row.cells]);
  const indentOf = (cell) => (cell.querySelector(".swatch") ? 18 : 0);
  const widths = rows[0].map((_, column) =>
    rows
      .map((cells) => cells[column])
      .filter((cell) => cell?.colSpan === 1)
      .reduce(
        (most, cell) => Math.max(most, 1.1 * textWidth(cell.textContent) + indentOf(cell)),
        0,
      ),
  );
  const leftOf = (column) => widths.slice(0, column).reduce((sum, each) => sum + each + 16, 0);
  let width = leftOf(widths.length) - 16;
  const shapes = rows.flatMap((cells, row) =>
    cells.flatMap((cell, column) => {
      const [dot, isNumber] = [cell.querySelector(".swatch"), cell.matches(".number")];
      const [x, y] = [leftOf(column), (row + 0.5) * SHEET.row];
      if (cell.colSpan > 1) width = Math.max(width, x + textWidth(cell.textContent));
      const looks = {
        "text-anchor": isNumber ? "end" : "start",
        "font-weight": row ? "normal" : "bold",
      };
      const mark = dot && { colour: dot.style.backgroundColor, shape: dot.classList[1] };
      return [
        mark && markAt(mark, x + 6, y),
        textAt(cell.textContent, x + (isNumber ? widths[column] : indentOf(cell)), y, 12, looks),
      ];
    }),
  );
  const height = rows.length * SHEET.row;
  const rules = [0, SHEET.row, height].map((y) => `M0,${y}h${width}`).join("");
  return { shapes: [...shapes, svgElement("path", { d: rules, stroke: MUTED })], width, height };
}

/** The entries in columns of equal width. */
function legendShapes(entries, width) {
  const widest = 34 + Math.max(0, ...entries.map(({ text }) => textWidth(text)));
  const rows = Math.ceil(entries.length / Math.max(Math.floor(width / widest), 1));
  const shapes = entries.flatMap((entry, at) => {
    const [x, y] = [Math.floor(at / rows) * widest, ((at % rows) + 0.5) * SHEET.row];
    return [markAt(entry, x + 8, y), textAt(entry.text, x + 21, y, 12)];
  });
  return { shapes, height: rows * SHEET.row };
}

function paragraphShapes(text, width, size, looks) {
  const lines = [];
  for (const word of text.match(/\S{1,40}\s*/gu) ?? []) {
    const fits = lines.length && 1.12 * textWidth(lines.at(-1) + word, size) <= width;
    lines.push(fits ? lines.pop() + word : word);
  }
  const shapes = lines.map((line, at) => textAt(line, 0, (at + 0.5) * 1.4 * size, size, looks));
  return { shapes, height: lines.length * 1.4 * size };
}

const markAt = (entry, x, y) =>
  svgElement("g", { transform: `translate(${x},${y})` }, legendMark(entry));
const textAt = (text, x, middle, size, looks) =>
  svgElement("text", { x, y: middle + 0.35 * size, "font-size": size, ...looks }, text);

// XML cannot hold control characters, and a name may have one.
const wellFormed = (text) => text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff\p{Cs}]/gu, "\ufffd");
const svgText = (sheet) => wellFormed(new XMLSerializer().serializeToString(sheet));

async function pngOf(sheet) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgText(sheet))}`;
  await image.decode();
  const scale = Math.min(SHEET.pngScale, SHEET.mostPixels / Math.max(image.width, image.height));
  const canvas = element("canvas", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// Plotly draws at a fixed size in pixels. With a viewBox, a plot shrinks to fit the paper.
const plotLayers = () => document.querySelectorAll(".main-svg");
addEventListener("beforeprint", () => {
  for (const layer of plotLayers()) {
    const size = ["width", "height"].map((side) => layer.getAttribute(side));
    layer.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  }
});
addEventListener("afterprint", () => {
  for (const layer of plotLayers()) layer.removeAttribute("viewBox");
});
