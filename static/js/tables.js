// Sorting by any column, and copying LaTeX. The pages work without these.
"use strict";

function sortKey(cell) {
  // It is covered by a cell that spans several columns.
  if (!cell) return NaN;
  if (cell.matches(".name, .text")) return (cell.querySelector("bdi") ?? cell).textContent;
  if (cell.matches(".unscored")) return 0;
  return parseFloat(cell.textContent.replace("−", "-").replace(/[(),]/g, ""));
}

function compareKeys(a, b, direction) {
  if (typeof a === "string") return direction * a.localeCompare(b);
  // Cells without a figure stay last either way.
  return Number.isNaN(a) - Number.isNaN(b) || direction * (a - b) || 0;
}

function sortBy(table, heading) {
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : !heading.matches(".num");
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  for (const body of table.tBodies) {
    const keyed = [...body.querySelectorAll("tr:not(.section)")].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
    keyed.sort(([a], [b]) => compareKeys(a, b, ascending ? 1 : -1));
    body.append(...keyed.map(([, row]) => row));
  }
}

for (const heading of document.querySelectorAll(".results th[scope=col]:not(.difference)")) {
  const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort by this column" });
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading.closest("table"), heading));
  heading.append(button);
}

async function fetchText(address) {
  const response = await fetch(address);
  if (response.status !== 200) throw new Error(response.statusText);
  return new Blob([await response.text()], { type: "text/plain" });
}

for (const link of window.ClipboardItem ? document.querySelectorAll("a[data-copy-file]") : []) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Copy LaTeX" });
  button.addEventListener("click", () => {
    // Safari allows the write only within the click, so it gets a promise of the text.
    navigator.clipboard.write([new ClipboardItem({ "text/plain": fetchText(link.href) })])
      .then(() => { button.textContent = "Copied"; }, () => link.click());
  });
  link.parentElement.append(button);
}
