// The read-back: what recognition found in a sentence's video. It is advisory, and nothing else depends on it.

import { playFrom } from "../timeline.js";
import { buildElement } from "./elements.js";

const MESSAGES_BY_STATE = {
  waiting: "Not read yet.",
  agrees: "The signs read from the video match the glosses above. That does not show that they are right, or clear.",
  doubts: "The video was read differently here. It may be the reading that is wrong.",
  failed: "The video could not be read.",
};

export function drawReadBack(section, readBack, onPlay) {
  section.hidden = !readBack;
  if (!readBack) return;
  const { state, error, doubts } = readBack;
  const buildRow = (doubt, index) => {
    const label = `Play ${doubt.start.toFixed(1)} to ${doubt.end.toFixed(1)} s`;
    const button = buildElement("button", { type: "button", className: "quiet", onclick: () => onPlay(index) }, label);
    return buildElement("li", {}, buildElement("b", {}, doubt.kind), ` ${doubt.message} `, button);
  };
  section.querySelector("span").textContent = `${MESSAGES_BY_STATE[state]} ${error}`;
  section.querySelector("[data-key]").hidden = !doubts.length;
  section.querySelector("ul").replaceChildren(...doubts.map(buildRow));
}

let activeController;

// Play from `start` to `end` seconds and pause on the last frame, unless the video is moved or replaced first.
export function playInterval(video, { start, end }) {
  activeController?.abort();
  const controller = (activeController = new AbortController());
  const { signal } = controller;
  const checkForEnd = () => {
    if (signal.aborted) return;
    if (video.seeking || video.currentTime < end) return video.requestVideoFrameCallback(checkForEnd);
    controller.abort();
    video.pause();
    video.currentTime = Math.max(start, end - 0.001);
  };
  playFrom(video, start);
  const startTime = video.currentTime;
  video.addEventListener("seeking", () => Math.abs(video.currentTime - startTime) > 0.05 && controller.abort(), { signal });
  video.addEventListener("emptied", () => controller.abort(), { signal });
  video.requestVideoFrameCallback(checkForEnd);
}
