// The import and export screens.

import { showProgressAndReload } from "./job_progress.js";

document.querySelectorAll("[data-status]").forEach(showProgressAndReload);

// The import would apply the previewed options, not the changed ones.
document.querySelector("#choices")?.addEventListener("change", () => {
  const storeForm = document.querySelector("#store");
  if (!storeForm) return;
  storeForm.querySelector("button").disabled = true;
  storeForm.querySelector("[role=status]").textContent = "Update the preview first.";
});

// The admin theme listens to every file input, and fails on one that is not its own widget.
addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), { capture: true });
