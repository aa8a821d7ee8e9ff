// The buttons, the slider and the speed.

import { bindPreference, loadPreference, savePreference } from "./preferences.js";

const SEEK_KEYS = { ArrowLeft: -2, ArrowDown: -2, ArrowRight: 2, ArrowUp: 2 }; // seconds

export const getControl = (name) => document.querySelector(`[data-do="${name}"]`);

export function connectControls(root, playback) {
  const { video } = playback;
  video.addEventListener("click", () => playback.togglePlayback());
  getControl("play").addEventListener("click", () => playback.togglePlayback());
  getControl("previous").addEventListener("click", () => playback.playSentence(playback.sentenceIndex - 1));
  getControl("next").addEventListener("click", () => playback.playSentence(playback.sentenceIndex + 1));
  getControl("repeat").addEventListener("click", () => {
    playback.isRepeating = !playback.isRepeating;
    getControl("repeat").setAttribute("aria-pressed", playback.isRepeating);
  });
  bindPreference(root.querySelector("[name=speed]"), (speed) => {
    video.playbackRate = video.defaultPlaybackRate = Number(speed);
  });

  const showState = () => {
    const isPlaying = !video.paused && !video.error;
    root.classList.toggle("playing", isPlaying);
    root.classList.toggle("waiting", isPlaying && video.readyState < video.HAVE_FUTURE_DATA);
    getControl("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  };
  for (const eventType of ["play", "pause", "playing", "waiting", "emptied", "error"])
    video.addEventListener(eventType, showState);
  showState();
  playback.addEventListener("sentence", () => root.classList.add("started"));

  connectSlider(root, playback);
  connectRendition(root, playback);
  connectFullScreen(root);
}

function connectSlider(root, playback) {
  const slider = root.querySelector(".seek input");
  const elapsed = root.querySelector(".elapsed");
  slider.addEventListener("input", () => playback.seek(slider.valueAsNumber));
  slider.addEventListener("keydown", (event) => {
    if (!(event.key in SEEK_KEYS)) return;
    event.preventDefault();
    playback.seek(Math.min(Math.max(playback.time + SEEK_KEYS[event.key], 0), Number(slider.max)));
  });
  playback.addEventListener("tick", () => {
    const seconds = Math.round(playback.time);
    slider.value = playback.time;
    elapsed.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  });
  playback.addEventListener("sentence", () => {
    slider.setAttribute("aria-valuetext", `Sentence ${playback.sentenceIndex + 1} of ${playback.sentences.length}`);
  });
}

// Connect the low-bandwidth button. With no stored preference, a slow connection gets the low rendition.
function connectRendition(root, playback) {
  let isLow = root.dataset.rendition === "low";
  const selectRendition = (useLow) => {
    const source = useLow ? root.dataset.low : root.dataset.full;
    if (useLow !== isLow) playback.loadSource(source);
    isLow = useLow;
    getControl("low").setAttribute("aria-pressed", isLow);
    document.querySelector(".extras [download]").href = source;
  };
  const { saveData, effectiveType = "", downlink } = navigator.connection ?? {};
  selectRendition(
    loadPreference("low") ?? Boolean(isLow || saveData || /[23]g/.test(effectiveType) || (downlink > 0 && downlink < 1)),
  );
  getControl("low").addEventListener("click", () => {
    selectRendition(!isLow);
    savePreference("low", isLow);
  });
}

// An iPhone gives full screen only to a bare video, without our captions, so there the player fills the window.
function connectFullScreen(root) {
  const setFillWindow = (isFilling) => {
    root.classList.toggle("filling", isFilling);
    getControl("fullscreen").setAttribute("aria-pressed", isFilling);
  };
  getControl("fullscreen").addEventListener("click", () => {
    const video = root.querySelector("video");
    if (document.fullscreenElement) return document.exitFullscreen();
    if (!document.fullscreenEnabled && parent !== window && video.webkitSupportsFullscreen) {
      return video.webkitEnterFullscreen(); // a frame's window is no larger than the player
    }
    const isFilling = !root.classList.contains("filling");
    setFillWindow(isFilling);
    if (isFilling && document.fullscreenEnabled) root.requestFullscreen().catch(() => {});
  });
  document.addEventListener("fullscreenchange", () => setFillWindow(Boolean(document.fullscreenElement)));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && !document.fullscreenElement && setFillWindow(false));
}
