// Search by signing to the webcam, or with a video file.

import { requestJson } from "../http.js";
import { pollJob } from "../job_progress.js";
import { Camera } from "../recording/camera.js";
import { listenForKeys } from "../recording/keys.js";
import { showOutcome, showProgress } from "../recording/upload.js";
import "./previews.js";

const $ = (selector) => document.querySelector(selector);
const [form, progress, resultsPanel] = [$("#signing"), $("#sending"), $("#found")];
const camera = new Camera($(".camera video"));
// Recording starts and stops on a timer, as a hand that reaches for a key would become part of the sign.
const [COUNTDOWN_SECONDS, MAX_RECORDING_SECONDS] = [3, 5];
const BUTTON_LABELS = { closed: "Use the webcam", ready: "Start", counting: "Start now", signing: "Stop" };
const BUTTON_ACTIONS = {
  closed: openCamera,
  ready: () => countDown(COUNTDOWN_SECONDS),
  counting: startRecording,
  signing: stopAndSearch,
};
let timer;

function setState(state) {
  clearTimeout(timer);
  form.dataset.state = state;
  $("#countdown").textContent = $("#fault").textContent = "";
  $("#take").disabled = state === "busy";
  $("#file").disabled = !["closed", "ready"].includes(state);
  if (BUTTON_LABELS[state]) $("#take span").textContent = BUTTON_LABELS[state];
}

async function openCamera() {
  setState("busy");
  const error = await camera.open();
  setState(error ? "closed" : "ready");
  $("#fault").textContent = error;
  $(".camera").hidden = Boolean(error);
  camera.showLive();
}

function countDown(remainingSeconds) {
  if (!remainingSeconds) return startRecording();
  setState("counting");
  $("#countdown").textContent = remainingSeconds;
  timer = setTimeout(countDown, 1000, remainingSeconds - 1);
}

function startRecording() {
  setState("signing");
  camera.startRecording();
  timer = setTimeout(stopAndSearch, MAX_RECORDING_SECONDS * 1000);
}

async function stopAndSearch() {
  setState("busy");
  searchByVideo(await camera.stopRecording("sign"));
}

async function searchByVideo(file) {
  setState("busy");
  camera.close();
  camera.showFile(file);
  [$(".camera").hidden, progress.hidden, resultsPanel.hidden] = [false, false, true];
  const { error, html } = await fetchClosestSigns(file);
  setState("closed");
  if (!html) return showOutcome(progress, error || "The search was cancelled.", "bad");
  [resultsPanel.innerHTML, resultsPanel.hidden, progress.hidden] = [html, false, true];
  $("#gap")?.remove(); // the results include the index's current coverage
  resultsPanel.scrollIntoView({ block: "nearest" });
}

// Upload `file` and wait for the search job. Resolve to an object that has `html` or `error`.
async function fetchClosestSigns(file) {
  if (file.size > form.dataset.most) return { error: `The video is larger than ${form.dataset.most / 1e6} MB.` };
  showProgress(progress, "Uploading…");
  const body = new FormData(form);
  body.set("video", file);
  const response = await requestJson(form.action, {
    body,
    describeFailure: () => "The server did not accept the video, or you are signed out.",
  });
  if (response.error) return response;
  showProgress(progress, "Waiting for a worker…");
  return pollJob(response.job, ({ done, total, note }) => note && showProgress(progress, `${note}…`, done, total));
}

$("#take").onclick = (event) => {
  if (event.detail) $("#take").blur(); // otherwise Space would activate it twice
  BUTTON_ACTIONS[form.dataset.state]();
};
form.addEventListener(
  "change",
  (event) => {
    event.stopPropagation(); // the admin's script fails on a file input that is not its own
    const [file] = $("#file").files;
    if (file) searchByVideo(file);
    $("#file").value = "";
  },
  { capture: true },
);
// A format that the browser cannot play may still be one that the server can read.
$(".camera video").onerror = () => ($(".camera").hidden = true);
listenForKeys();
