// Import files, URLs and pasted content. The server parses them all, so there is one set of rules for structure.

import {
  blockContainer,
  createBlock,
  emitChange,
  isTextBlock,
  readBlock,
  readBlocks,
  replaceBlock,
  showBlocks,
} from "./blocks.js";
import { insertEntry, insertPicture } from "./commands.js";
import { createElement, getById } from "./dom.js";
import { getTextLength, readSelectedRuns, setCaret, setRuns, splitRunsAtSelection } from "./fields.js";
import { replaceFlaggedSelection } from "./flags.js";
import { flattenBody } from "./flat.js";
import { parseDocument, showError, showStatus, uploadPicture } from "./requests.js";

const [dialog, title, summary] = ["import", "page-title", "page-summary"].map(getById);
// The server, which parses pasted HTML, would drop flags, so flagged text has its own clipboard type.
const RUNS_TYPE = "application/x-sanketvaani-runs";
let rejectedFile = null; // for a retry with another page range
const isBodyEmpty = () => [...blockContainer.children].every((block) => isTextBlock(block) && !block.textContent);

function showNotes(notes) {
  getById("notes").hidden = !notes.length;
  getById("notes")
    .querySelector("ul")
    .replaceChildren(...notes.map((note) => createElement("li", {}, note)));
}

// Return the entries of an imported `page`. Its title and summary go into their own inputs if they fit and the input is
// empty or `isReplacing` is true, and otherwise into the entries.
function applyImportedPage(page, isReplacing) {
  const entries = flattenBody(page.body);
  for (const [input, kind, text] of [
    [summary, "paragraph", page.summary],
    [title, "h2", page.title],
  ]) {
    if (text && (isReplacing || !input.value) && text.length <= input.maxLength) input.value = text;
    else if (text) entries.unshift({ kind, text: [{ text }] });
  }
  return entries;
}

// Have the server parse `fields.file` or `fields.url`, and append the result to the body or replace the body.
async function importDocument(fields) {
  const status = getById("import-status");
  Object.assign(status, { hidden: false, className: "notice", textContent: "Reading…" });
  try {
    const page = await parseDocument({ ...fields, pages: getById("import-pages").value });
    if (!dialog.open) return;
    const isAppending = !isBodyEmpty() && getById("import-append").control.checked;
    const isReplacing = !isBodyEmpty() && !isAppending;
    // The old summary does not describe the new text.
    if (isReplacing) summary.value = "";
    showBlocks([...(isAppending ? readBlocks() : []), ...applyImportedPage(page, isReplacing)]);
    showNotes(title.value ? page.notes : ["It has no title. Give it one.", ...page.notes]);
    dialog.close();
    emitChange();
    showStatus("Imported. Not saved yet.");
  } catch (error) {
    Object.assign(status, { className: "notice problem", textContent: error.message });
    offerRetry(fields.file?.name.toLowerCase().endsWith(".pdf") || getById("import-pages").value ? fields.file : null);
  }
}

function offerRetry(file) {
  rejectedFile = file;
  getById("import-retry").hidden = !file;
}

// Insert `entries` into `field` between the runs `before` and `after`. `text` is the clipboard's plain text.
function insertPastedEntries(field, [before, after], entries, text) {
  const block = field.closest(".block");
  if (!entries.length) return emitChange();
  if (entries.length === 1 && entries[0].kind === "paragraph") {
    const runs = [...before, { text: /^\s/.test(text) ? " " : "" }, ...entries[0].text, { text: / $/.test(text) ? " " : "" }];
    setRuns(field, [...runs, ...after]);
    setCaret(field, getTextLength(runs));
    return emitChange();
  }
  if (!isTextBlock(block)) return entries.reduce((last, entry) => (insertEntry(entry, last), last.nextElementSibling), block);
  const entry = readBlock(block);
  if (getTextLength(after)) block.after(createBlock({ ...entry, text: after }));
  replaceBlock(block, [...(getTextLength(before) ? [{ ...entry, text: before }] : []), ...entries]);
}

async function handlePaste(event) {
  const field = event.target.closest(".text");
  if (!field) return;
  event.preventDefault();
  const data = event.clipboardData ?? event.dataTransfer;
  const [html, text] = [data.getData("text/html"), data.getData("text/plain")];
  const runs = data.getData(RUNS_TYPE);
  if (runs) return insertPastedEntries(field, splitRunsAtSelection(field), [{ kind: "paragraph", text: JSON.parse(runs) }], "");
  if (data.files.length && !text.trim()) return uploadPicture(data.files[0], insertPicture);
  const line = text.replace(/\s+/g, " ");
  const insertPlainText = () => replaceFlaggedSelection(field, line) || document.execCommand("insertText", false, line);
  if (!html && !text.trim().includes("\n")) return insertPlainText();
  const surroundingRuns = splitRunsAtSelection(field);
  const file = html ? new File([html], "pasted.html") : new File([text], "pasted.txt");
  showStatus("Pasting…");
  // Text typed during the request would be overwritten.
  blockContainer.inert = true;
  const page = await parseDocument({ file }).catch((error) => error);
  blockContainer.inert = false;
  if (page instanceof Error) {
    setCaret(field, getTextLength(surroundingRuns[0]));
    insertPlainText();
    return showError(`It was pasted as plain text. ${page.message}`);
  }
  if (page.notes.length) showNotes(page.notes);
  insertPastedEntries(field, surroundingRuns, applyImportedPage(page, false), text);
}

// Return the selected runs if any of them is flagged, and otherwise null.
function readFlaggedSelection() {
  const field = document.activeElement.closest(".text");
  const runs = field ? readSelectedRuns(field) : [];
  return runs.some((run) => run.uncertain) ? runs : null;
}

function copyFlaggedText(event) {
  const runs = readFlaggedSelection();
  if (!runs) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", runs.map((run) => run.text).join(""));
  event.clipboardData.setData(RUNS_TYPE, JSON.stringify(runs));
  if (event.type === "cut") document.execCommand("delete");
}

function preventFlaggedDrag(event) {
  if (!readFlaggedSelection()) return;
  event.preventDefault();
  showStatus("Flagged text cannot be dragged. Cut and paste it.");
}

async function importSelectedFile(event) {
  const input = event.target;
  if (!input.files?.length) return;
  // The admin theme listens to every file input, and fails on one that is not its own widget.
  event.stopPropagation();
  await importDocument({ file: input.files[0] });
  input.value = "";
}

function openImportDialog() {
  dialog.firstElementChild.reset();
  getById("import-status").hidden = true;
  offerRetry(null);
  getById("import-append").hidden = isBodyEmpty();
  dialog.showModal();
}

export function listenForImports() {
  getById("import-open").addEventListener("click", openImportDialog);
  dialog.addEventListener("change", importSelectedFile, { capture: true });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    importDocument({ url: getById("import-url").value });
  });
  getById("notes")
    .querySelector("button")
    .addEventListener("click", () => showNotes([]));
  getById("import-retry").addEventListener("click", () => importDocument({ file: rejectedFile }));
  getById("import-pages").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || getById("import-url").value) return;
    event.preventDefault();
    getById(rejectedFile ? "import-retry" : "import-file").click();
  });
  for (const type of ["copy", "cut"]) blockContainer.addEventListener(type, copyFlaggedText);
  blockContainer.addEventListener("dragstart", preventFlaggedDrag);
  blockContainer.addEventListener("paste", handlePaste);
  blockContainer.addEventListener("drop", (event) => event.dataTransfer.files.length && handlePaste(event));
  if (location.hash === "#import") openImportDialog();
}
