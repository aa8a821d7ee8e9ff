// Autosave, one request at a time, and conflicts with another user's save.

import { clipIdsByKey, createMark, editMarks, state } from "./marks.js";
import { addListener, emitEvent, postJson, root, sentence } from "./sentence.js";

const SAVE_DELAY = 600; // milliseconds after the last change
const RETRY_DELAY = 4000;

const status = root.querySelector("#saved");
const progress = root.querySelector("#progress");
let { version } = sentence;
let isUnsaved = false;
let overrule = false;
let timer;
let queue = Promise.resolve();

function showSaveStatus(text, isError = false) {
  status.textContent = text;
  status.classList.toggle("bad", isError);
}

function showUnfinishedCount({ unfinishedCount }) {
  root.querySelector("#unfinished-count").textContent =
    `${unfinishedCount} sentence${unfinishedCount === 1 ? "" : "s"} to finish`;
}

function showProgress(saved) {
  state.recalls = saved.recalls;
  progress.textContent = saved.finished ? "" : "Unfinished. New and changed marks are out of use until you finish.";
  showUnfinishedCount(saved);
}

function scheduleSave(delay) {
  clearTimeout(timer);
  timer = setTimeout(saveMarks, delay);
}

// Queue a save. Resolve to the server's response, which has `error` unless everything was stored.
export const saveMarks = (finish = false) => (queue = queue.then(() => sendMarks(finish)));

async function sendMarks(finish) {
  if (state.conflict) return { error: "First choose whose marks to keep." };
  if (!isUnsaved && !finish) return {};
  const sentMarks = structuredClone(state.marks);
  const sentJson = JSON.stringify(sentMarks);
  const marks = sentMarks.map(({ key, ...mark }) => ({ ...mark, id: clipIdsByKey.get(key) ?? null }));
  const response = await postJson(root.dataset.marks, { marks, version, finish, overrule });
  if (response.error) {
    showSaveStatus(`Not saved. ${response.theirs ? "" : response.error}`, true);
    if (response.theirs) showConflict(response.theirs);
    if (response.isUnanswered) scheduleSave(RETRY_DELAY);
    return response;
  }
  ({ version } = response);
  overrule = false;
  showProgress(response);
  sentMarks.forEach(({ key }, index) => clipIdsByKey.set(key, response.marks[index].id));
  if (JSON.stringify(state.marks) === sentJson) {
    // The server normalises glosses: "two" is stored as 2.
    // A mark that was recalled while the editor was open has its stored times.
    state.marks.forEach((mark, index) => {
      const { gloss, sense, start, end } = response.marks[index];
      Object.assign(mark, { gloss, sense, start, end });
    });
    isUnsaved = false;
    showSaveStatus(finish ? "Finished" : "Saved");
    emitEvent("marks");
  }
  return response;
}

// Show another user's saved marks beside the local ones, or hide them if `conflict` is null.
function showConflict(conflict) {
  state.conflict = conflict && { ...conflict, marks: conflict.marks.map(createMark) };
  if (conflict) showProgress(conflict);
  root.querySelector("#conflict").hidden = !conflict;
  emitEvent("marks");
  root.querySelector("#theirs").scrollIntoView({ block: "nearest" });
}

// Overwrite the other user's marks if `keepLocalMarks` is true, and otherwise adopt them.
export async function resolveConflict(keepLocalMarks) {
  const { conflict } = state;
  if (!conflict) return;
  ({ version } = conflict);
  showConflict(null);
  overrule = isUnsaved = keepLocalMarks;
  if (!keepLocalMarks) {
    state.recalls = {}; // the adopted marks have new keys, which the recall check would read as deletions
    editMarks(() => Object.assign(state, { marks: conflict.marks, key: conflict.marks[0]?.key }));
    showProgress(conflict);
    emitEvent("marks");
    isUnsaved = false;
    showSaveStatus("Saved. Undo restores your marks.");
  }
  if (!(await saveMarks()).error && conflict.cut !== sentence.cut) location.reload(); // the sentence itself was moved
}

addListener("edit", () => {
  isUnsaved = true;
  progress.textContent = "";
  if (state.conflict) return;
  showSaveStatus("Saving…");
  scheduleSave(SAVE_DELAY);
});
showUnfinishedCount(sentence);
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
