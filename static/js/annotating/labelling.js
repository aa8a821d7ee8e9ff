// Assign glosses to marks, and fetch the server's proposals.

import { pollJob } from "../job_progress.js";
import { openPicker } from "../review/picker.js";
import { completeLabel, formatLabel, getCandidateSenses, getHints, proposedGlosses } from "./glosses.js";
import { createMarksFromCores, editMarks, getSelectedMark, selectMark, state } from "./marks.js";
import { pauseAtFrame, playFrames, playhead } from "./playback.js";
import { emitEvent, postJson, root, sentence, showMessage } from "./sentence.js";

let { cores } = sentence;
export const pickerState = { isOpen: false };

// Await `selectLabels` while the selected sign plays in a loop.
async function runWhileLooping(selectLabels) {
  const { isLooping: wasLooping } = playhead;
  pickerState.isOpen = playhead.isLooping = true;
  await selectLabels();
  playhead.isLooping = wasLooping;
  pickerState.isOpen = false;
  pauseAtFrame(getSelectedMark().start);
}

// Open the picker for `mark` and apply the selected label. Resolve to false if the picker is cancelled.
async function pickLabel(mark, title, text, findResults) {
  selectMark(mark);
  playFrames(mark.start);
  const result = await openPicker(title, text, async (query) => findResults(query));
  if (result) editMarks(() => Object.assign(mark, result.label));
  return Boolean(result);
}

// Open the picker for the selected mark, then for each later unlabelled mark, until it is cancelled.
export const labelMarks = () =>
  runWhileLooping(async () => {
    for (let mark = getSelectedMark(); mark;) {
      const text = formatLabel(mark) || (getHints().get(mark.key)?.gloss ?? "");
      if (!(await pickLabel(mark, mark.combined ? "Combined gloss" : "Gloss", text, (query) => completeLabel(query, mark))))
        break;
      mark = state.marks.slice(state.marks.indexOf(mark) + 1).find(({ gloss, type }) => !gloss && !type);
    }
  });

// Open the picker for the selected mark with `results`. Typing searches the dictionary instead.
export const labelFromResults = (title, results) =>
  runWhileLooping(() =>
    pickLabel(getSelectedMark(), title, "", (query) => (query ? completeLabel(query, getSelectedMark()) : results)),
  );

// Give each unlabelled mark its proposed gloss, unless that gloss has several senses.
export function acceptHints() {
  const hints = getHints();
  const ambiguousMarks = [];
  editMarks(() => {
    for (const mark of state.marks.filter(({ key }) => hints.has(key))) {
      const [{ gloss, sense, type }, secondSense] = getCandidateSenses(hints.get(mark.key));
      if (secondSense) ambiguousMarks.push(mark);
      else Object.assign(mark, { gloss, sense, type });
    }
  });
  if (!hints.size) showMessage("No mark has a proposed gloss.");
  if (!ambiguousMarks.length) return;
  selectMark(ambiguousMarks[0]);
  showMessage("This gloss has several senses. Press Enter to choose one.");
}

function resetMarksToCores() {
  state.marks = createMarksFromCores(cores);
  state.key = state.marks[0]?.key;
}

// Fetch the proposed glosses and cores, unless they have been fetched already.
export async function fetchProposals() {
  if (!root.dataset.propose || proposedGlosses.length) return;
  const statusLine = root.querySelector("#proposed");
  statusLine.textContent = "Glossing the text…";
  const response = await postJson(root.dataset.propose, {});
  const { error, result } = response.error ? response : await pollJob(response.job);
  if (!result) return void (statusLine.textContent = `No glosses are proposed. ${error}`);
  proposedGlosses.splice(0, Infinity, ...result.glosses);
  ({ cores } = result);
  statusLine.textContent = `From the text: ${proposedGlosses.map(({ gloss }) => gloss).join(" ")}`;
  // Replace the marks only if the user has not started working on them.
  if (state.isUntouched && !pickerState.isOpen && playhead.frame === sentence.first) resetMarksToCores();
  emitEvent("marks");
}

export function resetToProposals() {
  editMarks(resetMarksToCores);
  showMessage("These are the proposed boundaries. Undo restores your marks.");
  fetchProposals();
}
