// Playback of the sentence's video, addressed by frame.

import { clamp, emitEvent, root, sentence, showMessage } from "./sentence.js";

const SPEEDS = [1, 0.5, 0.25];
const { rate, first, end } = sentence;

export const video = root.querySelector("#film");
export const playhead = { frame: first, isLooping: false, getLoopRange: () => [first, end] };

let stopFrame = end;

// Return the time in seconds of the middle of `frame`, so that rounding cannot select an adjacent frame.
export const getFrameTime = (frame) => (frame - first + 0.5) / rate;

export function pauseAtFrame(frame) {
  video.pause();
  seekToFrame(frame);
}

function seekToFrame(frame) {
  playhead.frame = clamp(frame, first, end - 1);
  // Interrupting a seek in progress would show no frames while an arrow key is held.
  if (!video.seeking) seekVideo();
  emitEvent("frame");
}

let soughtFrame;
function seekVideo() {
  delete video.dataset.frame;
  video.currentTime = getFrameTime((soughtFrame = playhead.frame));
}

export function playFrames(startFrame = playhead.frame, endFrame = end) {
  stopFrame = endFrame;
  seekToFrame(startFrame >= end - 1 ? first : startFrame);
  video.play().catch(() => {}); // rejected if a pause interrupts it
}

export const togglePlayback = () => (video.paused ? playFrames() : pauseAtFrame(playhead.frame));

export function toggleLoop() {
  playhead.isLooping = !playhead.isLooping;
  if (playhead.isLooping) playFrames(playhead.getLoopRange()[0]);
  else pauseAtFrame(playhead.frame);
}

export function cycleSpeed() {
  video.playbackRate = SPEEDS[(SPEEDS.indexOf(video.playbackRate) + 1) % SPEEDS.length];
  emitEvent("frame");
}

// Update the playhead for each presented frame, and loop or pause at the end of the range.
function trackPlayback(_, { mediaTime }) {
  video.requestVideoFrameCallback(trackPlayback);
  if (video.paused || video.seeking) return;
  playhead.frame = first + Math.round(mediaTime * rate);
  const [startFrame, endFrame] = playhead.isLooping ? playhead.getLoopRange() : [first, stopFrame];
  if (playhead.frame < endFrame - 1) emitEvent("frame");
  else if (playhead.isLooping) seekToFrame(startFrame);
  else pauseAtFrame(endFrame - 1);
}

video.requestVideoFrameCallback(trackPlayback);
video.onseeked = () => (soughtFrame === playhead.frame ? (video.dataset.frame = soughtFrame) : seekVideo());
video.onended = () => (playhead.isLooping ? playFrames(playhead.getLoopRange()[0]) : pauseAtFrame(end - 1));
video.onerror = () => showMessage("The video cannot be shown. If the sentence was moved, reload the page.");
if (video.error) video.onerror();
