// The review screen: the selected sentence and gloss, and the command of each key.

import { playFrom, trackCurrentElements } from "../timeline.js";
import { buildElement, buildGlossChip, buildPageRows, buildProblemRows, getStatusBadge } from "./elements.js";
import { openPicker } from "./picker.js";
import { drawReadBack, playInterval } from "./read_back.js";
import { buildUrl, fetchSearchResults, sendRequest } from "./requests.js";
import { Sentence } from "./sentence.js";

const $ = (selector) => document.querySelector(selector);
const video = $(".stage video");
const sentences = JSON.parse($("#lines").textContent).map((line) => new Sentence(line));
const rows = new Map(sentences.map((sentence) => [sentence, buildElement("li", { onclick: () => openSentence(sentence) })]));
const SPEEDS = [1, 1.5, 2, 0.5];
const READ_BACK_POLL_INTERVAL = 5000; // milliseconds
const WATCH_FIRST_NOTICE = "Not approved: watch the video to its end first.";
const LATER_REPORTS_NOTICE = "A report arrived after you opened this sentence. It is still open.";
let currentSentence;
let glossIndex = 0;
let isEdited = false;
let doubtIndex = -1; // of the doubt that was played last
let notice = ""; // why the last Enter did not finish the sentence

function openSentence(sentence) {
  const previousSentence = currentSentence;
  [currentSentence, glossIndex, isEdited, doubtIndex, notice] = [sentence, 0, false, -1, ""];
  $("#reason").value = "";
  $("#only-here").checked = false;
  if (previousSentence) drawRow(previousSentence);
  drawSentence();
  if (sentence.line.video) playFrom(video, 0); // two sentences can share a video, which has ended by now
  const row = rows.get(sentence);
  $("#queue").scrollTop = row.offsetTop - row.offsetHeight;
  sentence.refreshLine();
}

function drawRow(sentence) {
  const [kind, label] = getStatusBadge(sentence);
  const row = rows.get(sentence);
  row.replaceChildren(buildElement("span", { className: `badge ${kind}` }, label), buildElement("span", {}, sentence.line.text));
  row.setAttribute("aria-current", sentence === currentSentence);
}

function drawSentence() {
  const { line, items, isBusy, error } = currentSentence;
  glossIndex = Math.max(0, Math.min(glossIndex, items.length - 1));
  drawRow(currentSentence);
  $("#before").textContent = currentSentence.before && `After: ${currentSentence.before}`;
  $("#text").textContent = line.text;
  $("#wording").textContent = line.wording === line.text ? "" : `Signed as: ${line.wording}`;
  const chips = items.map(buildGlossChip);
  chips.forEach((chip, index) => (chip.onclick = () => selectGloss(index)));
  chips[glossIndex]?.classList.add("chosen");
  for (const { token } of getDoubts()) chips[token]?.classList.add("doubted");
  $("#tokens").replaceChildren(...chips.map((chip) => buildElement("li", {}, chip)));
  const dropped = line.plan?.dropped.map(({ word, rule }) => `“${word}” (${rule})`).join(", ");
  $("#dropped").textContent = dropped ? `Left out by rule: ${dropped}` : "";
  $("#problems").replaceChildren(...buildProblemRows(currentSentence));
  drawReadBack($("#read-back"), line.read_back, playDoubt);
  $("#uncertain").hidden = !line.uncertain.length;
  $("#uncertain span").textContent = line.uncertain.join(" ");
  drawOtherPages();
  $("#accepting").hidden = !currentSentence.needsReason;
  $("#approve").disabled = isBusy || !currentSentence.isApprovable || !currentSentence.isWatched;
  $("#close-reports").hidden = !line.reports.length;
  $("#engine").textContent = line.engine ? `Joined by ${line.engine}.` : "";
  $("#earlier").hidden = !line.earlier;
  $("#withdraw").hidden = !line.approval;
  $("#status").textContent = error || (isBusy ? "Working…" : notice || describeApproval(line));
  $("#status").className = error || notice ? "bad" : "faint";
  $("#review").setAttribute("aria-busy", isBusy);
  loadVideo(line.video && buildUrl("video", line.video));
}

