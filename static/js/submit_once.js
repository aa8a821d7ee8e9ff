// A browser shows only the response to its last submission, and a token's text is only in the first.
let isSubmitted = false;

document.addEventListener("submit", (event) => {
  if (isSubmitted) event.preventDefault();
  isSubmitted = true;
});

// The page may be restored from the back-forward cache with this state.
window.addEventListener("pageshow", () => {
  isSubmitted = false;
});
