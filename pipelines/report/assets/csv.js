// Saves tables as CSV, protected as in pipelines/formats/spreadsheet_text.py.

// The class spells out Python's \s, which differs from JavaScript's: reading must undo exactly what is done here.
const FORMULA = /^'*(?:[0-9]{1,4}(?:[-/][0-9]{1,4}){1,2}$|[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*[=+\-@]|[\t\r])/;

function csvCell(cell) {
  const text = typeof cell === "string" && FORMULA.test(cell) ? `'${cell}` : String(cell ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  // Excel reads UTF-8 only after a byte-order mark.
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveButton(name, title, rows) {
  return button({ class: "save", "aria-label": `Save as CSV: ${title}`, onclick: () => saveCsv(name, rows()) }, "CSV");
}

for (const exhibit of document.querySelectorAll("figure")) {
  const save = () => saveCsv(exhibit.id, JSON.parse(exhibit.querySelector("script").textContent));
  exhibit.querySelector(".save").addEventListener("click", save);
}
