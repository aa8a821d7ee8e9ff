// An editable field of inline text, its runs and its caret. A run is a piece of text with uniform formatting.

import { createElement } from "./dom.js";

export function createField(runs, label) {
  const attributes = { class: "text", contenteditable: "true", role: "textbox", "aria-label": label };
  return createElement("div", attributes, ...runs.map(createRunNode));
}

function createRunNode({ text, bold, italic, href, uncertain, confirmed }) {
  let node = document.createTextNode(text);
  if (italic) node = createElement("i", {}, node);
  if (bold) node = createElement("b", {}, node);
  if (href) node = createElement("a", { href, title: href }, node);
  if (uncertain) return createElement("mark", { "data-uncertain": uncertain, title: uncertain }, node);
  return confirmed ? createElement("span", { "data-confirmed": confirmed }, node) : node;
}

export function readRuns(parent, inheritedFormat = {}) {
  return [...parent.childNodes].flatMap((node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data ? [{ text: node.data, ...inheritedFormat }] : [];
    if (node.nodeType !== Node.ELEMENT_NODE) return [];
    if (node.matches("br")) return node.nextSibling ? [{ text: " ", ...inheritedFormat }] : [];
    const format = { ...inheritedFormat };
    if (node.matches("b, strong")) format.bold = true;
    if (node.matches("i, em")) format.italic = true;
    if (node.matches("a[href]")) format.href = node.getAttribute("href");
    if (node.dataset.uncertain) format.uncertain = node.dataset.uncertain;
    if (node.dataset.confirmed) format.confirmed = node.dataset.confirmed;
    return readRuns(node, format);
  });
}

export const getTextLength = (runs) => runs.reduce((sum, run) => sum + run.text.length, 0);

// Return the runs before and after the selection. If the selection is outside `field`, all runs are before it.
export function splitRunsAtSelection(field) {
  const selection = getSelection();
  if (!field.contains(selection.anchorNode) || !field.contains(selection.focusNode)) return [readRuns(field), []];
  const selectedRange = selection.getRangeAt(0);
  const [before, after] = [new Range(), new Range()];
  before.selectNodeContents(field);
  after.selectNodeContents(field);
  before.setEnd(selectedRange.startContainer, selectedRange.startOffset);
  after.setStart(selectedRange.endContainer, selectedRange.endOffset);
  return [readRuns(before.cloneContents()), readRuns(after.cloneContents())];
}

// Return the selected runs. A clone of the selection would lack the elements that enclose all of it.
export function readSelectedRuns(field) {
  const runs = readRuns(field);
  const [before, after] = splitRunsAtSelection(field).map(getTextLength);
  const selectionEnd = getTextLength(runs) - after;
  let runEnd = 0;
  return runs.flatMap((run) => {
    const runStart = runEnd;
    runEnd += run.text.length;
    const text = run.text.slice(Math.max(0, before - runStart), Math.max(0, selectionEnd - runStart));
    return text ? [{ ...run, text }] : [];
  });
}

export function setRuns(field, runs) {
  field.replaceChildren(...runs.map(createRunNode));
}

// Focus `field` and put the caret at the character `offset`, by default at the end.
export function setCaret(field, offset = Infinity) {
  field.focus();
  if (!field.isContentEditable) return;
  const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
  let remaining = Math.min(offset, field.textContent.length);
  while (walker.nextNode()) {
    if (remaining <= walker.currentNode.length) return getSelection().collapse(walker.currentNode, remaining);
    remaining -= walker.currentNode.length;
  }
  getSelection().collapse(field, 0);
}
