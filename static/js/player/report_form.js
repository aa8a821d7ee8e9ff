// Sends a viewer's report without leaving the page, so that a failed request loses none of its text.

const TIMEOUT_MILLISECONDS = 20_000;

export function connectReportForm(container) {
  container.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const [button, error] = [form.querySelector("button"), form.querySelector("[data-send-error]")];
    [button.disabled, error.hidden] = [true, true];
    form.dataset.unsent = "";
    if (await replaceReport(container, form.action, { method: "POST", body: new FormData(form) })) {
      container.querySelector("h1").focus();
    } else {
      [button.disabled, error.hidden] = [false, false];
      button.focus();
    }
  });
}

// Replace the content of `container` with the report at `url`. Resolve to false if the response has no report.
export async function replaceReport(container, url, options = {}) {
  const html = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) })
    .then((response) => response.text())
    .catch(() => "");
  const report = new DOMParser().parseFromString(html, "text/html").querySelector(".report");
  if (report) container.replaceChildren(...report.childNodes);
  return Boolean(report);
}
