// The marks, the selection and the undo history. A mark's `key` is stable even if its clip id changes.

import { emitEvent, sentence, showMessage } from "./sentence.js";

const MAX_UNDO_STEPS = 500;

let lastKey = 0;
export const clipIdsByKey = new Map();

export function createMark(fields) {
  const { id, ...mark } = { gloss: "", sense: "", type: "", face: "", combined: false, ...fields, key: ++lastKey };
  if (id) clipIdsByKey.set(mark.key, id);
  return mark;
}

export const createMarksFromCores = (cores) => cores.map(([start, end]) => createMark({ start, end }));

// `isUntouched` is true while the marks are only a proposal, which is never saved.
// `conflict` holds another user's saved marks until this user chooses between the two versions.
export const state = { isUntouched: !sentence.marks.length, conflict: null };
state.marks = state.isUntouched ? createMarksFromCores(sentence.cores) : sentence.marks.map(createMark);
state.key = state.marks[0]?.key;

// By clip id: "recalled", or "overlapping" if the clip shares frames with a recalled one.
state.recalls = sentence.recalls;
export const getRecallState = (mark) => state.recalls[clipIdsByKey.get(mark.key)];

export const getSelectedMark = () => state.marks.find(({ key }) => key === state.key);
// Return the marks of the combined-gloss tier if `combined` is true, and otherwise those of the sign tier.
export const getTierMarks = (combined) => state.marks.filter((mark) => mark.combined === combined);

export function selectMark(mark) {
  state.key = mark?.key;
  emitEvent("marks");
}

const undoStack = [];
const redoStack = [];
const takeSnapshot = () => structuredClone({ marks: state.marks, key: state.key });

function altersRecalledMark(previousMarks) {
  const isIntact = (previous) =>
    state.marks.some(({ key, start, end }) => key === previous.key && start === previous.start && end === previous.end);
  return previousMarks.some((mark) => getRecallState(mark) === "recalled" && !isIntact(mark));
}

// Start an undo step, and return the function that ends it. That function reverts the step if it altered a recalled
// mark.
export function beginUndoStep() {
  const before = takeSnapshot();
  return () => {
    if (altersRecalledMark(before.marks)) {
      Object.assign(state, before);
      showMessage("A recalled mark cannot be moved or deleted.");
      return emitEvent("marks");
    }
    state.marks.sort((a, b) => a.start - b.start || a.combined - b.combined);
    if (JSON.stringify(before.marks) === JSON.stringify(state.marks)) return emitEvent("marks");
    undoStack.push(before);
    undoStack.splice(0, undoStack.length - MAX_UNDO_STEPS);
    redoStack.length = 0;
    emitEdit();
  };
}

// Run `applyChange` as one undo step.
export function editMarks(applyChange) {
  const endStep = beginUndoStep();
  applyChange();
  endStep();
}

function restoreSnapshot(sourceStack, targetStack) {
  if (!sourceStack.length) return;
  targetStack.push(takeSnapshot());
  Object.assign(state, sourceStack.pop());
  emitEdit();
}

export const undo = () => restoreSnapshot(undoStack, redoStack);
export const redo = () => restoreSnapshot(redoStack, undoStack);

function emitEdit() {
  state.isUntouched = false;
  emitEvent("edit");
  emitEvent("marks");
}
