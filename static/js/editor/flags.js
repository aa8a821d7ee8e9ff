// Flags on uncertain text. A flag is a sequence of <mark> elements in one block that have the same reason.
// Confirming turns them into <span data-confirmed>, so undo restores a flag as it restores any other edit.

import { blockContainer, emitChange } from "./blocks.js";
import { createElement, getById } from "./dom.js";
import { getTextLength, readSelectedRuns, setCaret, setRuns, splitRunsAtSelection } from "./fields.js";

const MAX_QUOTED_LENGTH = 80;
const [bar, counter, warning] = ["flag-bar", "flag-count", "flag-warning"].map(getById);
const nextButton = bar.querySelector("[data-command=nextFlag]");

let knownFlags = [];
let lastFocused = blockContainer;

const quoteText = (text) => `“${text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text}”`;

// Return the flags whose `state` is "uncertain" or "confirmed", grouped as `find_flags` groups them on the server.
function findFlags(state) {
  const selector = `[data-${state}]`;
  const blocks = new Set([...blockContainer.querySelectorAll(selector)].map((element) => element.closest(".block")));
  return [...blocks].flatMap((block) => {
    const groups = [];
    for (const field of block.querySelectorAll(".text")) {
      const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const { data: text, parentElement } = walker.currentNode;
        const element = parentElement.closest(selector);
        const reason = element?.dataset[state];
        if (text.trim() && (!groups.length || groups.at(-1).reason !== reason))
          groups.push({ reason, text: "", elements: new Set() });
        if (!groups.length) continue;
        groups.at(-1).text += text;
        if (element && reason === groups.at(-1).reason) groups.at(-1).elements.add(element);
      }
      if (groups.length) groups.at(-1).text += " ";
    }
    return groups
      .filter(({ reason }) => reason)
      .map(({ reason, text, elements }) => ({ reason, text: text.replace(/\s+/g, " ").trim(), elements: [...elements] }));
  });
}

export const listConfirmedFlags = () => findFlags("confirmed").map(({ text, reason }) => [text, reason]);

// Redraw the notes and the count. Unless `isExpected`, warn of each flag that was deleted with its text.
export function showFlags(isExpected = false) {
  const flags = findFlags("uncertain");
  const deletedFlags = isExpected ? [] : findDeletedFlags(flags);
  if (deletedFlags.length) {
    const others = deletedFlags.length > 1 ? ` and ${deletedFlags.length - 1} more` : "";
    warning.textContent = `The flag on ${quoteText(deletedFlags[0].text)}${others} was deleted with its text. Undo restores it.`;
    warning.hidden = false;
  } else if (isExpected || flags.length > knownFlags.length) {
    warning.hidden = true;
  }
  const notes = new Set(flags.map(drawNote));
  for (const note of blockContainer.querySelectorAll(".flag-note")) if (!notes.has(note)) note.remove();
  knownFlags = flags;

  bar.hidden = !flags.length && warning.hidden && !blockContainer.querySelector("[data-confirmed]");
  const count = flags.length
    ? `${flags.length} ${flags.length === 1 ? "flag" : "flags"} to confirm before publishing`
    : "No flag is left";
  if (counter.textContent !== count) counter.textContent = count;
  for (const button of bar.querySelectorAll("button")) button.hidden = !flags.length;
}

// Return the known flags that are missing from `flags`. A flag whose text was changed, split or joined to another
// leaves a flag with the same reason, and does not count.
function findDeletedFlags(flags) {
  const [before, after] = [knownFlags, flags].map((list) => Map.groupBy(list, ({ reason }) => reason));
  return [...before].flatMap(([reason, oldFlags]) => {
    const newFlags = after.get(reason) ?? [];
    if (newFlags.length >= oldFlags.length) return [];
    let remainingText = newFlags.map(({ text }) => text).join("\n");
    return oldFlags.filter(({ text }) => {
      const isKept = remainingText.includes(text);
      remainingText = remainingText.replace(text, "\n");
      return !isKept;
    });
  });
}

const notesByMark = new WeakMap();

// Create or update the note of `flag`, and return it. A note is reused while its mark exists, so that redrawing does
// not take the focus from its button.
function drawNote(flag) {
  const [first, last] = [flag.elements[0], flag.elements.at(-1)];
  const note =
    notesByMark.get(first) ??
    createElement(
      "div",
      { class: "flag-note" },
      createElement("p"),
      createElement("button", { type: "button", class: "control" }, "Confirm"),
    );
  notesByMark.set(first, note);
  const [label, button] = note.children;
  const text = `${quoteText(flag.text)}: ${flag.reason}`;
  if (label.textContent !== text) {
    label.textContent = text;
    button.setAttribute("aria-label", `Confirm ${text}`);
  }
  // The second click of a double click would land on the next flag's button, once this note is gone.
  button.onclick = ({ detail }) => detail < 2 && confirmFlag(flag);
  const field = first.closest(".text");
  const parent = field.contains(last) ? field.parentElement : first.closest(".block");
  if (note.parentElement !== parent) parent.insertBefore(note, parent.querySelector(":scope > .table"));
  return note;
}

function confirmFlag({ elements, reason }) {
  const field = elements[0].closest(".text");
  for (const mark of elements) mark.replaceWith(createElement("span", { "data-confirmed": reason }, ...mark.childNodes));
  setCaret(field);
  showFlags(true);
  emitChange();
  // The focus does not go to the next flag's button, where a second Enter would confirm it unread.
  if (knownFlags.length) nextButton.focus({ preventScroll: true });
}

// Replace a selection that has flagged text with `text`, keeping the flag, which the browser would drop. Return false,
// and change nothing, if no flagged text is selected.
export function replaceFlaggedSelection(field, text) {
  const flaggedRun = readSelectedRuns(field).find((run) => run.uncertain);
  if (!flaggedRun || !text) return false;
  const [before, after] = splitRunsAtSelection(field);
  setRuns(field, [...before, { ...flaggedRun, text }, ...after]);
  setCaret(field, getTextLength(before) + text.length);
  emitChange();
  return true;
}

// Focus the button of the flag after the caret, or before it if `direction` is -1, wrapping at the ends.
export function focusFlag(direction) {
  const buttons = [...blockContainer.querySelectorAll(".flag-note button")];
  if (direction < 0) buttons.reverse();
  const side = direction < 0 ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const origin = lastFocused.isConnected ? lastFocused : blockContainer;
  const button = buttons.find((candidate) => origin.compareDocumentPosition(candidate) & side) ?? buttons[0];
  button?.focus({ preventScroll: true });
  button?.scrollIntoView({ block: "center" });
}

export function listenForFlags() {
  blockContainer.addEventListener("focusin", ({ target }) => {
    lastFocused = target;
    const note = target.closest(".flag-note");
    for (const { elements } of knownFlags) {
      for (const mark of elements) mark.classList.toggle("current", notesByMark.get(elements[0]) === note);
    }
  });
  getById("page-form").addEventListener("keydown", (event) => {
    if (event.key === "F8") focusFlag(event.shiftKey ? -1 : 1);
    // A held Enter would alternate between the two buttons, and confirm every flag.
    else if (!(event.repeat && event.key === "Enter" && event.target.closest(".flag-note, .flag-bar"))) return;
    event.preventDefault();
  });
}
