// The annotation editor's commands. Each row of COMMAND_GROUPS is [key, button label, action].

import { resolveConflict, saveMarks } from "./autosave.js";
import { offerClosestSigns } from "./closest_signs.js";
import { acceptHints, labelMarks, resetToProposals } from "./labelling.js";
import { addMark, combineWithNext, joinWithNext, moveEdge, removeMark, slideMark, splitMark } from "./mark_editing.js";
import { editMarks, getSelectedMark, redo, selectMark, state, undo } from "./marks.js";
import { cycleSpeed, pauseAtFrame, playFrames, playhead, toggleLoop, togglePlayback } from "./playback.js";
import { addListener, root, sentence, showMessage } from "./sentence.js";
import { zoomViewport } from "./viewport.js";

const LARGE_STEP = 5; // frames

// Return a command that calls `action` with the selected mark.
const withSelectedMark = (action) => () =>
  getSelectedMark() ? action(getSelectedMark()) : showMessage("There is no mark yet. N adds one.");
// Return a command that calls `action` with the selected mark, as one undo step.
const withMarkEdit = (action) => withSelectedMark((mark) => editMarks(() => action(mark)));
const createStepCommand = (frameCount) => () => pauseAtFrame(playhead.frame + frameCount);
// Return a command that sets the selected mark's `field` to the next of `values`.
const createCycleCommand = (field, values) =>
  withMarkEdit((mark) => (mark[field] = values[(values.indexOf(mark[field]) + 1) % values.length]));

// Return a command that moves the selected mark's `edge` ("start" or "end") to `getFrame(mark)`.
const createEdgeCommand = (edge, getFrame) =>
  withMarkEdit((mark) => {
    moveEdge(mark, edge, getFrame(mark));
    pauseAtFrame(edge === "start" ? mark.start : mark.end - 1);
  });
const createNudgeCommand = (edge, offset) => createEdgeCommand(edge, (mark) => mark[edge] + offset);
const createSlideCommand = (offset) => withMarkEdit((mark) => (slideMark(mark, mark.start + offset), pauseAtFrame(mark.start)));

function selectAdjacentMark(offset) {
  const mark = state.marks[state.marks.indexOf(getSelectedMark()) + offset] ?? getSelectedMark();
  if (!mark) return;
  selectMark(mark);
  (playhead.isLooping ? playFrames : pauseAtFrame)(mark.start);
}

let hasWarned = false;
let isFinishing = false;
addListener("edit", () => (hasWarned = isFinishing = false));

// Save the sentence as finished and leave. If some marks have no gloss, the first call only warns.
async function finishSentence() {
  if (isFinishing) return;
  const unlabelledCount = state.marks.filter(({ gloss, type }) => !gloss && !type).length;
  if (unlabelledCount && !hasWarned) {
    hasWarned = true;
    return showMessage(
      `Marks without a gloss: ${unlabelledCount}. A accepts the proposed glosses. Finish again to leave them as drafts.`,
    );
  }
  isFinishing = true;
  const response = await saveMarks(true);
  isFinishing = !response.error;
  leaveEditor(response);
}

// Go to the URL that a save's response names, or show its error.
function leaveEditor({ error, onward = root.dataset.onward }) {
  if (error) showMessage(error);
  else location.assign(onward);
}

export const COMMAND_GROUPS = [
  [
    ["Space", "Play", togglePlayback],
    ["V", "Play mark", withSelectedMark(({ start, end }) => playFrames(start, end))],
    ["L", "Loop", toggleLoop],
    ["S", "Slow", cycleSpeed],
    ["←", "Previous frame", createStepCommand(-1)],
    ["→", "Next frame", createStepCommand(1)],
    ["↑", "Earlier mark", () => selectAdjacentMark(-1)],
    ["↓", "Later mark", () => selectAdjacentMark(1)],
    ["+", "Zoom in", () => zoomViewport(1.6)],
    ["-", "Zoom out", () => zoomViewport(1 / 1.6)],
  ],
  [
    ["I", "Starts here", createEdgeCommand("start", () => playhead.frame)],
    ["O", "Ends here", createEdgeCommand("end", () => playhead.frame + 1)],
    ["Q", "Start −1", createNudgeCommand("start", -1)],
    ["W", "Start +1", createNudgeCommand("start", 1)],
    ["E", "End −1", createNudgeCommand("end", -1)],
    ["R", "End +1", createNudgeCommand("end", 1)],
    [",", "Slide −1", createSlideCommand(-1)],
    [".", "Slide +1", createSlideCommand(1)],
    ["N", "New", () => editMarks(() => addMark(playhead.frame))],
    ["X", "Split", () => editMarks(() => splitMark(playhead.frame))],
    ["J", "Join next", withMarkEdit(joinWithNext)],
    ["D", "Delete", withMarkEdit(removeMark)],
  ],
  [
    ["Enter", "Gloss", withSelectedMark(labelMarks)],
    ["A", "Accept proposed", acceptHints],
    ["G", "Closest signs", withSelectedMark(offerClosestSigns)],
    ["T", "Type", createCycleCommand("type", ["", ...sentence.types.map(({ name }) => name)])],
    ["F", "Face", createCycleCommand("face", ["", ...sentence.faces])],
    ["C", "Combine", withMarkEdit(combineWithNext)],
    ["P", "Propose again", resetToProposals],
    ["U", "Undo", undo],
    ["Y", "Redo", redo],
  ],
];

export const COMMANDS_BY_KEY = new Map([
  ...COMMAND_GROUPS.flat().map(([key, , action]) => [key, action]),
  ["Shift+←", createStepCommand(-LARGE_STEP)],
  ["Shift+→", createStepCommand(LARGE_STEP)],
  ["Home", () => pauseAtFrame(sentence.first)],
  ["End", () => pauseAtFrame(sentence.end)],
  ["=", () => zoomViewport(1.6)],
  ["Delete", withMarkEdit(removeMark)],
  ["Ctrl+Z", undo],
  ["Ctrl+Shift+Z", redo],
  ["Ctrl+Y", redo],
  ["Ctrl+Enter", finishSentence],
  ["K", async () => leaveEditor(await saveMarks())],
  ["1", () => resolveConflict(true)],
  ["2", () => resolveConflict(false)],
]);
