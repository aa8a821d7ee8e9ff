// The page's text: selecting a sentence plays it, and the one being signed is highlighted and kept in view.

const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", " ", "Tab"];

export function connectPassages(root, playback) {
  const passagesByIndex = new Map(
    [...document.querySelectorAll(".passage")].map((passage) => [Number(passage.dataset.index), passage]),
  );
  const passagesBySentence = playback.sentences.map(({ passages }) =>
    passages.map((index) => passagesByIndex.get(index)).filter(Boolean),
  );
  passagesBySentence.forEach((passages, sentenceIndex) => {
    for (const passage of passages) {
      if (playback.sentences[sentenceIndex].key) makePlayable(passage, () => playback.playSentence(sentenceIndex));
      else passage.title = "Not signed yet";
    }
  });
  let currentPassages = [];
  playback.addEventListener("sentence", () => {
    for (const passage of currentPassages) passage.removeAttribute("aria-current");
    currentPassages = passagesBySentence[playback.sentenceIndex];
    for (const passage of currentPassages) passage.setAttribute("aria-current", "true");
  });
  connectAutoScroll(root, playback, () => currentPassages[0]);
}

function makePlayable(passage, onActivate) {
  passage.tabIndex = 0;
  passage.setAttribute("aria-describedby", "passage-hint");
  // A row must stay a row, and a button may not hold a link.
  if (passage.matches("span:not(:has(a))")) passage.setAttribute("role", "button");
  passage.addEventListener("click", (event) => {
    const isSelecting = !getSelection().isCollapsed && getSelection().containsNode(passage, true);
    if (!event.target.closest("a") && !isSelecting) onActivate();
  });
  passage.addEventListener("keydown", (event) => {
    if (event.target !== passage || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    onActivate();
  });
}

// Keep the current passage in view. Auto-scrolling stops when the user scrolls it out of view, and resumes when they
// scroll back to it.
function connectAutoScroll(root, playback, getCurrentPassage) {
  const resumeButton = document.querySelector(".resume");
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  let coveredHeight = 0;
  let isAutoScrolling = false;
  let wasFillingWindow = false;
  let scrollEndTimer;

  new ResizeObserver(() => {
    coveredHeight = getComputedStyle(root).position === "sticky" ? root.offsetHeight : 0;
    document.documentElement.style.setProperty("--covered", `${coveredHeight}px`);
    if (wasFillingWindow) resumeAutoScroll(); // playback advanced while the text was hidden
    wasFillingWindow = root.matches(".filling");
  }).observe(root);

  const handleUserScroll = () => {
    isAutoScrolling = false;
    const bounds = getCurrentPassage()?.getBoundingClientRect();
    resumeButton.hidden = !bounds || (bounds.bottom > coveredHeight && bounds.top < innerHeight);
  };
  const markAutoScrolling = () => {
    isAutoScrolling = true;
    clearTimeout(scrollEndTimer);
    scrollEndTimer = setTimeout(handleUserScroll, 250);
  };
  const revealPassage = () => {
    const bounds = getCurrentPassage()?.getBoundingClientRect();
    const isSticky = coveredHeight || getComputedStyle(root.parentElement).position === "sticky";
    if (!bounds || !isSticky || !resumeButton.hidden || root.matches(".filling")) return;
    if (bounds.top >= coveredHeight && bounds.bottom <= innerHeight - 16) return;
    markAutoScrolling();
    scrollBy({
      top: bounds.top - coveredHeight - (innerHeight - coveredHeight) / 5,
      behavior: reducedMotion.matches ? "instant" : "smooth",
    });
  };
  const resumeAutoScroll = () => {
    resumeButton.hidden = true;
    revealPassage();
  };

  addEventListener("scroll", () => (isAutoScrolling ? markAutoScrolling() : handleUserScroll()));
  // Wheel and touch events can arrive after the scroll event that they caused.
  const cancelAutoScroll = () => {
    if (isAutoScrolling) scrollTo({ top: scrollY, behavior: "instant" }); // stops the smooth scroll, which would override the user's
    handleUserScroll();
  };
  for (const eventType of ["wheel", "touchmove"]) addEventListener(eventType, cancelAutoScroll, { passive: true });
  addEventListener("keydown", ({ key }) => SCROLL_KEYS.includes(key) && (isAutoScrolling = false), true);
  playback.addEventListener("sentence", revealPassage);
  playback.addEventListener("jump", resumeAutoScroll);
  resumeButton.addEventListener("click", () => {
    resumeAutoScroll();
    getCurrentPassage()?.focus({ preventScroll: true });
  });
}