function drawOtherPages() {
  const pages = currentSentence.line.other_pages ?? [];
  $("#other-pages").hidden = !pages.length;
  $("#other-pages ul").replaceChildren(...buildPageRows(pages, $("#only-here").checked));
  $("#sharing").hidden = !pages.some(({ changes }) => changes);
}

// List the other pages that a decision affected, and refresh their sentences on this screen.
function drawReachedPages(summary, pages) {
  $("#reached").hidden = !pages.length;
  $("#reached p").textContent = summary;
  $("#reached ul").replaceChildren(...buildPageRows(pages));
  const changedIds = new Set(pages.map(({ line }) => line));
  for (const sentence of sentences) if (changedIds.has(sentence.line.id)) sentence.refreshLine();
}

// Mark the current sentence as watched once its video has played to the end of its last sign.
function updateWatchedState() {
  const { line, isBusy, isWatched } = currentSentence;
  if (isBusy || isWatched || !line.video || video.seeking || video.readyState < video.HAVE_CURRENT_DATA) return;
  if (!video.ended && (video.paused || video.currentTime < line.plan.tokens.at(-1)?.end)) return;
  currentSentence.isWatched = true;
  if (notice === WATCH_FIRST_NOTICE) notice = "";
  drawSentence();
}

function describeApproval({ stage, approval, video }) {
  if (!video) return "This sentence has no video yet.";
  if (currentSentence.isApprovable && !currentSentence.isWatched && stage !== "approved")
    return "You can approve once the video has played.";
  if (stage === "approved") return `Approved by ${approval.by}. ${approval.reason}`;
  return approval ? "The earlier, approved video stays in use until you approve this one." : "";
}

function loadVideo(source) {
  video.hidden = !source;
  if (!source || video.getAttribute("src") === source) return;
  video.src = source;
  // After an edit, start at the gloss before the one that changed.
  playFrom(video, isEdited && glossIndex ? currentSentence.items[glossIndex - 1].planToken.start : 0);
}

function selectGloss(targetIndex) {
  glossIndex = targetIndex;
  drawSentence();
  if (!currentSentence.isBusy && currentSentence.items[glossIndex])
    playFrom(video, currentSentence.items[glossIndex].planToken.start);
}

// Return the read-back's doubts. There are none during an edit, when the glosses no longer match the video that was
// read.
const getDoubts = () => (currentSentence.isBusy ? [] : (currentSentence.line.read_back?.doubts ?? []));

function playDoubt(index) {
  const doubt = getDoubts()[index];
  if (!doubt) return;
  [doubtIndex, glossIndex] = [index, doubt.token ?? glossIndex];
  drawSentence();
  playInterval(video, doubt);
}

function openAdjacentSentence(offset) {
  openSentence(sentences[Math.max(0, Math.min(sentences.indexOf(currentSentence) + offset, sentences.length - 1))]);
}

// Replace the current sentence's items, and select the gloss at `targetIndex`.
function editItems(items, targetIndex = glossIndex) {
  if (!currentSentence.line.video) return;
  [glossIndex, isEdited] = [targetIndex, true];
  currentSentence.editItems(items);
}

function moveGloss(offset) {
  const { items } = currentSentence;
  if (items[glossIndex + offset])
    editItems(
      items.with(glossIndex, items[glossIndex + offset]).with(glossIndex + offset, items[glossIndex]),
      glossIndex + offset,
    );
}

// Return a placeholder token to show for `gloss` until the server has planned it.
const createPendingToken = (gloss) => ({ gloss, source: "new" });

async function addGloss() {
  const findResults = async (query = "") => {
    const takes = query.trim() ? await fetchSearchResults("takes", [query]) : [];
    const gloss = query.trim().toUpperCase();
    return gloss ? [{ gloss, choice: null, detail: "as typed: its best take, or else spelled" }, ...takes] : [];
  };
  const selection = await openPicker("Add a gloss after the chosen one", "", findResults);
  if (!selection) return;
  const item = { gloss: selection.gloss, choice: selection.choice, planToken: createPendingToken(selection.gloss) };
  editItems(currentSentence.items.toSpliced(glossIndex + 1, 0, item), glossIndex + 1);
}

