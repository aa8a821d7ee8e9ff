// Add, remove and move marks. Call these functions inside an undo step.

import { createMark, getTierMarks, state } from "./marks.js";
import { clamp, sentence, showMessage } from "./sentence.js";

const NEW_MARK_FRAMES = 12;

// Return the previous and the next mark in the tier of `mark`.
function findNeighbours(mark) {
  const others = getTierMarks(mark.combined).filter((other) => other !== mark);
  return [others.findLast(({ start }) => start <= mark.start), others.find(({ start }) => start > mark.start)];
}

// Set one edge of `mark`, and that of any combined mark which shares the edge.
function setEdge(mark, edge, frame) {
  if (!mark.combined) {
    for (const combinedMark of getTierMarks(true).filter((combinedMark) => combinedMark[edge] === mark[edge])) {
      if (edge === "start" ? frame < combinedMark.end : frame > combinedMark.start) combinedMark[edge] = frame;
    }
  }
  mark[edge] = frame;
}

// Move one edge of `mark` towards `frame`. It pushes an adjacent mark's edge, so one key moves the boundary between two
// touching signs.
export function moveEdge(mark, edge, frame) {
  const [previous, next] = findNeighbours(mark);
  if (edge === "start") {
    setEdge(mark, edge, clamp(frame, previous ? previous.start + 1 : sentence.first, mark.end - 1));
    if (previous?.end > mark.start) setEdge(previous, "end", mark.start);
  } else {
    setEdge(mark, edge, Math.max(mark.start + 1, Math.min(frame, next ? next.end - 1 : sentence.end)));
    if (next?.start < mark.end) setEdge(next, "start", mark.end);
  }
}

// Move `mark` towards `start` without changing its length or overlapping a neighbour.
export function slideMark(mark, start) {
  const [previous, next] = findNeighbours(mark);
  const length = mark.end - mark.start;
  const [minStart, maxStart] = [previous?.end ?? sentence.first, (next?.start ?? sentence.end) - length];
  if (minStart > maxStart) return;
  const newStart = clamp(start, minStart, maxStart);
  setEdge(mark, "start", newStart);
  setEdge(mark, "end", newStart + length);
}

export const findMarkAt = (frame, combined = false) =>
  getTierMarks(combined).find(({ start, end }) => start <= frame && frame < end);

function insertMark(fields) {
  const mark = createMark(fields);
  const index = state.marks.findLastIndex(({ start }) => start <= mark.start) + 1;
  state.marks.splice(index, 0, mark);
  state.key = mark.key;
  return mark;
}

export function addMark(start, combined = false, length = NEW_MARK_FRAMES) {
  if (findMarkAt(start, combined)) return void showMessage("There is a mark here already. X splits it.");
  const limit = getTierMarks(combined).find((mark) => mark.start > start)?.start ?? sentence.end;
  return insertMark({ start, end: Math.min(start + length, limit), combined });
}

export function splitMark(frame) {
  const mark = findMarkAt(frame);
  if (!mark || mark.start === frame) return showMessage("Go to the first frame of the second sign, inside a mark.");
  insertMark({ start: frame, end: mark.end });
  mark.end = frame;
}

export function removeMark(mark) {
  const [previous, next] = findNeighbours(mark);
  state.marks.splice(state.marks.indexOf(mark), 1);
  state.key = (next ?? previous ?? state.marks[0])?.key;
}

export function joinWithNext(mark) {
  const [, next] = findNeighbours(mark);
  if (!next) return showMessage("There is no later mark to join it to.");
  if (!mark.gloss) Object.assign(mark, { gloss: next.gloss, sense: next.sense, type: next.type });
  mark.end = Math.max(mark.end, next.end);
  removeMark(next);
  state.key = mark.key;
}

// Add a combined mark that spans `mark` and the next sign, or extend the existing one by one sign.
export function combineWithNext(mark) {
  const combinedMark = mark.combined ? mark : findMarkAt(mark.start, true);
  const next = getTierMarks(false).find(({ start }) => start >= (combinedMark ?? mark).end);
  if (!next) return showMessage("There is no later sign to combine it with.");
  if (findMarkAt(next.start, true)) return showMessage("The next sign is part of another combined gloss.");
  if (!combinedMark) return void insertMark({ start: mark.start, end: next.end, combined: true });
  combinedMark.end = next.end;
  state.key = combinedMark.key;
}
