// Toolbar and shortcut commands. They act on the block that last had the focus.

import {
  blockContainer,
  createBlock,
  createParagraphEntry,
  emitChange,
  focusBlock,
  getDepth,
  isTextBlock,
  normaliseBlocks,
  readBlock,
  replaceBlock,
} from "./blocks.js";
import { getById } from "./dom.js";
import { getTextLength, splitRunsAtSelection } from "./fields.js";
import { isListItem } from "./flat.js";
import { choosePicture, showStatus } from "./requests.js";
import { createTableEntry } from "./table.js";

let lastFocusedBlock = null;
const getCurrentBlock = () => (lastFocusedBlock?.isConnected ? lastFocusedBlock : blockContainer.lastElementChild);
const getCaretOffset = (block) => (isTextBlock(block) ? getTextLength(splitRunsAtSelection(block.firstChild)[0]) : 0);

blockContainer.addEventListener("focusin", ({ target }) => {
  lastFocusedBlock?.classList.remove("current");
  lastFocusedBlock = target.closest(".block");
  lastFocusedBlock.classList.add("current");
  getById("kind").disabled = !isTextBlock(lastFocusedBlock);
  getById("kind").value = isTextBlock(lastFocusedBlock) ? lastFocusedBlock.dataset.kind : "paragraph";
});

export function setKind(kind, block = getCurrentBlock()) {
  if (!isTextBlock(block)) return;
  const entry = readBlock(block);
  replaceBlock(block, [{ ...entry, kind, depth: isListItem({ kind }) ? entry.depth : 0 }], getCaretOffset(block));
}

// Insert `entry` after `block` and its descendants. An entry that is not a paragraph replaces an empty text block.
export function insertEntry(entry, block = getCurrentBlock()) {
  const newBlock = createBlock(entry);
  getSubtreeBlocks(block.isConnected ? block : getCurrentBlock())
    .at(-1)
    .after(newBlock);
  if (entry.kind !== "paragraph" && isTextBlock(block) && !block.textContent) block.remove();
  focusBlock(newBlock);
  emitChange();
}

export const insertPicture = (picture) => insertEntry({ kind: "image", picture, alt: "" });

// Return `block` and all the blocks nested under it.
function getSubtreeBlocks(block) {
  const blocks = [block];
  for (let next = block.nextElementSibling; next && getDepth(next) > getDepth(block); next = next.nextElementSibling) {
    blocks.push(next);
  }
  return blocks;
}

function moveBlock(isUpward) {
  const block = getCurrentBlock();
  const [blocks, offset] = [getSubtreeBlocks(block), getCaretOffset(block)];
  let other = isUpward ? block.previousElementSibling : blocks.at(-1).nextElementSibling;
  while (isUpward && other && getDepth(other) > getDepth(block)) other = other.previousElementSibling;
  if (!other) return;
  if (isUpward) other.before(...blocks);
  else (getDepth(other) < getDepth(block) ? other : getSubtreeBlocks(other).at(-1)).after(...blocks);
  focusBlock(block, offset);
  emitChange();
}

// Indent (1) or outdent (-1) the current block with its descendants. Return whether its depth changed.
function changeDepth(depthChange) {
  const block = getCurrentBlock();
  const depth = getDepth(block);
  if (!["paragraph", "bullet", "number"].includes(block.dataset.kind) || depth + depthChange < 0) return false;
  const [, ...descendants] = getSubtreeBlocks(block);
  block.dataset.depth = depth + depthChange;
  normaliseBlocks();
  if (getDepth(block) === depth) return false;
  for (const child of descendants) child.dataset.depth = getDepth(child) + depthChange;
  emitChange();
  return true;
}

function removeBlock() {
  const block = getCurrentBlock();
  const neighbour = block.nextElementSibling ?? block.previousElementSibling;
  block.remove();
  normaliseBlocks();
  focusBlock(neighbour ?? blockContainer.firstElementChild, 0);
  emitChange();
  showStatus("Deleted. Undo restores it.");
}

function openLinkDialog() {
  const selection = getSelection();
  const field = document.activeElement.closest(".text") ?? selection.anchorNode?.parentElement?.closest(".text");
  if (!field) return showStatus("Select the words to link first.");
  const range = selection.getRangeAt(0).cloneRange();
  const existingLink = selection.anchorNode.parentElement.closest("a");
  if (existingLink) range.selectNodeContents(existingLink);
  const [dialog, input] = [getById("link"), getById("link-address")];
  input.value = existingLink?.getAttribute("href") ?? "";
  dialog.firstElementChild.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    field.focus();
    selection.removeAllRanges();
    selection.addRange(range);
    const url = input.value.trim();
    document.execCommand(url ? "createLink" : "unlink", false, url);
  };
  dialog.showModal();
}

export const commands = {
  bold: () => document.execCommand("bold"),
  italic: () => document.execCommand("italic"),
  link: openLinkDialog,
  indent: () => changeDepth(1),
  outdent: () => changeDepth(-1),
  paragraph: () => insertEntry(createParagraphEntry()),
  table: () => insertEntry(createTableEntry()),
  picture: () => choosePicture(insertPicture),
  up: () => moveBlock(true),
  down: () => moveBlock(false),
  remove: removeBlock,
};
