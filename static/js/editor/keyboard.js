// Keyboard handling within the text, so that separate blocks behave as one document.

import {
  blockContainer,
  createBlock,
  createParagraphEntry,
  emitChange,
  FIELD_SELECTOR,
  focusBlock,
  getDepth,
  isTextBlock,
  readBlock,
  replaceBlock,
} from "./blocks.js";
import { commands, insertEntry, setKind } from "./commands.js";
import { getTextLength, readRuns, setCaret, setRuns, splitRunsAtSelection } from "./fields.js";
import { replaceFlaggedSelection } from "./flags.js";
import { isListItem } from "./flat.js";

const KINDS_BY_PREFIX = new Map(
  Object.entries({ "#": "h2", "##": "h2", "###": "h3", "####": "h4", "-": "bullet", "*": "bullet", "1.": "number" }),
);
const CONTROL_SHORTCUTS = { k: "link", "]": "indent", "[": "outdent" };
const ALT_SHORTCUTS = { ArrowUp: "up", ArrowDown: "down" };

// Split `block` into the runs `before` and `after`. An empty list item or nested block is outdented instead.
function splitBlock(block, before, after) {
  const entry = readBlock(block);
  if (!getTextLength(entry.text) && (isListItem(entry) || entry.depth)) {
    if (!commands.outdent()) setKind("paragraph", block);
    return;
  }
  const newEntry = { kind: isListItem(entry) ? entry.kind : "paragraph", depth: entry.depth };
  if (!getTextLength(before) && getTextLength(after)) {
    replaceBlock(
      block,
      [
        { ...newEntry, start: entry.start, text: [] },
        { ...entry, start: undefined, text: after },
      ],
      0,
    );
  } else {
    replaceBlock(
      block,
      [
        { ...entry, text: before },
        { ...newEntry, text: after },
      ],
      0,
    );
  }
}

function joinBlocks(first, second) {
  const [keptBlock, removedBlock] = isTextBlock(first) && !first.textContent ? [second, first] : [first, second];
  if (!keptBlock || !isTextBlock(removedBlock) || (removedBlock.textContent && !isTextBlock(keptBlock))) return;
  const offset = keptBlock === first ? first.firstChild.textContent.length : 0;
  if (isTextBlock(keptBlock))
    setRuns(keptBlock.firstChild, [...readRuns(keptBlock.firstChild), ...readRuns(removedBlock.firstChild)]);
  removedBlock.remove();
  focusBlock(keptBlock, offset);
  emitChange();
}

// Move the caret to the field above (`direction` -1) or below (1). Return whether there is one.
function focusAdjacentField(field, direction) {
  const fields = [...blockContainer.querySelectorAll(FIELD_SELECTOR)];
  const cell = field.closest("td, th");
  const row = cell?.closest("table").rows[cell.parentNode.rowIndex + direction];
  const edgeField = cell && (direction > 0 ? cell.parentNode.lastChild : cell.parentNode.firstChild).firstChild;
  const next = row?.cells[cell.cellIndex].firstChild ?? fields[fields.indexOf(edgeField ?? field) + direction];
  if (next) setCaret(next, direction > 0 ? 0 : Infinity);
  return Boolean(next);
}

// Return whether the caret is on the first (`direction` -1) or last (1) line of `field`.
function isCaretOnEdgeLine(field, direction) {
  const caret = getSelection().getRangeAt(0).getClientRects()[0];
  const box = field.getBoundingClientRect();
  return !caret || (direction > 0 ? box.bottom - caret.bottom : caret.top - box.top) < caret.height;
}

// Handle a keydown event. Return a truthy value if its default action must be prevented.
function handleKey({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const command = ctrlKey || metaKey ? !altKey && CONTROL_SHORTCUTS[key] : altKey && ALT_SHORTCUTS[key];
  if (command) {
    commands[command]();
    return true;
  }
  if (!target.matches(FIELD_SELECTOR)) return false;
  const block = target.closest(".block");
  if (key === "Enter" && target.matches("input")) {
    insertEntry(createParagraphEntry());
    return true;
  }
  const isAtStart = isTextBlock(block) && getSelection().isCollapsed && !getTextLength(splitRunsAtSelection(target)[0]);
  // Where it cannot indent, Tab moves on as usual, so the keyboard is never trapped.
  if (key === "Tab" && isAtStart && isListItem(block.dataset)) return shiftKey ? commands.outdent() : commands.indent();
  if (key === "Backspace" && isAtStart) {
    if (block.dataset.kind !== "paragraph" || getDepth(block)) setKind("paragraph", block);
    else joinBlocks(block.previousElementSibling, block);
    return true;
  }
  if (key === "Delete" && isTextBlock(block) && getSelection().isCollapsed && !getTextLength(splitRunsAtSelection(target)[1])) {
    joinBlocks(block, block.nextElementSibling);
    return true;
  }
  const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
  return (
    direction &&
    !shiftKey &&
    (target.matches("input") || isCaretOnEdgeLine(target, direction)) &&
    focusAdjacentField(target, direction)
  );
}

// Handle a beforeinput event. Return a truthy value if its default action must be prevented. Enter and Space are
// handled here, as phone keyboards do not report their keys.
function handleInput({ inputType, data, target }) {
  if (!target.matches(".text")) return false;
  const block = target.closest(".block");
  const [before, after] = splitRunsAtSelection(target);
  if (inputType === "insertParagraph" || inputType === "insertLineBreak") {
    if (isTextBlock(block)) splitBlock(block, before, after);
    else if (!focusAdjacentField(target, 1)) insertEntry(createParagraphEntry());
    return true;
  }
  if (inputType === "insertText" && replaceFlaggedSelection(target, data)) return true;
  const kind = data === " " && block.dataset.kind === "paragraph" && KINDS_BY_PREFIX.get(before.map((run) => run.text).join(""));
  if (kind) replaceBlock(block, [{ kind, depth: getDepth(block), text: after }], 0);
  return kind || inputType === "formatUnderline";
}

export function listenForKeys() {
  blockContainer.addEventListener("keydown", (event) => !event.isComposing && handleKey(event) && event.preventDefault());
  blockContainer.addEventListener("beforeinput", (event) => handleInput(event) && event.preventDefault());
  blockContainer.addEventListener("click", ({ target, offsetY }) => {
    const last = blockContainer.lastElementChild;
    if (target !== blockContainer || offsetY < last.offsetTop + last.offsetHeight) return;
    if (!isTextBlock(last)) blockContainer.append(createBlock(createParagraphEntry()));
    focusBlock(blockContainer.lastElementChild);
  });
}
