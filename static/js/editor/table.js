// A table block. Its buttons act on the cell that last had the caret.

import { createElement } from "./dom.js";
import { createField, readRuns, setCaret } from "./fields.js";

const MAX_COLUMNS = 20;
const createEmptyRow = (columnCount) => Array.from({ length: columnCount }, () => []);

export const createTableEntry = () => ({
  kind: "table",
  caption: [],
  head: createEmptyRow(2),
  rows: [createEmptyRow(2), createEmptyRow(2)],
});

export function readTable(block) {
  const grid = readGrid(block.querySelector("table"));
  const head = block.querySelector("th") ? grid.shift() : [];
  return { caption: readRuns(block.querySelector(".text")), head, rows: grid };
}

const readGrid = (table) => [...table.rows].map((row) => [...row.cells].map((cell) => readRuns(cell.firstChild)));

// Return the caption field, the table and the controls of a table block.
export function createTableElements({ caption, head, rows }) {
  let [rowIndex, columnIndex] = [0, 0];
  const table = createElement("table", {
    focusin: ({ target }) => ([rowIndex, columnIndex] = [target.closest("tr").rowIndex, target.closest("td, th").cellIndex]),
  });
  const headerCheckbox = createElement("input", { type: "checkbox", checked: head.length > 0, change: () => editGrid(() => {}) });

  function drawGrid(grid) {
    const createCell = (runs, y, x) =>
      headerCheckbox.checked && !y
        ? createElement("th", { scope: "col" }, createField(runs, `Heading of column ${x + 1}`))
        : createElement("td", {}, createField(runs, `Row ${y + !headerCheckbox.checked}, column ${x + 1}`));
    table.replaceChildren(...grid.map((cells, y) => createElement("tr", {}, ...cells.map((runs, x) => createCell(runs, y, x)))));
  }

  function editGrid(applyEdit) {
    const grid = readGrid(table);
    applyEdit(grid);
    drawGrid(grid);
    setCaret(table.rows[Math.min(rowIndex, grid.length - 1)].cells[Math.min(columnIndex, grid[0].length - 1)].firstChild);
    table.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const edits = {
    "Add row": (grid) => {
      grid.splice(++rowIndex, 0, createEmptyRow(grid[0].length));
      columnIndex = 0;
    },
    "Add column": (grid) => {
      if (grid[0].length === MAX_COLUMNS) return;
      columnIndex++;
      for (const cells of grid) cells.splice(columnIndex, 0, []);
    },
    "Delete row": (grid) => {
      if (grid.length === 1) return;
      grid.splice(rowIndex, 1);
      headerCheckbox.checked &&= rowIndex > 0;
    },
    "Delete column": (grid) => grid[0].length > 1 && grid.forEach((cells) => cells.splice(columnIndex, 1)),
  };
  const buttons = Object.entries(edits).map(([label, applyEdit]) =>
    createElement("button", { type: "button", class: "control", click: () => editGrid(applyEdit) }, label),
  );
  drawGrid(head.length ? [head, ...rows] : rows.length ? rows : [createEmptyRow(2)]);
  return [
    createField(caption, "Caption"),
    createElement("div", { class: "table" }, table),
    createElement("div", { class: "controls" }, ...buttons, createElement("label", {}, headerCheckbox, "First row is headings")),
  ];
}
