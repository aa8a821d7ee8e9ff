// The page editor. It saves without navigating, so a rejected save loses nothing.

import { blockContainer, normaliseBlocks, readBlocks, showBlocks } from "./blocks.js";
import { commands, setKind } from "./commands.js";
import { getById } from "./dom.js";
import { focusFlag, listConfirmedFlags, listenForFlags, showFlags } from "./flags.js";
import { flattenBody, nestEntries } from "./flat.js";
import { recordStep, restoreStep } from "./history.js";
import { listenForImports } from "./importing.js";
import { listenForKeys } from "./keyboard.js";
import { choosePicture, getPictureUrl, postForm, showError, showStatus } from "./requests.js";
import { SigningChoices } from "./signing.js";

const form = getById("page-form");
const draft = JSON.parse(getById("draft").textContent);
const [title, summary] = [getById("page-title"), getById("page-summary")];
const readText = () => ({ title: title.value, summary: summary.value, body: JSON.stringify(nestEntries(readBlocks())) });
const signing = new SigningChoices(draft, readText);
let cover, savedJson;

function readPage() {
  const { csrfmiddlewaretoken, ...settings } = Object.fromEntries(new FormData(form));
  return { ...settings, ...readText(), ...signing.fields, cover: cover ?? "" };
}

const isUnsaved = () => savedJson !== null && JSON.stringify(readPage()) !== savedJson;
const showSaveStatus = () => showStatus(isUnsaved() ? "Not saved yet" : "");

function setCover(picture) {
  cover = picture;
  const image = getById("cover").querySelector("img");
  image.hidden = getById("cover-remove").hidden = !picture;
  if (picture) image.src = getPictureUrl(picture);
  if (savedJson) showSaveStatus();
}

async function savePage(event) {
  event.preventDefault();
  const then = event.submitter?.value ?? "";
  // The form has the digests of the conflicts on screen, so `keep` decides only those.
  const keep = event.submitter?.dataset.keep ?? "";
  const fields = { ...readPage(), then, keep, confirmed_flags: JSON.stringify(listConfirmedFlags()) };
  const focusedElement = document.activeElement;
  showError("");
  showStatus("Saving…");
  form.inert = true;
  try {
    const { next } = await postForm(location.pathname, fields);
    savedJson = null;
    location.assign(next);
  } catch (error) {
    form.inert = false;
    focusedElement.focus();
    showStatus("");
    showError(`Not saved. ${error.message} All that you typed is still here.`, error.conflicts);
  }
}

function undoOrRedo(offset) {
  restoreStep(offset);
  showFlags(true);
  signing.refreshOutline();
  showSaveStatus();
}

const toolbarCommands = {
  ...commands,
  undo: () => undoOrRedo(-1),
  redo: () => undoOrRedo(1),
  previousFlag: () => focusFlag(-1),
  nextFlag: () => focusFlag(1),
};
// A toolbar button must not move the selection.
getById("toolbar").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
getById("toolbar").addEventListener("click", ({ target }) => toolbarCommands[target.closest("button")?.dataset.command]?.());
getById("kind").addEventListener("change", ({ target }) => setKind(target.value));
getById("cover-choose").addEventListener("click", () => choosePicture(setCover));
getById("cover-remove").addEventListener("click", () => setCover(null));
for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

form.addEventListener("submit", savePage);
form.addEventListener("input", ({ target, inputType }) => {
  if (blockContainer.contains(target) || target === title || target === summary) {
    if (!inputType) normaliseBlocks();
    showFlags();
    recordStep(/^(insertText|insertCompositionText|deleteContent)/.test(inputType));
    signing.refreshOutline();
  }
  showStatus("Not saved yet");
});
form.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const isInText = event.target.closest(".sheet, #import-open");
  if (key === "s") form.requestSubmit(getById("save"));
  else if (isInText && (key === "z" || key === "y")) undoOrRedo(key === "z" && !event.shiftKey ? -1 : 1);
  // Enter in a field would press the first button, which may be the one that overwrites a colleague.
  else if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
});
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
// A page restored from the back-forward cache must show the saved draft, not the stale form.
addEventListener("pageshow", ({ persisted }) => persisted && savedJson === null && location.reload());

title.value = draft.title;
summary.value = draft.summary;
showBlocks(flattenBody(draft.body));
showFlags();
setCover(draft.cover);
recordStep();
savedJson = JSON.stringify(readPage());
signing.refreshOutline(0);
listenForKeys();
listenForImports();
listenForFlags();
