// One sentence under review. Edits show at once and the video follows. Edits made during a request are sent next.

import { pollJob } from "../job_progress.js";
import { buildUrl, sendRequest } from "./requests.js";

export class Sentence extends EventTarget {
  isBusy = false;
  error = "";
  isWatched = false; // whether its video has played to the last sign since it, or a report on it, appeared
  #hasUnsentEdit = false;
  #undoVideoIds = [];

  constructor(line) {
    super();
    this.before = line.before ?? "";
    this.#setLine(line);
  }

  get blocking() {
    return this.line.plan?.problems.filter((problem) => problem.blocking) ?? [];
  }

  get needsReview() {
    return this.line.stage === "in-review" || this.line.reports.length > 0;
  }

  get reportIds() {
    return this.line.reports.map(({ id }) => id);
  }

  // An approved sentence can be approved again, for other pages that still show another video.
  get isApprovable() {
    const { video, uncertain, other_pages = [] } = this.line;
    return Boolean(video) && !uncertain.length && (this.needsReview || other_pages.some(({ changes }) => changes));
  }

  get needsReason() {
    return this.blocking.length > 0 && this.line.stage === "in-review" && this.isApprovable;
  }

  // Send `items` as a correction, and wait until its video has been rendered.
  async editItems(items) {
    this.items = items;
    this.#hasUnsentEdit = true;
    if (this.isBusy) return this.#emitChange();
    Object.assign(this, { isBusy: true, error: "" }).#emitChange();
    const baseVideoId = this.line.video;
    let line = this.line;
    while (this.#hasUnsentEdit && !this.error) {
      this.#hasUnsentEdit = false;
      const sentItems = this.items.map(({ planToken, ...item }) => item);
      const response = await this.#requestLine({ do: "correct", video: line.video, base: baseVideoId, items: sentItems });
      this.error = response.error ?? (await pollJob(response.job)).error;
      line = (await this.#requestLine()).line ?? line;
    }
    if (line.video !== baseVideoId) this.#undoVideoIds.push(baseVideoId);
    this.isBusy = false;
    this.#setLine(line);
  }

  async undoEdit() {
    if (!this.isBusy && this.#undoVideoIds.length) await this.sendDecision({ do: "back", earlier: this.#undoVideoIds.pop() });
  }

  // Revert from the GPU version to the video that it was made from. Undo returns to the GPU version.
  async revertToEarlierVideo() {
    const { video, earlier } = this.line;
    if (await this.sendDecision({ do: "back", earlier })) this.#undoVideoIds.push(video);
  }

  // Post `decision`. Resolve to the server's response, or to false if the decision was not applied.
  async sendDecision(decision) {
    if (this.isBusy) return false;
    this.isBusy = true;
    const response = await this.#requestLine({ video: this.line.video, ...decision });
    Object.assign(this, { isBusy: false, error: response.error ?? "" }).#setLine(response.line ?? this.line);
    return !this.error && response;
  }

  // Fetch the line with its other pages. A decision elsewhere may have changed it since the screen opened.
  async refreshLine() {
    const previousLine = this.line;
    const { line, error = "" } = await this.#requestLine();
    if (this.isBusy || this.line !== previousLine) return;
    this.error = error;
    this.#setLine(line ?? previousLine);
  }

  // Fetch a pending read-back, which is computed in the background. The rest of the response is ignored.
  async checkReadBack() {
    if (this.isBusy || this.line.read_back?.state !== "waiting") return;
    const { line } = await this.#requestLine();
    if (line?.video !== this.line.video || line.read_back.state === "waiting") return;
    this.line.read_back = line.read_back;
    this.#emitChange();
  }

  // Post `decision` for this line, or fetch the line if `decision` is undefined.
  #requestLine(decision) {
    return sendRequest(buildUrl("line", this.line.id), decision);
  }

  #setLine(line) {
    if (line.video !== this.line?.video || line.reports.some(({ id }) => !this.reportIds.includes(id))) this.isWatched = false;
    this.line = line;
    this.items = (line.plan?.tokens ?? []).map((planToken, token) => ({ token, choice: planToken.choice, planToken }));
    this.#emitChange();
  }

  #emitChange() {
    this.dispatchEvent(new Event("change"));
  }
}
