// The captions below the video: the sentence in English, or its glosses with the current one highlighted.

import { bindPreference } from "./preferences.js";

export function connectCaptions(root, playback) {
  const captionElement = root.querySelector(".caption");
  const drawCaption = () => {
    const { text, signs } = playback.sentence;
    const glosses = signs.map(([gloss]) => Object.assign(document.createElement("span"), { textContent: gloss }));
    captionElement.replaceChildren(...(root.dataset.captions === "gloss" && signs.length ? glosses : [text]));
    captionElement.scrollTop = 0;
    if (captionElement.scrollHeight > captionElement.clientHeight) captionElement.tabIndex = 0;
    else captionElement.removeAttribute("tabindex");
    highlightGloss();
  };
  const highlightGloss = () => {
    const { signIndex, time, sentence } = playback;
    [...captionElement.children].forEach((gloss, index) => gloss.classList.toggle("now", index === signIndex));
    // A long sentence scrolls a line at a time, in step with the signing.
    const lineHeight = parseFloat(getComputedStyle(captionElement).lineHeight);
    const elapsedFraction = (time - sentence.start) / (sentence.end - sentence.start);
    const currentOffset = captionElement.children[signIndex]
      ? captionElement.children[signIndex].offsetTop - captionElement.children[0].offsetTop
      : elapsedFraction * captionElement.scrollHeight;
    if (lineHeight && !playback.video.paused)
      captionElement.scrollTop = Math.max(0, Math.round(currentOffset / lineHeight) - 1) * lineHeight;
  };
  bindPreference(root.querySelector("[name=captions]"), (kind) => {
    root.dataset.captions = kind;
    drawCaption();
  });
  playback.addEventListener("sentence", drawCaption);
  playback.addEventListener("tick", highlightGloss);
  // Native captions would cover the signer.
  for (const track of playback.video.textTracks) track.mode = "disabled";
}
