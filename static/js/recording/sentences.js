// The screen for checking how a recording was split into sentences.

import { listenForKeys } from "./keys.js";

const form = document.querySelector("#segment-form");
const video = form.querySelector("video");
const currentRow = document.querySelector("#pieces [aria-current]").parentElement;
const FRAME_SECONDS = 1 / 25;

function stepFrames(frameCount) {
  video.pause();
  video.currentTime += frameCount * FRAME_SECONDS;
}

// Poll the video's URL and reload it once it is ready. The status is 202 while a worker makes a long sentence's video.
async function waitForVideo() {
  const waitingNotice = document.querySelector("#waiting");
  const { status } = await fetch(video.src, { method: "HEAD" });
  const hasWaited = !waitingNotice.hidden;
  waitingNotice.hidden = status !== 202;
  if (status === 202) setTimeout(waitForVideo, 1500);
  else if (hasWaited) video.load();
}

if (video.error) waitForVideo();
else video.addEventListener("error", waitForVideo, { once: true });

currentRow.parentElement.scrollTop = currentRow.offsetTop - 3 * currentRow.offsetHeight;

form.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.ask;
  if (question && !confirm(question)) event.preventDefault();
  form.elements.playhead.value = Number(video.dataset.start) + video.currentTime;
});

listenForKeys({
  ArrowUp: () => currentRow.previousElementSibling?.firstElementChild.click(),
  ArrowDown: () => currentRow.nextElementSibling?.firstElementChild.click(),
  ArrowLeft: () => stepFrames(-1),
  ArrowRight: () => stepFrames(1),
  " ": () => (video.paused ? video.play() : video.pause()),
});
