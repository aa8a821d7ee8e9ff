// A rater's sheet. It also works without this script, with the browser's own video controls.

const sheet = document.querySelector("#sheet");
const videos = [...sheet.querySelectorAll("video")];

for (const video of videos) {
  const button = video.nextElementSibling;
  button.hidden = video.controls = false; // native controls would cover the hands
  const togglePlayback = () => (video.paused ? video.play().catch(() => {}) : video.pause());
  button.onclick = video.onclick = togglePlayback;
  video.onpause = () => (button.ariaLabel = "Play");
  video.onplay = () => {
    button.ariaLabel = "Pause";
    for (const other of videos) if (other !== video) other.pause();
  };
}

// Deselect the target's letter at every other rank. Call this only once the selection is final, as arrow keys pass over
// other letters.
function clearDuplicateRanks({ target }) {
  if (!target.checked) return;
  for (const other of sheet.querySelectorAll(`.order [value="${target.value}"]`)) other.checked = other === target;
}
const order = sheet.querySelector(".order");
order.addEventListener("click", (event) => event.detail && clearDuplicateRanks(event));
order.addEventListener("focusout", (event) => event.relatedTarget?.name !== event.target.name && clearDuplicateRanks(event));

// Unsent selections survive a reload, as a phone reloads a tab that it has suspended.
const draftKey = `rating ${sheet.elements.rater.value} ${sheet.querySelector("[name=item]").value}`;
try {
  for (const [name, value] of JSON.parse(sessionStorage.getItem(draftKey)) ?? []) sheet.elements[name].value = value;
  addEventListener("pagehide", saveDraft);
  document.addEventListener("visibilitychange", saveDraft);
} catch {} // storage may be disabled

function saveDraft() {
  const selections = [...sheet.querySelectorAll(":checked")].map(({ name, value }) => [name, value]);
  sessionStorage.setItem(draftKey, JSON.stringify(selections));
}
