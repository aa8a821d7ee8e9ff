// The sentence's data, and the editor's events. Times are frames of the original video, and an end is exclusive.

import { requestJson } from "../http.js";

export const root = document.querySelector("#annotating");
export const sentence = JSON.parse(document.querySelector("#described").textContent);

export const clamp = (value, min, max) => Math.max(min, Math.min(value, max));
export const showMessage = (text) => (root.querySelector("#said").textContent = text);

const eventBus = new EventTarget();
export const emitEvent = (eventType) => eventBus.dispatchEvent(new Event(eventType));
export const addListener = (eventType, listener) => eventBus.addEventListener(eventType, () => listener());

export const postJson = (url, json) =>
  requestJson(url, { json, describeFailure: () => "The server did not answer, or you are signed out." });
