// Undo and redo. The browser's own history cannot track blocks that are split, moved or deleted.

import { blockContainer, FIELD_SELECTOR, readBlocks, showBlocks } from "./blocks.js";
import { getById } from "./dom.js";
import { getTextLength, setCaret, splitRunsAtSelection } from "./fields.js";

const MAX_UNDO_STEPS = 200;
const TYPING_TIMEOUT = 800; // milliseconds without typing that end a step
const HEADER_INPUTS = [getById("page-title"), getById("page-summary")];

const steps = [];
let stepIndex = -1;
let lastTypedAt = 0;

function takeSnapshot() {
  const field = document.activeElement;
  return {
    json: JSON.stringify([HEADER_INPUTS.map((input) => input.value), readBlocks()]),
    fieldIndex: [...blockContainer.querySelectorAll(FIELD_SELECTOR)].indexOf(field),
    offset: field.matches(".text") ? getTextLength(splitRunsAtSelection(field)[0]) : 0,
  };
}

function updateButtons() {
  document.querySelector("[data-command=undo]").disabled = stepIndex < 1;
  document.querySelector("[data-command=redo]").disabled = stepIndex === steps.length - 1;
}

// Record the current content as an undo step. Continuous typing updates the latest step instead.
export function recordStep(isTyping = false) {
  const step = takeSnapshot();
  if (step.json === steps[stepIndex]?.json) return;
  if (!isTyping || Date.now() - lastTypedAt > TYPING_TIMEOUT) stepIndex++;
  lastTypedAt = isTyping ? Date.now() : 0;
  steps.splice(stepIndex, Infinity, step);
  stepIndex -= steps.splice(0, Math.max(0, steps.length - MAX_UNDO_STEPS)).length;
  updateButtons();
}

// Undo (`offset` -1) or redo (`offset` 1) one step, if there is one.
export function restoreStep(offset) {
  if (!steps[stepIndex + offset]) return;
  const previousStep = steps[stepIndex];
  const step = steps[(stepIndex += offset)];
  const [headerValues, blocks] = JSON.parse(step.json);
  HEADER_INPUTS.forEach((input, index) => (input.value = headerValues[index]));
  showBlocks(blocks);
  const fields = blockContainer.querySelectorAll(FIELD_SELECTOR);
  const field = fields[step.fieldIndex] ?? fields[previousStep.fieldIndex];
  if (field) setCaret(field, step.offset);
  lastTypedAt = 0;
  updateButtons();
}
