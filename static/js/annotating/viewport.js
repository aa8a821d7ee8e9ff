// The range of frames that the timeline shows.

import { playhead } from "./playback.js";
import { addListener, clamp, emitEvent, sentence } from "./sentence.js";

const { first, end, rate } = sentence;
const MIN_SPAN = Math.min(20, end - first);
const MAX_SPAN = Math.min(120 * rate, end - first);

export const viewport = { from: first, span: Math.min(12 * rate, end - first) };

// Return the position of `frame`: 0 at the viewport's left edge, and 1 at its right edge.
export const toViewportFraction = (frame) => (frame - viewport.from) / viewport.span;

export function panTo(from) {
  viewport.from = clamp(from, first, end - viewport.span);
  emitEvent("view");
}

export function zoomViewport(factor, anchorFrame = playhead.frame) {
  const anchorFraction = clamp(toViewportFraction(anchorFrame), 0, 1);
  viewport.span = clamp(viewport.span / factor, MIN_SPAN, MAX_SPAN);
  panTo(anchorFrame - anchorFraction * viewport.span);
}

addListener("frame", () => {
  if (toViewportFraction(playhead.frame) < 0 || toViewportFraction(playhead.frame + 1) > 1.001)
    panTo(playhead.frame - viewport.span / 4);
});
