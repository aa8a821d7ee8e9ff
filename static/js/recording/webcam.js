// Record prompts with the webcam. One recording runs throughout, and key presses mark each take in it.

import { Camera } from "./camera.js";
import { listenForKeys } from "./keys.js";
import { trackImport, uploadVideo } from "./upload.js";

const $ = (selector) => document.querySelector(selector);
const [form, video, progress] = [$("#webcam"), $("#webcam video"), $("#sending")];
const prompts = JSON.parse($("#prompts").textContent);
const isSingleSign = "label" in form.elements;
const MIN_TAKE_SECONDS = 0.5; // anything shorter is key bounce
const camera = new Camera(video);
let recordingStartedAt, file, cues, promptIndex, takeStart;
let isUnsaved = false;

const getElapsedSeconds = () => (performance.now() - recordingStartedAt) / 1000;
const getState = () => form.dataset.state;

function setState(state) {
  form.dataset.state = state;
  const { text, glosses = [] } = prompts[promptIndex];
  const recordedTexts = new Set(cues.map((cue) => cue.text));
  const retakeNote = recordedTexts.has(text) ? ". A new take replaces this one's last." : "";
  $("#place").textContent =
    prompts.length > 1 ? `${promptIndex + 1} of ${prompts.length}, ${recordedTexts.size} recorded${retakeNote}` : "";
  $("#prompt").textContent = text;
  $("#glosses").replaceChildren(...glosses.map((gloss) => Object.assign(document.createElement("li"), { textContent: gloss })));
  $("#take span").textContent = state === "signing" ? "Stop" : "Start";
  $("#take").hidden = !["ready", "signing"].includes(state);
  for (const arrow of form.querySelectorAll("[data-key^=Arrow]")) arrow.hidden = state !== "ready" || prompts.length < 2;
  $("#finish").hidden = state !== "ready" || !cues.length;
  $("#save").hidden = $("#again").hidden = $("#copy").hidden = state !== "done";
}

function resetSession() {
  [recordingStartedAt, cues, promptIndex, isUnsaved] = [null, [], 0, false];
  camera.showLive();
  progress.hidden = true;
  setState(camera.stream ? "ready" : "starting");
}

function startRecording() {
  camera.startRecording();
  [recordingStartedAt, isUnsaved] = [performance.now(), true];
}

// Start a take, or end the current one and go to the next prompt.
function toggleTake() {
  if (getState() === "ready") {
    if (!form.reportValidity()) return;
    if (!recordingStartedAt) startRecording();
    takeStart = getElapsedSeconds();
    return setState("signing");
  }
  if (getElapsedSeconds() - takeStart < MIN_TAKE_SECONDS) return;
  cues.push({ text: prompts[promptIndex].text, domain: prompts[promptIndex].domain, start: takeStart, end: getElapsedSeconds() });
  if (prompts.length === 1) finishRecording();
  else movePrompt(1);
}

function movePrompt(offset) {
  promptIndex = Math.max(0, Math.min(promptIndex + offset, prompts.length - 1));
  setState("ready");
}

async function finishRecording() {
  setState("finishing");
  file = await camera.stopRecording(
    `${isSingleSign ? prompts[0].text : "Webcam"} ${new Date().toLocaleString("sv").replaceAll(":", ".")}`,
  );
  camera.showFile(file);
  Object.assign($("#copy"), { href: video.src, download: file.name });
  setState("done");
}

async function saveRecording() {
  if (!form.reportValidity()) return;
  const formData = new FormData(form);
  if (!isSingleSign) formData.set("cues", JSON.stringify(cues));
  localStorage.setItem("signer", formData.get("signer"));
  progress.hidden = false;
  setState("saving");
  const jobUrl = await uploadVideo(progress, form.action, formData, file);
  isUnsaved = !jobUrl;
  const linkText = isSingleSign ? "It is in the dictionary. See its clip." : "Imported. Check its sentences.";
  setState(jobUrl && (await trackImport(progress, jobUrl, linkText)) ? "saved" : "done");
}

const COMMANDS_BY_KEY = {
  " ": toggleTake,
  ArrowLeft: () => movePrompt(-1),
  ArrowRight: () => movePrompt(1),
  f: finishRecording,
  Enter: saveRecording,
  r: () => (cues.length < 2 || confirm(`Discard these ${cues.length} takes?`)) && resetSession(),
};

form.addEventListener("click", (event) => {
  const button = event.target.closest("[data-key]");
  if (event.detail) button?.blur(); // otherwise Space would activate it again
  if (button) COMMANDS_BY_KEY[button.dataset.key]();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.activeElement.blur();
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
listenForKeys();
form.elements.signer.value ||= localStorage.getItem("signer") ?? "";
resetSession();

$("#fault").textContent = await camera.open();
resetSession();
