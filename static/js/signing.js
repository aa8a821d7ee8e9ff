// The screen that requests signing and publishes a page.

import { showProgressAndReload } from "./job_progress.js";

document.querySelectorAll("[data-status]").forEach(showProgressAndReload);

// The screen can reload between the clicks of a double click, with Unpublish or Cancel under the pointer.
document.querySelector("form.steps")?.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});