async function pickTake() {
  if (!currentSentence.line.video) return;
  const { planToken } = currentSentence.items[glossIndex];
  const findResults = (query) =>
    fetchSearchResults("takes", query === undefined ? [planToken.gloss, ...(planToken.word?.forms ?? [])] : [query]);
  const selection = await openPicker(`A take or sense for ${planToken.gloss}`, planToken.gloss, findResults);
  if (selection?.suggestion) await acceptSuggestion(selection);
  if (selection) setChoice(selection.choice);
}

// Ask whether the suggested gloss should apply to every page, and store it if so.
async function acceptSuggestion({ gloss, suggestion }) {
  if (!confirm(`Sign ${suggestion.word} as ${gloss} on every page from now on? Cancel to use it only here.`)) return;
  const response = await sendRequest(buildUrl("line", currentSentence.line.id), { do: "accept", ...suggestion });
  if (response.error) alert(response.error);
}

// Set how the selected gloss is signed: a take's `choice`, "spell", or null for the default.
function setChoice(choice) {
  editItems(currentSentence.items.with(glossIndex, { ...currentSentence.items[glossIndex], choice }));
}

async function pickRecordedSentence() {
  const { wording } = currentSentence.line;
  const selection = await openPicker("A recorded sentence", wording, (query) =>
    fetchSearchResults("sentences", [query ?? wording]),
  );
  if (selection) editItems([{ sentence: selection.sentence, planToken: createPendingToken(selection.gloss) }], 0);
}

// Open the webcam screen for `prompt` in another tab, so that the review keeps its state.
function openWebcam(prompt) {
  window.open(`${buildUrl("webcam")}?${new URLSearchParams(prompt)}`);
}

// Recall the selected gloss's clip as a wrong sign, after confirmation.
async function recallClip() {
  if (!currentSentence.line.video) return;
  const { clips = [], signs, gloss } = currentSentence.items[glossIndex].planToken;
  const parts = [...new Map(clips.map((clip, index) => [clip, { clip, gloss: signs[index], detail: "" }])).values()];
  const wrongPart = parts.length > 1 ? await openPicker(`Which part of ${gloss}?`, "", async () => parts) : parts[0];
  if (!wrongPart || !confirm(`Mark this clip of ${wrongPart.gloss} as a wrong sign? Every sentence that shows it is pulled.`))
    return;
  const response = await sendRequest(buildUrl("recall", wrongPart.clip), {});
  if (response.error) $("#status").textContent = response.error;
  else location.href = $(".queue a").href;
}

// Approve the current sentence if it has been watched and has any required reason, then open the next one.
async function approveSentence() {
  const [sentence, reason] = [currentSentence, $("#reason").value.trim()];
  if (sentence.isBusy || !sentence.isApprovable) return;
  if (!sentence.line.other_pages) return sentence.refreshLine();
  if (sentence.needsReason && !reason) return $("#reason").focus();
  if (!sentence.isWatched) {
    notice ||= WATCH_FIRST_NOTICE;
    if (video.paused) playFrom(video, video.ended ? 0 : video.currentTime);
    return drawSentence();
  }
  $("#reason").blur();
  notice = "";
  const response = await sentence.sendDecision({
    do: "approve",
    reason,
    reports: sentence.reportIds,
    share: !$("#only-here").checked,
  });
  if (!response) return;
  drawReachedPages(`Your approval of “${sentence.line.text}” reached these pages:`, response.reached);
  if (reason && ![...$("#reasons").options].some(({ value }) => value === reason)) $("#reasons").append(new Option(reason));
  if (currentSentence !== sentence) return;
  if (sentence.line.reports.length) return showLaterReports();
  const sentenceIndex = sentences.indexOf(sentence);
  const next = [...sentences.slice(sentenceIndex), ...sentences].find((other) => other.needsReview && other.isApprovable);
  if (!next) return;
  next.isWatched = false; // even if it was watched earlier, a second Enter was not meant for it
  openSentence(next);
}

async function closeReports() {
  const sentence = currentSentence;
  if (!sentence.line.reports.length) return;
  notice = "";
  const response = await sentence.sendDecision({ do: "close-reports", reports: sentence.reportIds });
  if (response && currentSentence === sentence && sentence.line.reports.length) showLaterReports();
}

