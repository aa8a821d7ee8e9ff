// Post this document's height to embed.js in the parent page, which resizes the frame.

new ResizeObserver(() => {
  if (document.querySelector(".filling")) return;
  parent.postMessage({ height: Math.ceil(document.documentElement.getBoundingClientRect().height) }, "*");
}).observe(document.body);
