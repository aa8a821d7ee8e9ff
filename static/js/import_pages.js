// Imports the chosen files one request at a time, and lists each file's result as it arrives.

import { createElement, getById } from "./editor/dom.js";
import { postForm } from "./editor/requests.js";

const form = getById("page-form");
const [input, button, status, results] = ["files", "submit", "status", "results"].map((id) => getById(`import-${id}`));

// Import `file` and list its result. Resolve to whether it was imported.
async function importFile(file, fields) {
  const maxBytes = Number(form.dataset.maxBytes);
  try {
    if (file.size > maxBytes) throw new Error(`The file is larger than the limit of ${maxBytes / 1e6} MB.`);
    results.insertAdjacentHTML("beforeend", (await postForm(location.pathname, { ...fields, file })).html);
    return true;
  } catch (error) {
    const heading = createElement("strong", {}, `${file.name} was not imported`);
    results.append(createElement("li", { class: "notice problem" }, heading, error.message));
    return false;
  }
}

async function importFiles(event) {
  event.preventDefault();
  const files = [...input.files];
  const fields = { section: form.elements.section.value, pages: form.elements.pages.value };
  button.disabled = input.disabled = true;
  let failedCount = 0;
  for (const [index, file] of files.entries()) {
    status.textContent = `Importing ${index + 1} of ${files.length}: ${file.name}`;
    if (!(await importFile(file, fields))) failedCount += 1;
  }
  status.textContent = `${files.length - failedCount} imported, ${failedCount} failed.`;
  input.value = "";
  button.disabled = input.disabled = false;
}

form.addEventListener("submit", importFiles);
// The admin theme listens to every file input, and fails on one that is not its own widget.
form.addEventListener("change", (event) => event.stopPropagation(), { capture: true });
addEventListener("beforeunload", (event) => input.disabled && event.preventDefault());
button.disabled = false;
