// Upload videos, one at a time.

import { showProgress, trackImport, uploadVideo } from "./upload.js";

const $ = (selector) => document.querySelector(selector);
const form = $("#add");
const getFileStem = (file) => file.name.replace(/\.[^.]*$/, "").toLowerCase();
let queue = Promise.resolve();

async function trackImportRow(row, jobUrl) {
  if (jobUrl && (await trackImport(row, jobUrl, "Imported. Check its sentences."))) row.querySelector("form")?.remove();
}

function createUploadRow({ name }) {
  for (const existingRow of [...$("#uploads").children]) if (existingRow.dataset.name === name) existingRow.remove();
  const row = Object.assign(document.createElement("li"), { className: "panel" });
  row.innerHTML = '<b></b><progress aria-label="Progress"></progress><span role="status"></span>';
  row.dataset.name = row.firstChild.textContent = name;
  showProgress(row, "Waiting to upload…", 0, 1);
  $("#uploads").append(row);
  return row;
}

// The admin theme listens to every file input, and fails on one that is not its own widget.
form.addEventListener("change", (event) => event.stopPropagation(), { capture: true });

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [videos, scripts] = [[...$("#videos").files], [...$("#scripts").files]];
  const isSinglePair = videos.length === 1 && scripts.length === 1;
  const unmatchedScript =
    !isSinglePair && scripts.find((script) => !videos.some((video) => getFileStem(video) === getFileStem(script)));
  $("#fault").textContent = unmatchedScript
    ? `No video has the same name as ${unmatchedScript.name}. Rename it, or upload one video at a time.`
    : "";
  if (unmatchedScript) return;
  for (const video of videos) {
    const [row, formData] = [createUploadRow(video), new FormData(form)];
    const script = scripts.find((file) => isSinglePair || getFileStem(file) === getFileStem(video));
    if (script) formData.set("script", script);
    queue = queue.then(async () => void trackImportRow(row, await uploadVideo(row, form.action, formData, video)));
  }
  $("#videos").value = $("#scripts").value = "";
});

for (const row of document.querySelectorAll("[data-job]")) trackImportRow(row, row.dataset.job);
