// Sorts tables, saves figures and prints. The page is whole without it.

/** @type {Map<string, {name: string, descending: boolean}>} The order that the reader chose, by table. */
const orders = new Map();
const alphabet = new Intl.Collator(undefined, { numeric: true });

/** @param {string} action @returns {HTMLButtonElement} */
function button(action) {
  const element = document.createElement("button");
  element.dataset.action = action;
  return element;
}

/** Cells with no number come last, either way. @param {HTMLTableElement} table */
function sort(table) {
  const { name, descending } = orders.get(table.id);
  const headings = [...table.tHead.rows[0].cells];
  // By name, since a live table may gain columns.
  const column = headings.findIndex((heading) => heading.textContent === name);
  if (column < 0) return;
  const isText = column === 0 || headings[column].classList.contains("text");
  const sign = descending ? -1 : 1;
  const compare = (a, b) => {
    const [x, y] = [a, b].map((row) => row.cells[column].textContent);
    const [m, n] = [x, y].map(parseFloat);
    return isText ? sign * alphabet.compare(x, y) : isNaN(m) - isNaN(n) || sign * (m - n) || 0;
  };
  table.tBodies[0].replaceChildren(...[...table.tBodies[0].rows].sort(compare));
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", descending ? "descending" : "ascending");
}

/** @param {SVGElement} svg */
function save(svg) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  const words = svg.querySelector("title").textContent.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["figure"];
  link.download = `${words.join("-").slice(0, 80)}.svg`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Adds the buttons, which would do nothing with scripts off. @param {Element} root */
function equip(root) {
  for (const table of root.querySelectorAll("table[data-sortable]")) {
    for (const heading of table.tHead.rows[0].cells) {
      if (!heading.textContent) continue;
      const sorter = button("sort");
      sorter.append(...heading.childNodes);
      heading.append(sorter);
    }
    if (orders.has(table.id)) sort(table);
  }
  root.querySelector("nav")?.append(Object.assign(button("print"), { textContent: "Print with everything open" }));
  for (const caption of root.querySelectorAll("figcaption")) {
    caption.append(" ", Object.assign(button("save"), { textContent: "Save as SVG" }));
  }
}

function printAll() {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
  print();
}

document.addEventListener("click", ({ target }) => {
  const action = target.closest("button")?.dataset.action;
  if (action === "print") printAll();
  if (action === "save") save(target.closest("figure").querySelector("svg"));
  if (action === "sort") {
    const [heading, table] = [target.closest("th"), target.closest("table")];
    orders.set(table.id, { name: heading.textContent, descending: heading.getAttribute("aria-sort") === "ascending" });
    sort(table);
  }
});
equip(document.body);
