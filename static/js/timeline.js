// Synchronise a video with elements that have data-start and data-end, in seconds.

// Keep aria-current true on those of `elements` whose interval contains the video's current time.
export function trackCurrentElements(video, elements) {
  const markCurrent = () => {
    for (const element of elements) {
      const { start, end } = element.dataset;
      element.setAttribute("aria-current", Number(start) <= video.currentTime && video.currentTime < Number(end));
    }
  };
  // timeupdate fires only four times a second, which can miss a fingerspelled letter.
  const handleFrame = () => {
    markCurrent();
    video.requestVideoFrameCallback?.(handleFrame);
  };
  handleFrame();
  video.addEventListener("timeupdate", markCurrent);
}

export function playFrom(video, seconds) {
  video.currentTime = seconds + 0.001; // inside the frame, whatever the browser's rounding
  video.play().catch(() => {}); // rejected if another video is loaded first, or autoplay is off
}
