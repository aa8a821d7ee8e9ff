// Keyboard shortcuts for the recording and search screens.

// Make each key click the visible button that has it as data-key, or else call its entry in `handlersByKey`.
export function listenForKeys(handlersByKey = {}) {
  document.addEventListener(
    "keydown",
    (event) => {
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      const isTyping = event.target.matches("input, select, textarea");
      if (isTyping && key === "Escape") return event.target.blur();
      const isActivatingControl = event.target.matches("a, button, summary, video") && [" ", "Enter"].includes(key);
      if (isTyping || isActivatingControl || event.ctrlKey || event.metaKey || event.altKey) return;
      const button = [...document.querySelectorAll("[data-key]:not([hidden])")].find(
        (candidate) => candidate.dataset.key === key,
      );
      if (!button && !handlersByKey[key]) return;
      event.preventDefault();
      event.stopPropagation(); // the admin has shortcuts of its own
      if (!button) handlersByKey[key]();
      else if (!event.repeat) button.click();
    },
    { capture: true },
  );
}
