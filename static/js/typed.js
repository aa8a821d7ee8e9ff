// The screen that signs typed text.

import { showProgressAndReload } from "./job_progress.js";
import { playFrom, trackCurrentElements } from "./timeline.js";

const video = document.querySelector("video");
const tokens = document.querySelectorAll(".token");
if (video) trackCurrentElements(video, tokens);
for (const token of tokens) token.addEventListener("click", () => playFrom(video, Number(token.dataset.start)));

const progressElement = document.querySelector("[data-status]");
if (progressElement) showProgressAndReload(progressElement);

document.querySelector("textarea").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});
