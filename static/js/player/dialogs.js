// The page's dialogs. The one for reports shows the same form as the page that works without scripts.

import { connectReportForm, replaceReport } from "./report_form.js";

export function connectDialogs(playback) {
  for (const button of document.querySelectorAll("[data-opens]")) {
    button.addEventListener("click", () => document.getElementById(button.dataset.opens).showModal());
  }
  for (const field of document.querySelectorAll("#share [readonly]")) field.addEventListener("focus", () => field.select());
  const reportDialog = document.querySelector("#report");
  for (const link of document.querySelectorAll("[data-report]")) connectLink(link, reportDialog, playback);
  if (reportDialog) connectForm(reportDialog);
}

// Make `link` open the report form for the current sentence and gloss. With no `dialog`, as in another site's frame, it
// navigates to the form's own page.
function connectLink(link, dialog, playback) {
  link.addEventListener("click", async (event) => {
    playback.video.pause();
    const { key, signs } = playback.sentence;
    link.search =
      playback.hasStarted && key ? new URLSearchParams({ line: key, gloss: signs[playback.signIndex]?.[0] ?? "" }) : "";
    if (!dialog) return;
    event.preventDefault();
    if (!(await showReport(dialog, link.href))) location.assign(link.href);
  });
}

function connectForm(dialog) {
  dialog.addEventListener("click", async (event) => {
    const sentenceLink = event.target.closest(".sentences a");
    if (!sentenceLink) return;
    event.preventDefault();
    if (!(await showReport(dialog, sentenceLink.href))) location.assign(sentenceLink.href);
  });
  connectReportForm(dialog.querySelector(".report"));
}

// Open `dialog` with its unsent form, or else with the form at `url`. Resolve to false if that cannot be loaded.
async function showReport(dialog, url) {
  const container = dialog.querySelector(".report");
  if (container.querySelector("form[data-unsent]") || (await replaceReport(container, url))) {
    if (!dialog.open) dialog.showModal();
    container.querySelector("h1").focus();
    return true;
  }
  return false;
}
