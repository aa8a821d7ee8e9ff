// Single-key shortcuts. Each operates a visible control, and the viewer can disable them.

import { getControl } from "./controls.js";
import { loadPreference, savePreference } from "./preferences.js";

export function connectKeys(root) {
  const changeSelection = (name, getNextIndex) => {
    const select = root.querySelector(`[name=${name}]`);
    select.selectedIndex = getNextIndex(select.selectedIndex, select.length);
    select.dispatchEvent(new Event("change"));
  };
  const actions = {
    k: () => getControl("play").click(),
    j: () => getControl("previous").click(),
    l: () => getControl("next").click(),
    r: () => getControl("repeat").click(),
    f: () => getControl("fullscreen").click(),
    c: () => changeSelection("captions", (index, optionCount) => (index + 1) % optionCount),
    "<": () => changeSelection("speed", (index) => Math.max(index - 1, 0)),
    ">": () => changeSelection("speed", (index, optionCount) => Math.min(index + 1, optionCount - 1)),
    "?": () => document.querySelector("#keys")?.showModal(),
  };
  const enabledCheckbox = document.querySelector("[name=shortcuts]");
  if (enabledCheckbox) {
    enabledCheckbox.checked = loadPreference("shortcuts") ?? true;
    enabledCheckbox.addEventListener("change", () => savePreference("shortcuts", enabledCheckbox.checked));
  }
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    // An embedded player has no checkbox, but it receives keys only while it has the focus.
    if (enabledCheckbox && !enabledCheckbox.checked) return;
    event.preventDefault();
    action();
  });
}
