// Enhance the plain video element into the full player. Until this has run, the native controls work.

import { connectCaptions } from "./captions.js";
import { connectControls } from "./controls.js";
import { connectDialogs } from "./dialogs.js";
import { watchFreshness } from "./freshness.js";
import { connectKeys } from "./keys.js";
import { connectPassages } from "./passages.js";
import { Playback } from "./playback.js";
import "./preferences.js"; // fetched with the rest, which saves a round trip

const root = document.querySelector(".player");
const playback = new Playback(root.querySelector("video"), JSON.parse(root.dataset.timeline));

for (const element of document.querySelectorAll("[data-scripted]")) element.hidden = false;
connectControls(root, playback);
connectCaptions(root, playback);
if (document.querySelector(".text")) connectPassages(root, playback);
connectKeys(root);
connectDialogs(playback);
watchFreshness(root, playback);
playback.video.controls = false;
