// Play and slow-motion buttons for the dictionary's clips. Native controls would cover the hands.

for (const take of document.querySelectorAll(".take")) {
  const video = take.querySelector("video");
  const [slowButton, playButton] = take.querySelectorAll("button");
  const playVideo = () => video.play().catch(() => {}); // rejected if a pause interrupts it
  slowButton.hidden = playButton.hidden = video.controls = false;
  for (const target of [video, playButton]) target.addEventListener("click", () => (video.paused ? playVideo() : video.pause()));
  for (const eventType of ["play", "pause"]) {
    video.addEventListener(eventType, () => playButton.setAttribute("aria-label", video.paused ? "Play" : "Pause"));
  }
  slowButton.addEventListener("click", () => {
    video.playbackRate = video.defaultPlaybackRate = video.playbackRate < 1 ? 1 : 0.4;
    slowButton.setAttribute("aria-pressed", video.playbackRate < 1);
    playVideo();
  });
}
