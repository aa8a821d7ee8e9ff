// A study's admin screen: play its videos together, and copy its link.

import "../signing.js";

for (const button of document.querySelectorAll(".together")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    for (const video of button.closest("section").querySelectorAll("video")) {
      video.currentTime = 0;
      video.play().catch(() => {}); // rejected if a pause interrupts it
    }
  });
}

const copyButton = document.querySelector("#copy");
if (copyButton && navigator.clipboard) {
  copyButton.hidden = false;
  copyButton.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.querySelector("#link").value);
    copyButton.textContent = "Copied";
  });
}
