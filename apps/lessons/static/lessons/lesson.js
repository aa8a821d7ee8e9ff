import { showProgressAndReload } from "../js/job_progress.js";

document.querySelectorAll("[data-status]").forEach(showProgressAndReload);
