// The screen that lists similar signs.

import { showProgressAndReload } from "../job_progress.js";
import "./previews.js";

document.querySelectorAll("[data-status]").forEach(showProgressAndReload);
