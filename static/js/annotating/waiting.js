// Show progress until a long sentence's video is ready. Reloading after a failure would only restart the same job.

import { pollJob } from "../job_progress.js";

const panel = document.querySelector("#waiting");
const [status, progressBar] = ["[role=status]", "progress"].map((selector) => panel.querySelector(selector));

const { error } = await pollJob(panel.dataset.job, ({ done, total }) => {
  if (!total) return;
  Object.assign(progressBar, { max: total, value: done });
  status.textContent = `${done} of ${total} seconds are ready.`;
});
if (error) {
  Object.assign(status, { textContent: `${error} Reload the page to try again.`, className: "bad" });
  progressBar.hidden = true;
} else location.reload();
