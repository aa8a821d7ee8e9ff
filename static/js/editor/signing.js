// Select the parts to sign and their wordings. The server splits the sentences, as it does on saving.

import { createElement, getById } from "./dom.js";
import { fetchOutline } from "./requests.js";

const REFRESH_DELAY = 400; // milliseconds after an edit
const panel = getById("wordings");

export class SigningChoices {
  #outline = { parts: [], passages: [] };
  #latestRequestId = 0;
  #timer;

  constructor({ signed_parts: parts, wordings }, readText) {
    this.readText = readText;
    this.selectedParts = new Set(parts);
    this.wordings = new Map(Object.entries(wordings));
    this.mode = getById("page-form").elements.signed;
    this.mode.value = !parts ? "all" : parts.join() === "summary" ? "summary" : "some";
    getById("signed").addEventListener("change", ({ target }) => {
      if (target.type === "radio") this.#showParts();
      this.#showSentences();
    });
    panel.addEventListener("toggle", () => this.#showSentences());
  }

  get parts() {
    return { all: null, summary: ["summary"], some: [...this.selectedParts] }[this.mode.value];
  }

  get fields() {
    return { signed_parts: JSON.stringify(this.parts), wordings: JSON.stringify(Object.fromEntries(this.wordings)) };
  }

  // Fetch the draft's outline after `delay` milliseconds, and redraw. A later call supersedes this one.
  refreshOutline(delay = REFRESH_DELAY) {
    clearTimeout(this.#timer);
    const requestId = ++this.#latestRequestId;
    this.#timer = setTimeout(async () => {
      try {
        const outline = await fetchOutline(this.readText());
        if (requestId !== this.#latestRequestId || JSON.stringify(outline) === JSON.stringify(this.#outline)) return;
        const hasSameParts = JSON.stringify(outline.parts) === JSON.stringify(this.#outline.parts);
        this.#outline = outline;
        if (!hasSameParts) this.#showParts();
        this.#showSentences();
      } catch (error) {
        getById("signed-count").textContent = error.message;
      }
    }, delay);
  }

  #showParts() {
    const createCheckbox = (id) =>
      createElement("input", {
        type: "checkbox",
        checked: this.selectedParts.has(id),
        input: ({ target }) => (target.checked ? this.selectedParts.add(id) : this.selectedParts.delete(id)),
      });
    const parts = this.mode.value === "some" ? this.#outline.parts : [];
    getById("parts").replaceChildren(...parts.map(([id, label]) => createElement("label", {}, createCheckbox(id), label)));
  }

  #showSentences() {
    const { passages } = this.#outline;
    const parts = this.parts;
    const signedPassages = passages.filter(({ part }) => !parts || part === "title" || parts.includes(part));
    const isSummaryMissing = this.mode.value === "summary" && !signedPassages.some(({ part }) => part === "summary");
    getById("signed-count").textContent = isSummaryMissing
      ? "Write a summary, or only the title will be signed."
      : `Sentences to sign: ${signedPassages.length} of ${passages.length}. The title is always signed.`;

    const currentSentences = new Set(passages.map(({ wording }) => wording));
    const staleWordings = [...this.wordings].filter(([sentence]) => !currentSentences.has(sentence));
    const tag = panel.querySelector(".tag");
    tag.hidden = !this.wordings.size;
    tag.textContent = staleWordings.length ? `${staleWordings.length} out of date` : this.wordings.size;
    if (!panel.open) return;
    const focusedSentence = document.activeElement.dataset.own;
    getById("sentences").replaceChildren(
      ...staleWordings.map(([sentence, wording]) =>
        createElement("p", { class: "notice" }, `“${sentence}” has changed, so saving drops its wording: “${wording}”`),
      ),
      ...[...new Set(signedPassages.map(({ wording }) => wording))].map((sentence) => this.#createWordingField(sentence)),
    );
    [...panel.querySelectorAll("input")].find((input) => input.dataset.own === focusedSentence)?.focus();
  }

  #createWordingField(sentence) {
    const input = createElement("input", {
      value: this.wordings.get(sentence),
      maxlength: 1000,
      placeholder: "Signed as written",
      "data-own": sentence,
      input: () => (input.value.trim() ? this.wordings.set(sentence, input.value) : this.wordings.delete(sentence)),
    });
    return createElement("label", { class: "field" }, sentence, input);
  }
}
