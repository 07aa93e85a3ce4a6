// Sort a table by a column, and download it.

const { lang, dataset: { decimal } } = document.documentElement;
const grouping = decimal === "," ? "." : ",";
const byName = new Intl.Collator(lang, { numeric: true }).compare;

const shown = (cell) => cell.firstChild?.textContent.trim() ?? "";
const isText = (cell) => cell.classList.contains("text");
const ungrouped = (cell) => shown(cell).replaceAll(grouping, "");
const valueOf = (cell) => parseFloat(ungrouped(cell).replace(decimal, ".").replace(/^< /, ""));

function sort(table, heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = (one, other) => {
    if (isText(heading)) return sign * byName(shown(one), shown(other));
    const [a, b] = [valueOf(one), valueOf(other)];
    return isNaN(a) - isNaN(b) || sign * (a - b) || 0;
  };
  const cells = [...table.tBodies[0].rows].map((row) => row.cells[heading.cellIndex]);
  table.tBodies[0].append(...cells.sort(compare).map((cell) => cell.parentNode));
}

// A spreadsheet would run such a cell as a formula, unless it is just a signed number.
function field(text) {
  const risky = /^\s*[=+\-@]/.test(text) && !/^[+-]\d*[.,]?\d+(e[+-]?\d+)?%?$/i.test(text);
  const safe = risky ? `'${text}` : text;
  return /[",;\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function download(table) {
  const rows = [...table.rows];
  const hasIntervals = (column) => rows.some((row) => row.cells[column].querySelector("small"));
  const fields = (cell) => {
    const isHeading = cell.scope === "col";
    const text = isHeading || isText(cell) ? shown(cell) : ungrouped(cell).replace(/^-$/, "");
    if (!hasIntervals(cell.cellIndex)) return [text];
    if (isHeading) return [text, `${text} ${table.dataset.interval}`];
    return [text, `[${cell.querySelector("small")?.textContent ?? ""}]`];
  };
  const separator = decimal === "," ? ";" : ",";
  const lines = rows.map((row) => [...row.cells].flatMap(fields).map(field).join(separator));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
  link.download = `${table.ariaLabel}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.tHead.rows[0].cells) {
    if (heading.cellIndex && !heading.textContent) continue;
    const button = document.createElement("button");
    button.textContent = heading.textContent;
    button.ariaLabel = heading.textContent || table.dataset.name;
    button.addEventListener("click", () => sort(table, heading));
    heading.replaceChildren(button);
  }
  const button = table.closest(".table").querySelector(".download");
  button.hidden = false;
  button.addEventListener("click", () => download(table));
}
