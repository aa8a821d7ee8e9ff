// Start the annotation editor, and map keys and buttons to its commands.

import { buildElement } from "../review/elements.js";
import { COMMAND_GROUPS, COMMANDS_BY_KEY } from "./commands.js";
import { loadSenses } from "./glosses.js";
import { fetchProposals, pickerState } from "./labelling.js";
import { getSelectedMark, state } from "./marks.js";
import { pauseAtFrame, playhead } from "./playback.js";
import { addListener, emitEvent, root, sentence, showMessage } from "./sentence.js";
import "./timeline_canvas.js";
import "./tiers.js";

const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

function runCommand(key) {
  showMessage("");
  COMMANDS_BY_KEY.get(key)();
}

function createCommandButton([key, name]) {
  const button = buildElement("button", { className: "quiet" }, `${name} `, buildElement("kbd", {}, key));
  button.dataset.key = key;
  return button;
}

// Capturing keeps the admin's own one-letter shortcuts from firing as well.
addEventListener(
  "keydown",
  (event) => {
    if (pickerState.isOpen || event.altKey || event.target.matches("input:not([type=range]), textarea, select")) return;
    const name = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const modifier = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
    if (!modifier && ["Enter", "Space"].includes(name) && event.target.matches("a, button")) return;
    const key = [`${modifier}${event.shiftKey ? "Shift+" : ""}${name}`, `${modifier}${name}`].find((key) =>
      COMMANDS_BY_KEY.has(key),
    );
    if (!key) return;
    event.preventDefault();
    event.stopPropagation();
    runCommand(key);
  },
  { capture: true },
);

root.onclick = (event) => {
  const button = event.target.closest("[data-key]");
  if (!button) return;
  if (event.detail) button.blur(); // otherwise Space and Enter would activate it again
  runCommand(button.dataset.key);
};
root.querySelector("#tiers").ondblclick = () =>
  playhead.frame >= getSelectedMark()?.start && playhead.frame < getSelectedMark().end && runCommand("Enter");

root.querySelector("#keys").append(...COMMAND_GROUPS.map((group) => buildElement("p", {}, ...group.map(createCommandButton))));
playhead.getLoopRange = () =>
  getSelectedMark() ? [getSelectedMark().start, Math.min(getSelectedMark().end, sentence.end)] : [sentence.first, sentence.end];
addListener("frame", () => (root.querySelector("[data-key=L]").ariaPressed = playhead.isLooping));

if (state.isUntouched) showMessage("The dashed marks are proposals. Correct them, then press Enter to give each its gloss.");
pauseAtFrame(sentence.first);
emitEvent("view");
if ((await loadSenses()) && !sentence.finished) fetchProposals();
