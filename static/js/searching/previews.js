// Play the clips of the list item that is hovered or has the focus. Native video controls would hide the hands.

import { playFrom } from "../timeline.js";

let playingItem = null;

function playPreviews({ target }) {
  const item = target.closest("li:has(.sign)");
  if (item === playingItem) return;
  for (const video of playingItem?.querySelectorAll("video") ?? []) video.load(); // resets it to its poster
  playingItem = item;
  for (const video of item?.querySelectorAll("video") ?? []) playFrom(video, 0);
}

document.addEventListener("pointerover", playPreviews);
document.addEventListener("focusin", playPreviews);
