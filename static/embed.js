// Insert a page's player after this script element:
// <script src="https://example.org/static/embed.js" data-page="clean-water" async></script>
(() => {
  const script = document.currentScript;
  const frameUrl = new URL(`../pages/${encodeURIComponent(script.dataset.page)}/embed/`, script.src);
  const frame = document.createElement("iframe");
  frame.title = script.dataset.title ?? "This page in Indian Sign Language";
  frame.allow = "fullscreen";
  frame.loading = "lazy";
  frame.src = frameUrl;
  Object.assign(frame.style, { display: "block", width: "100%", maxWidth: "720px", height: "640px", border: "0" });
  addEventListener("message", ({ source, origin, data }) => {
    if (source === frame.contentWindow && origin === frameUrl.origin && Number.isFinite(data?.height)) {
      frame.style.height = `${data.height}px`;
    }
  });
  script.after(frame);
})();
