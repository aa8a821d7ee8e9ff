// The client for the staff screens' JSON requests: CSRF token, encoding, retries and error messages.

const CSRF_FIELD = "csrfmiddlewaretoken";

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Send a request and resolve to its JSON body. It never rejects: the result of a failed request has `error`.
// If the server supplied no message, `isUnanswered` is true and `error` is `describeFailure(response)`,
// where `response` is null after a network error.
//
// `json` is a value to encode, and `body` a FormData or Blob. With either, `method` defaults to POST.
// `retryDelays` yields the milliseconds to wait before each retry of a network error or a 5xx status,
// and `onRetry` is called before each wait.
export async function requestJson(url, { describeFailure, retryDelays = [], onRetry = () => {}, ...request }) {
  const send = () => fetch(url, buildFetchOptions(request)).catch(() => null);
  let response = await send();
  for (const delay of retryDelays) {
    if (!isTransientFailure(response)) break;
    onRetry();
    await sleep(delay);
    response = await send();
  }
  const data = await response?.json().catch(() => null);
  if (data && (response.ok || data.error)) return data;
  return { error: describeFailure(response), isUnanswered: true };
}

// Return whether `response` is a network error (null) or a server error, either of which may pass.
export const isTransientFailure = (response) => !response || response.status >= 500;

function buildFetchOptions({ json, body, method }) {
  if (json === undefined && !body) return { method };
  const headers = { "X-CSRFToken": getCsrfToken() };
  if (json !== undefined) headers["Content-Type"] = "application/json";
  if (body instanceof FormData) body.delete(CSRF_FIELD); // Django would prefer the field, which may be stale, to the header
  return { method: method ?? "POST", headers, body: body ?? JSON.stringify(json) };
}

// Return the CSRF token. The cookie comes first, as signing in again in another tab changes it but not this page.
function getCsrfToken() {
  return (
    document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ??
    document.querySelector("[data-token]")?.dataset.token ??
    document.querySelector(`[name=${CSRF_FIELD}]`)?.value ??
    ""
  );
}
