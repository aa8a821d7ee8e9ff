// The block elements, which are the editor's only copy of the page body. An entry is a block's plain data.

import { createElement, getById } from "./dom.js";
import { createField, readRuns, setCaret } from "./fields.js";
import { isListItem } from "./flat.js";
import { getPictureUrl } from "./requests.js";
import { createTableElements, readTable } from "./table.js";

export const blockContainer = getById("blocks");
export const FIELD_SELECTOR = ".text, .description";
const MAX_DEPTH = 5;
const LABELS = Object.fromEntries([...getById("kind").options].map((option) => [option.value, option.text]));

export const isTextBlock = (block) => block?.dataset.kind in LABELS;
export const createParagraphEntry = () => ({ kind: "paragraph", text: [] });
export const getDepth = (block) => Number(block.dataset.depth ?? 0);

export function createBlock(entry) {
  const { kind, depth, start, picture } = entry;
  const isHeading = /^h\d$/.test(kind);
  // The selection of signed sections refers to this id, so a heading has one from its creation.
  const id = isHeading && (entry.id ?? `s-${Math.random().toString(36).slice(2, 10)}`);
  const block = createElement("div", {
    class: "block",
    "data-kind": kind,
    "data-id": id,
    "data-depth": !isHeading && depth,
    "data-start": isListItem(entry) && start,
    "data-picture": picture,
  });
  if (kind === "table") block.append(...createTableElements(entry));
  else if (kind === "image") block.append(...createImageElements(entry));
  else block.append(createField(entry.text, LABELS[kind]));
  return block;
}

function createImageElements({ picture, alt }) {
  const description = createElement("input", { class: "description", value: alt, maxlength: 500 });
  return [
    createElement("img", { src: getPictureUrl(picture), alt: "", click: () => description.focus() }),
    createElement("label", { class: "field" }, "What the picture shows, for those who cannot see it", description),
  ];
}

export function readBlock(block) {
  const { kind, id, start, picture } = block.dataset;
  if (kind === "table") return { kind, ...readTable(block) };
  if (kind === "image") return { kind, picture: Number(picture), alt: block.querySelector("input").value };
  return { kind, id, depth: getDepth(block), start: start && Number(start), text: readRuns(block.firstChild) };
}

export const readBlocks = () => [...blockContainer.children].map(readBlock);

export function showBlocks(entries) {
  blockContainer.replaceChildren(...entries.map(createBlock));
  normaliseBlocks();
}

// Clamp each block's depth, and number list items as `nestEntries` will. An empty body gets one paragraph.
export function normaliseBlocks() {
  if (!blockContainer.children.length) blockContainer.append(createBlock(createParagraphEntry()));
  const openItems = [];
  for (const block of blockContainer.children) {
    const { kind, start } = block.dataset;
    const depth = Math.max(0, Math.min(getDepth(block), openItems.length, MAX_DEPTH));
    const previousItem = openItems[depth];
    openItems.length = depth;
    if (block.dataset.depth !== String(depth)) block.dataset.depth = depth;
    if (!isListItem({ kind })) continue;
    const number = Number(start ?? (previousItem?.kind === kind ? previousItem.number + 1 : 1));
    openItems.push({ kind, number });
    block.dataset.marker = kind === "number" ? `${number}.` : "•";
  }
}

export function emitChange() {
  blockContainer.dispatchEvent(new Event("input", { bubbles: true }));
}

export function focusBlock(block, offset) {
  setCaret(block.querySelector(block.matches("[data-kind=table]") ? "table .text" : FIELD_SELECTOR), offset);
}

// Replace `block` with `entries`, and put the caret at `offset` in the last of them.
export function replaceBlock(block, entries, offset) {
  const newBlocks = entries.map(createBlock);
  block.replaceWith(...newBlocks);
  focusBlock(newBlocks.at(-1), offset);
  emitChange();
}