function showLaterReports() {
  notice = LATER_REPORTS_NOTICE;
  drawSentence();
  if (currentSentence.line.video) playFrom(video, 0);
}

async function withdrawApproval() {
  const sentence = currentSentence;
  const response = await sentence.sendDecision({ do: "withdraw" });
  if (response) drawReachedPages(`Your withdrawal of “${sentence.line.text}” reached these pages:`, response.reached);
}

const COMMANDS_BY_KEY = {
  arrowdown: () => openAdjacentSentence(1),
  arrowup: () => openAdjacentSentence(-1),
  arrowright: () => selectGloss(glossIndex + 1),
  arrowleft: () => selectGloss(glossIndex - 1),
  " ": () => (video.paused ? video.play() : video.pause()),
  r: () => playFrom(video, 0),
  s: () => {
    video.defaultPlaybackRate = video.playbackRate = SPEEDS[(SPEEDS.indexOf(video.playbackRate) + 1) % SPEEDS.length];
    $("#speed").textContent = `${video.playbackRate}×`;
  },
  n: () => playDoubt((doubtIndex + 1) % getDoubts().length),
  "<": () => moveGloss(-1),
  ">": () => moveGloss(1),
  a: addGloss,
  d: () => currentSentence.items.length > 1 && editItems(currentSentence.items.toSpliced(glossIndex, 1)),
  t: pickTake,
  f: () => currentSentence.line.video && setChoice(currentSentence.items[glossIndex].choice === "spell" ? null : "spell"),
  w: pickRecordedSentence,
  g: () => currentSentence.items[glossIndex] && openWebcam({ gloss: currentSentence.items[glossIndex].planToken.gloss }),
  v: () => openWebcam({ text: currentSentence.line.wording }),
  u: () => currentSentence.undoEdit(),
  b: () => currentSentence.line.earlier && currentSentence.revertToEarlierVideo(),
  0: () => editItems([], 0),
  x: recallClip,
  enter: approveSentence,
  c: closeReports,
  withdraw: withdrawApproval,
};

document.addEventListener("keydown", (event) => {
  const key = (event.shiftKey && { ArrowLeft: "<", ArrowRight: ">" }[event.key]) || event.key.toLowerCase();
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select") && !event.target.closest("dialog");
  const isActivatingControl = event.target.matches("a, button, summary, #only-here") && [" ", "enter"].includes(key);
  if (isActivatingControl && event.repeat) return event.preventDefault();
  if (event.target.id === "reason" && key === "escape") return event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if ($("#picker").open || event.defaultPrevented || isActivatingControl || !COMMANDS_BY_KEY[key]) return;
  if (isTyping && !(event.target.id === "reason" && key === "enter")) return;
  event.preventDefault();
  // A key held down repeats only navigation, never an edit or a decision.
  if (!event.repeat || key.startsWith("arrow")) COMMANDS_BY_KEY[key]();
});

$("#review").addEventListener("click", (event) => {
  const button = event.target.closest("[data-key]");
  if (event.detail) event.target.closest("button, #only-here")?.blur(); // otherwise Enter would activate it instead of approving
  if (button && event.detail < 2) COMMANDS_BY_KEY[button.dataset.key](); // not the second click of a double click
});
$("#only-here").addEventListener("change", drawOtherPages);
video.addEventListener("timeupdate", updateWatchedState);
video.addEventListener("ended", updateWatchedState);

function drawRemainingCount() {
  const remainingCount = sentences.filter((sentence) => sentence.needsReview).length;
  $("#count").textContent = remainingCount ? `${remainingCount} of ${sentences.length} to review` : "Nothing left to review";
}

for (const sentence of sentences) {
  drawRow(sentence);
  sentence.addEventListener("change", () => {
    drawRemainingCount();
    if (sentence === currentSentence) drawSentence();
    else drawRow(sentence);
  });
}
$("#queue").append(...rows.values());
trackCurrentElements(video, $("#tokens").getElementsByClassName("token"));
drawRemainingCount();
openSentence(sentences[0]);
setInterval(() => document.hidden || currentSentence.checkReadBack(), READ_BACK_POLL_INTERVAL);
