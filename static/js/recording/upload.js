// Upload a video in parts, and track its import. Each `row` element holds a progress bar and a status.

import { isTransientFailure, requestJson } from "../http.js";
import { pollJob } from "../job_progress.js";

const RETRY_DELAYS = Array.from({ length: 7 }, (_, retryIndex) => 500 * 2 ** retryIndex); // milliseconds
let activeUploadCount = 0;

addEventListener("beforeunload", (event) => activeUploadCount && event.preventDefault());

// Show `message` and a progress bar, which is indeterminate if there is no `max`.
export function showProgress(row, message, value, max) {
  const progressBar = row.querySelector("progress");
  if (max) Object.assign(progressBar, { max, value });
  else progressBar.removeAttribute("value");
  progressBar.hidden = false;
  Object.assign(row.querySelector("[role=status]"), { textContent: message, className: "" });
}

export function showOutcome(row, content, className = "") {
  row.querySelector("progress").hidden = true;
  Object.assign(row.querySelector("[role=status]"), { className }).replaceChildren(content);
}

function describeFailure(response) {
  if (isTransientFailure(response)) return "The server does not answer. Upload the same file again to resume.";
  return response.status === 413 ? "The server's proxy refuses parts of this size." : "Please sign in again.";
}

function requestWithRetries(row, url, options) {
  const onRetry = () => showProgress(row, "The connection is lost. Trying again…");
  return requestJson(url, { ...options, retryDelays: RETRY_DELAYS, onRetry, describeFailure });
}

// Upload `file` with the fields of `formData`. Resolve to the URL of its import job, or to undefined on failure.
export async function uploadVideo(row, url, formData, file) {
  for (const [name, value] of Object.entries({ name: file.name, size: file.size, modified: file.lastModified }))
    formData.set(name, value);
  activeUploadCount += 1;
  let response = await requestWithRetries(row, url, { body: formData });
  while (response.next) {
    const { next, received, part } = response;
    showProgress(row, `Uploading: ${Math.floor((100 * received) / file.size)}%`, received, file.size);
    response = await requestWithRetries(row, next, { method: "PUT", body: file.slice(received, received + part) });
  }
  activeUploadCount -= 1;
  if (response.error) showOutcome(row, response.error, "bad");
  return response.job;
}

// Show the import job's progress, then its error or a link to its result. Resolve to whether it succeeded.
export async function trackImport(row, jobUrl, linkText) {
  showProgress(row, "Uploaded. Waiting for a worker…");
  const { error, url } = await pollJob(jobUrl, ({ done, total, note }) => note && showProgress(row, `${note}…`, done, total));
  if (url) showOutcome(row, Object.assign(document.createElement("a"), { href: url, textContent: linkText }));
  else showOutcome(row, error || "The import was cancelled.", "bad");
  return Boolean(url);
}
