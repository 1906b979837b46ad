// Making and updating the page's elements.

const byId = (id) => document.getElementById(id);

/** A new element. Children that are strings stay text; `onclick` and the like are listeners. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value != null) made.setAttribute(name, value);
  }
  return fill(made, ...children);
}

/** Replace an element's children. Lists are flattened; null and false are left out. */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(2).filter((child) => child != null && child !== false));
  return parent;
}

/** Fill `list` with the first `count` of `total` items, and a button that opens more of them. */
function fillSome(list, total, count, itemsUpTo) {
  const more = element("button", { class: "link more" }, `and ${whole(total - count)} more…`);
  const last = list.matches("ul") ? element("li", {}, more) : more;
  more.onclick = () => {
    const shown = count;
    count = Math.min(Math.max(4 * count, 100), total);
    const items = itemsUpTo(count).slice(shown);
    last.before(...items);
    (items[0].querySelector("button") ?? items[0]).focus();
    more.textContent = `and ${whole(total - count)} more…`;
    if (count === total) last.remove();
  };
  return fill(list, total > 0 && itemsUpTo(Math.min(count, total)), total > count && last);
}

const note = (text) => element("p", { class: "note" }, text);
const link = (onclick, ...children) => element("button", { class: "link", onclick }, ...children);
const spreadRow = (...children) => element("div", { class: "row spread" }, ...children);
const option = (text, value = text) => element("option", { value }, text);
const numberCell = (text) => element("td", { class: "number" }, text);
const tableRow = (heading, ...cells) =>
  element("tr", {}, element("th", { scope: "row" }, heading), cells);

/** Each fact is [name, value]. One that is false, or has no value, is left out. */
function factList(facts) {
  const pair = ([name, value]) => [element("dt", {}, name), element("dd", {}, value)];
  return element("dl", { class: "facts" }, facts.filter((fact) => fact?.[1]).map(pair));
}

let busyTasks = 0;

/** Tell screen readers that the page is being drawn until the task, and any other, has ended. */
async function whileBusy(task) {
  document.body.setAttribute("aria-busy", ++busyTasks > 0);
  await task();
  document.body.setAttribute("aria-busy", --busyTasks > 0);
}

/** A phone's address bar changes the height as it scrolls, which changes no picture. */
function onWidthChange(redraw) {
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) redraw();
    width = innerWidth;
  });
}
