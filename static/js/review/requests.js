// The review screen's requests.

import { requestJson } from "../http.js";

const urls = document.querySelector("#review").dataset;

// Return the URL in the data attribute `name`, with `id` in place of its placeholder 0.
export const buildUrl = (name, id) => urls[name].replace(/\/0(?=$|\W)/, `/${id}`);

// Post `json` to `url`, or get `url` if `json` is undefined. The result has `error` on failure.
export const sendRequest = (url, json) =>
  requestJson(url, { json, describeFailure: () => "The server did not answer, or you are signed out. Reload the page." });

export async function fetchSearchResults(name, words) {
  const query = new URLSearchParams(words.map((word) => ["q", word]));
  return (await sendRequest(`${urls[name]}?${query}`)).results ?? [];
}
