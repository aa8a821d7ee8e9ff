// Polling a background job's progress.

import { requestJson, sleep } from "./http.js";

const [MIN_POLL_DELAY, MAX_POLL_DELAY] = [60, 1500]; // milliseconds
const BACKOFF_FACTOR = 1.08;

function* generatePollDelays(initialDelay) {
  for (let delay = initialDelay; ; delay = Math.min(delay * BACKOFF_FACTOR, MAX_POLL_DELAY)) yield delay;
}

// Poll `url` until its job ends, and resolve to the final progress. `onProgress` receives each earlier one.
// Network and server errors are retried without limit, as the server may be restarting.
export async function pollJob(url, onProgress = () => {}) {
  for (const delay of generatePollDelays(MIN_POLL_DELAY)) {
    await sleep(delay);
    const job = await requestJson(url, {
      retryDelays: generatePollDelays(delay),
      describeFailure: () => "Please sign in again.",
    });
    if (!job.active) return job;
    onProgress(job);
  }
}

// Show in `element` the progress of the job whose URL is its data-status, and reload the page when the job ends.
export async function showProgressAndReload(element) {
  await pollJob(element.dataset.status, ({ done, total, note }) => {
    if (total) Object.assign(element.querySelector("progress"), { max: total, value: done });
    if (note) element.querySelector("[role=status]").textContent = total ? `${note}: ${done} of ${total}` : `${note}…`;
  });
  location.reload();
}
