// Draw the ruler, the filmstrip and the hand-speed curve.

import { buildElement } from "../review/elements.js";
import { getFrameTime, video } from "./playback.js";
import { addListener, root, sentence } from "./sentence.js";
import { toViewportFraction, viewport } from "./viewport.js";

const [RULER_HEIGHT, STRIP_HEIGHT, CURVE_HEIGHT] = [16, 66, 44]; // heights in CSS pixels
const MAX_THUMBNAILS = 400;
const { first, end, rate, speeds } = sentence;
const maxSpeed = Math.max(5, speeds.toSorted((a, b) => a - b)[Math.floor(speeds.length * 0.98)]);

const canvas = root.querySelector("canvas");
const context = canvas.getContext("2d");
// A second video element decodes only the visible thumbnails, however long the recording is.
const thumbnailVideo = buildElement("video", { src: video.src, muted: true, preload: "auto" });
const thumbnails = new Map();
let pendingFrame;

function drawCanvas() {
  const width = canvas.clientWidth;
  Object.assign(canvas, {
    width: width * devicePixelRatio,
    height: (RULER_HEIGHT + STRIP_HEIGHT + CURVE_HEIGHT) * devicePixelRatio,
  });
  context.scale(devicePixelRatio, devicePixelRatio);
  const toX = (frame) => toViewportFraction(frame) * width;
  const getColour = (name) => getComputedStyle(root).getPropertyValue(name);
  if (thumbnailVideo.videoWidth) drawFilmstrip(toX, width);

  context.beginPath();
  context.moveTo(0, RULER_HEIGHT + STRIP_HEIGHT + CURVE_HEIGHT);
  for (let frame = Math.floor(viewport.from); frame < Math.min(end, viewport.from + viewport.span + 1); frame++) {
    context.lineTo(
      toX(frame + 0.5),
      RULER_HEIGHT + STRIP_HEIGHT + CURVE_HEIGHT - Math.min(1, speeds[frame - first] / maxSpeed) * (CURVE_HEIGHT - 4),
    );
  }
  context.lineTo(width, RULER_HEIGHT + STRIP_HEIGHT + CURVE_HEIGHT);
  Object.assign(context, { fillStyle: getColour("--tint"), strokeStyle: getColour("--brand") });
  context.fill();
  context.stroke();

  Object.assign(context, { fillStyle: getColour("--soft"), font: "10px sans-serif" });
  context.fillText("Hand speed", 4, RULER_HEIGHT + STRIP_HEIGHT + 12);
  const step = [1, 5, rate, 5 * rate, 20 * rate].find((frameCount) => (frameCount / viewport.span) * width > 55) ?? 60 * rate;
  for (let frame = Math.ceil(viewport.from / step) * step; toViewportFraction(frame) < 1; frame += step) {
    context.fillRect(toX(frame), 3, 1, RULER_HEIGHT - 3);
    context.fillText(`${frame / rate} s`, toX(frame) + 3, 11);
  }
}

// Draw the cached thumbnails, and start decoding the first missing one.
function drawFilmstrip(toX, width) {
  const thumbnailWidth = (STRIP_HEIGHT * thumbnailVideo.videoWidth) / thumbnailVideo.videoHeight;
  const step = Math.max(1, Math.round((thumbnailWidth / width) * viewport.span));
  let missingFrame;
  for (let from = viewport.from - ((viewport.from - first) % step); toX(from) < width - 1; from += step) {
    const frame = Math.min(end - 1, Math.round(from) + (step >> 1));
    const thumbnail = thumbnails.get(frame);
    if (thumbnail) context.drawImage(thumbnail, toX(from), RULER_HEIGHT, toX(from + step) - toX(from) - 1, STRIP_HEIGHT);
    else missingFrame ??= frame;
  }
  if (missingFrame !== undefined && pendingFrame === undefined)
    thumbnailVideo.currentTime = getFrameTime((pendingFrame = missingFrame));
}

thumbnailVideo.onseeked = () => {
  const thumbnail = buildElement("canvas", {
    width: (2 * STRIP_HEIGHT * thumbnailVideo.videoWidth) / thumbnailVideo.videoHeight,
    height: 2 * STRIP_HEIGHT,
  });
  thumbnail.getContext("2d").drawImage(thumbnailVideo, 0, 0, thumbnail.width, thumbnail.height);
  thumbnails.set(pendingFrame, thumbnail);
  if (thumbnails.size > MAX_THUMBNAILS) thumbnails.delete(thumbnails.keys().next().value);
  pendingFrame = undefined;
  drawCanvas();
};
thumbnailVideo.onloadeddata = drawCanvas;
new ResizeObserver(drawCanvas).observe(canvas);
addListener("view", drawCanvas);
