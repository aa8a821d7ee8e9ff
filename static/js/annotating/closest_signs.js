// Offer the dictionary signs that are closest to a mark as glosses for it.

import { pollJob } from "../job_progress.js";
import { toPickerResult } from "./glosses.js";
import { labelFromResults, pickerState } from "./labelling.js";
import { getSelectedMark } from "./marks.js";
import { postJson, root, showMessage } from "./sentence.js";

const searches = new Map(); // responses by frame range
const formatFrameRange = (mark) => `${mark?.start}-${mark?.end}`;

let inputEventCount = 0;
for (const eventType of ["keydown", "pointerdown"]) addEventListener(eventType, () => (inputEventCount += 1), { capture: true });

// Search for the signs closest to `mark` and open the picker with them, unless the user has since moved on.
export async function offerClosestSigns(mark) {
  const [frameRange, initialEventCount] = [formatFrameRange(mark), inputEventCount];
  showMessage("Looking for the closest signs…");
  if (!searches.has(frameRange)) searches.set(frameRange, postJson(root.dataset.closest, { start: mark.start, end: mark.end }));
  const response = await searches.get(frameRange);
  const { error, result } = response.error ? response : await pollJob(response.job);
  if (!result?.signs.length || result.gap) searches.delete(frameRange); // a retry may find more
  if (!result?.signs.length) return showMessage(`No sign is proposed. ${error || (result ? "No other clip is indexed." : "")}`);
  if (pickerState.isOpen) return;
  // A picker that opened while the user was typing would treat the next Enter as a selection.
  if (inputEventCount !== initialEventCount || formatFrameRange(getSelectedMark()) !== frameRange) {
    searches.set(frameRange, response);
    return showMessage("The closest signs have been found. Press G on that mark to see them.");
  }
  showMessage(result.gap);
  labelFromResults("Closest signs. Closest does not mean right.", result.signs.map(toPickerResult));
}
