"""The JavaScript request client, in Chromium, against mocked responses."""

from django.conf import settings

REQUEST = """async ([url, options]) => {
    const { requestJson } = await import("/js/http.js");
    return requestJson(url, { ...options, describeFailure: (response) => `failed: ${response?.status}` });
}"""
POLL = """async (url) => {
    const { pollJob } = await import("/js/job_progress.js");
    const doneCounts = [];
    return [await pollJob(url, ({ done }) => doneCounts.push(done)), doneCounts];
}"""


def test_client_sends_the_csrf_token_reports_errors_and_retries(browser):
    responses, requests = [], []  # a response of None is a network error

    def handle_request(route):
        requests.append(route.request)
        if response := responses.pop(0):
            route.fulfill(**response)
        else:
            route.abort()

    def serve_script(route):
        route.fulfill(path=settings.STATICFILES_DIRS[0] / "js" / route.request.url.rpartition("/")[2])

    tab = browser.new_page()
    tab.route("**/*", lambda route: route.fulfill(content_type="text/html", body='<p data-token="old">'))
    tab.route("**/js/*.js", serve_script)
    tab.route("**/endpoint", handle_request)
    tab.goto("http://localhost/")

    def send_request(*mocked_responses, **options):
        responses[:] = mocked_responses
        return tab.evaluate(REQUEST, ["/endpoint", options])

    assert send_request({"json": {"id": 1}}, json={"gloss": "WATER"}) == {"id": 1}
    assert (requests[-1].method, requests[-1].post_data_json) == ("POST", {"gloss": "WATER"})
    assert requests[-1].headers["x-csrftoken"] == "old"
    tab.evaluate("document.cookie = 'csrftoken=new'")
    assert send_request({"status": 409, "json": {"error": "Conflict."}}, json={}) == {"error": "Conflict."}
    assert requests[-1].headers["x-csrftoken"] == "new"

    assert send_request(None) == {"error": "failed: undefined", "isUnanswered": True}
    assert send_request({"status": 413}, retryDelays=[0])["error"] == "failed: 413"
    assert send_request(None, {"status": 502}, retryDelays=[0])["error"] == "failed: 502"
    assert send_request(None, {"status": 502}, {"json": {"id": 2}}, retryDelays=[0, 0]) == {"id": 2}

    responses[:] = [{"json": {"active": True, "done": 1}}, None, {"status": 503}, {"json": {"active": False}}]
    assert tab.evaluate(POLL, "/endpoint") == [{"active": False}, [1]]
