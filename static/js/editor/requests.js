// The editor's requests, and its status and error messages.

import { requestJson } from "../http.js";
import { createElement, getById } from "./dom.js";

const form = getById("page-form");
const MESSAGES_BY_STATUS = {
  403: "You may not do that, or you have been signed out.",
  404: "This page no longer exists.",
  413: "That is too large for the server.",
};

function describeFailure(response) {
  if (!response) return "The server cannot be reached. Try again.";
  if (response.redirected) return "You have been signed out. Sign in from another tab, and try again.";
  return MESSAGES_BY_STATUS[response.status] ?? `The server answered with error ${response.status}.`;
}

// Post `fields` as form data and resolve to the JSON response. On failure, throw an Error, with any `conflicts`.
export async function postForm(url, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const response = await requestJson(url, { body, describeFailure });
  if (response.error) throw Object.assign(new Error(response.error), { conflicts: response.conflicts });
  return response;
}

export function showStatus(text) {
  getById("status").textContent = text;
}

// Show `text` as an error, or clear the error if it is empty. `conflicts` is HTML that the server's template has
// escaped.
export function showError(text, conflicts = "") {
  getById("problem").hidden = !text;
  getById("problem").firstElementChild.textContent = text;
  getById("conflict-choice")?.toggleAttribute("hidden", !conflicts);
  if (getById("conflicts")) getById("conflicts").innerHTML = conflicts;
  if (conflicts) getById("problem").scrollIntoView();
}

export const getPictureUrl = (id) => `${form.dataset.pictures}${id}.webp`;
export const parseDocument = (fields) => postForm(form.dataset.read, fields);
export const fetchOutline = (fields) => postForm(form.dataset.outline, fields);

export async function uploadPicture(file, onUploaded) {
  showStatus("Adding the picture…");
  showError("");
  try {
    onUploaded((await postForm(form.dataset.pictures, { file })).picture);
  } catch (error) {
    showStatus("");
    showError(error.message);
  }
}

// Open the file chooser, upload the selected picture, and call `onUploaded` with its id.
export function choosePicture(onUploaded) {
  const accept = "image/jpeg,image/png,image/webp,image/gif,image/bmp";
  const input = createElement("input", { type: "file", accept, change: () => uploadPicture(input.files[0], onUploaded) });
  input.click();
}
