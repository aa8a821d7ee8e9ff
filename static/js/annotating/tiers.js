// Draw the marks and the playhead on the timeline, and handle dragging.

import { buildElement } from "../review/elements.js";
import { formatLabel, getHints } from "./glosses.js";
import { addMark, moveEdge, slideMark } from "./mark_editing.js";
import { beginUndoStep, getRecallState, getTierMarks, selectMark, state } from "./marks.js";
import { pauseAtFrame, playhead, video } from "./playback.js";
import { addListener, clamp, emitEvent, root, sentence } from "./sentence.js";
import { panTo, toViewportFraction, viewport, zoomViewport } from "./viewport.js";

const { first, end, rate } = sentence;
const getElement = (id) => root.querySelector(`#${id}`);
const [tiers, scrubber] = ["tiers", "scrubber"].map(getElement);
const DRAG_THRESHOLD = 4; // pixels that a click may move without being a drag
const RECALL_LABELS = { recalled: "Recalled", overlapping: "Overlaps a recalled sign" };

function positionElement(element, startFrame, endFrame) {
  Object.assign(element.style, {
    left: `${toViewportFraction(startFrame) * 100}%`,
    width: `${((endFrame - startFrame) / viewport.span) * 100}%`,
  });
}

function drawMarks() {
  const hints = getHints();
  const createMarkElement = (mark) => {
    const name = formatLabel(mark) || `${hints.get(mark.key)?.gloss ?? ""}?`;
    const recallState = getRecallState(mark);
    const notes = [RECALL_LABELS[recallState], mark.type, mark.face].filter(Boolean).join(" · ");
    const markElement = buildElement(
      "li",
      {
        className: recallState ?? (mark.gloss ? "" : "unlabelled"),
        ariaCurrent: `${mark.key === state.key}`,
        title: `${name} ${notes}`,
      },
      buildElement("b", {}, name),
      buildElement("small", {}, notes),
      ...["start", "end"].map((edge) => {
        const handle = buildElement("i");
        handle.dataset.edge = edge;
        return handle;
      }),
    );
    markElement.dataset.mark = mark.key;
    positionElement(markElement, mark.start, mark.end);
    return markElement;
  };
  const isVisible = (mark) => toViewportFraction(mark.end) > 0 && toViewportFraction(mark.start) < 1;
  for (const [id, marks] of Object.entries({
    combined: getTierMarks(true),
    signs: getTierMarks(false),
    theirs: state.conflict?.marks ?? [],
  })) {
    getElement(id).replaceChildren(...marks.filter(isVisible).map(createMarkElement));
  }
  getElement("theirs").hidden = !state.conflict;
  getElement("recall-notice").hidden = !state.marks.some(getRecallState);
}

function drawPlayhead() {
  positionElement(getElement("playhead"), playhead.frame, playhead.frame + 1);
  scrubber.value = playhead.frame;
  const speed = video.playbackRate === 1 ? "" : ` · ${video.playbackRate}×`;
  getElement("clock").value = `${(playhead.frame / rate).toFixed(2)} s · frame ${playhead.frame}${speed}`;
}

function getPointerFrame({ clientX }) {
  const { left, width } = tiers.getBoundingClientRect();
  return clamp(viewport.from + ((clientX - left) / width) * viewport.span, first, end);
}

// Return the function to call with each frame that a drag reaches. Depending on the target of the pointerdown `event`,
// it moves an edge, slides a mark, creates a mark or scrubs.
function createDragHandler(event) {
  const originFrame = getPointerFrame(event);
  const mark = state.marks.find(({ key }) => key === Number(event.target.closest("li")?.dataset.mark));
  const dragEdge = (mark, edge, frame) => {
    moveEdge(mark, edge, Math.round(frame));
    pauseAtFrame(edge === "start" ? mark.start : mark.end - 1);
  };
  pauseAtFrame(Math.floor(originFrame));
  if (mark) {
    const { edge } = event.target.dataset;
    const grabOffset = mark[edge ?? "start"] - originFrame;
    selectMark(mark);
    if (edge) return (frame) => dragEdge(mark, edge, frame + grabOffset);
    return (frame) => (slideMark(mark, Math.round(frame + grabOffset)), pauseAtFrame(mark.start));
  }
  if (!event.target.matches(".tier")) return (frame) => pauseAtFrame(Math.floor(frame));
  let createdMark;
  return (frame) => {
    createdMark ??= addMark(playhead.frame, event.target.id === "combined", 1);
    if (createdMark) dragEdge(createdMark, frame < originFrame ? "start" : "end", frame);
  };
}

tiers.onpointerdown = (event) => {
  if (event.button) return;
  const handleDrag = createDragHandler(event);
  const endStep = beginUndoStep();
  let isDragging = false;
  tiers.setPointerCapture(event.pointerId);
  tiers.onpointermove = (moveEvent) => {
    if (!(isDragging ||= Math.abs(moveEvent.clientX - event.clientX) > DRAG_THRESHOLD)) return;
    handleDrag(getPointerFrame(moveEvent));
    emitEvent("marks");
  };
  tiers.onpointerup = tiers.onpointercancel = () => {
    tiers.onpointermove = tiers.onpointerup = tiers.onpointercancel = null;
    endStep();
  };
};

tiers.onwheel = (event) => {
  const horizontalDelta = event.deltaX || (event.shiftKey ? event.deltaY : 0);
  if (event.ctrlKey) zoomViewport(Math.exp(-event.deltaY / 300), getPointerFrame(event));
  else if (horizontalDelta) panTo(viewport.from + (horizontalDelta / tiers.clientWidth) * viewport.span);
  else return;
  event.preventDefault();
};

Object.assign(scrubber, { min: first, max: end - 1, oninput: () => pauseAtFrame(scrubber.valueAsNumber) });
addListener("marks", drawMarks);
addListener("frame", drawPlayhead);
addListener("view", () => (drawMarks(), drawPlayhead()));
