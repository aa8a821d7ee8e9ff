// The dialog for selecting a clip or a recorded sentence, with a preview.

import { buildElement } from "./elements.js";

const dialog = document.querySelector("#picker");
const [label, input, list, preview] = ["label span", "input", "ul", "video"].map((selector) => dialog.querySelector(selector));

// Open the picker, and resolve to the selected result, or to undefined if it is cancelled. `findResults` receives the
// query, which is undefined until the user types, and resolves to a list of results.
export function openPicker(title, initialText, findResults) {
  let results = [];
  let selectedIndex = 0;
  let latestSearch;
  const { promise, resolve } = Promise.withResolvers();

  // Resolve before the close event, which is queued: a key pressed in between must already reach the screen.
  const closePicker = (result) => {
    dialog.close();
    preview.pause();
    resolve(result);
  };
  const selectResult = (targetIndex) => {
    selectedIndex = Math.max(0, Math.min(targetIndex, results.length - 1));
    [...list.children].forEach((row, index) => row.setAttribute("aria-selected", index === selectedIndex));
    list.children[selectedIndex]?.scrollIntoView({ block: "nearest" });
    preview.hidden = !results[selectedIndex]?.video;
    if (!preview.hidden) preview.src = results[selectedIndex].video;
  };
  const refreshResults = (query) => {
    const search = findResults(query).then((newResults) => {
      if (latestSearch !== search) return;
      results = newResults;
      list.replaceChildren(...newResults.map(buildRow), ...(newResults.length ? [] : ["Nothing is recorded for this."]));
      selectResult(0);
    });
    latestSearch = search;
  };
  const buildRow = (result, index) =>
    buildElement(
      "li",
      { role: "option", onmouseenter: () => selectResult(index), onclick: () => closePicker(result) },
      result.poster && buildElement("img", { src: result.poster, alt: "", loading: "lazy" }),
      buildElement("span", {}, buildElement("b", {}, result.gloss), ` ${result.detail}`),
    );

  label.textContent = title;
  input.value = initialText;
  input.oninput = () => refreshResults(input.value);
  input.onkeydown = async (event) => {
    const offset = { ArrowDown: 1, ArrowUp: -1, Enter: 0, Escape: 0 }[event.key];
    if (offset === undefined) return;
    event.preventDefault();
    if (event.key === "Escape") return closePicker();
    await latestSearch; // the results of the latest query may not have arrived
    if (offset) selectResult(selectedIndex + offset);
    else closePicker(results[selectedIndex]);
  };
  list.replaceChildren();
  dialog.onclose = () => dialog.open || closePicker(); // if open, the event is the previous picker's
  dialog.showModal();
  input.select();
  refreshResults();
  return promise;
}
