// Play a clip's thumbnail while it is hovered or its link has the focus.

let playingTake = null;

function playThumbnail(take) {
  if (take === playingTake) return;
  playingTake?.querySelector("video").remove();
  playingTake = take;
  if (!take) return;
  const video = document.createElement("video");
  Object.assign(video, { muted: true, loop: true, autoplay: true, playsInline: true, ariaHidden: "true" });
  video.src = take.dataset.video;
  take.append(video);
}

document.addEventListener("pointerover", ({ target }) => playThumbnail(target.closest(".take[data-video]")));
document.addEventListener("focusin", ({ target }) => playThumbnail(target.querySelector(":scope > .take[data-video]")));
document.addEventListener("focusout", () => playThumbnail(null));
