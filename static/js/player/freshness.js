// Detect that the video has been replaced or withdrawn during playback, as buffered data would otherwise play on.

const CHECK_INTERVAL = 15_000; // milliseconds
const RELOAD_DELAY = 2500;

export function watchFreshness(root, playback) {
  const { video } = playback;
  const errorElement = root.querySelector(".trouble");
  const captionsUrl = video.querySelector("track").src; // includes the video's version, and is much smaller
  let isStale = false;

  const checkFreshness = async () => {
    const response = await fetch(captionsUrl, { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (response?.status !== 404 || isStale) return;
    isStale = true;
    video.pause();
    errorElement.textContent = "This video has changed. Loading the page again…";
    // Reloading would discard a report that is being written.
    const reloadWhenIdle = () =>
      document.querySelector("#report[open] form") ? setTimeout(reloadWhenIdle, RELOAD_DELAY) : location.reload();
    setTimeout(reloadWhenIdle, RELOAD_DELAY);
  };
  video.addEventListener("play", checkFreshness);
  let debounceTimer; // dragging the slider fires many jump events
  playback.addEventListener("jump", () => {
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(checkFreshness, 500);
  });
  setInterval(() => video.paused || checkFreshness(), CHECK_INTERVAL);
  video.addEventListener("error", async () => {
    await checkFreshness();
    if (!isStale) errorElement.textContent = "The video did not load. Check your connection, then press play.";
  });
  video.addEventListener("loadstart", () => isStale || errorElement.replaceChildren());
}
