// Create the review screen's elements. Strings become text nodes, never HTML.

// Create an element with the DOM `properties`. Falsy children are skipped.
export function buildElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export function buildGlossChip({ planToken, choice }) {
  const substituteSign = planToken.source === "sign" && planToken.signs[0] !== planToken.gloss ? ` ${planToken.signs[0]}` : "";
  const outcome = `${choice === "spell" ? "spelled" : planToken.source}${substituteSign}${planToken.sense ? `: ${planToken.sense}` : ""}`;
  const chip = buildElement(
    "button",
    { type: "button", className: `token ${planToken.source}`, tabIndex: -1 },
    buildElement("b", {}, planToken.gloss),
    buildElement("span", {}, outcome),
    buildElement("span", {}, planToken.signer),
  );
  Object.assign(chip.dataset, { start: planToken.start, end: planToken.end });
  return chip;
}

export function buildProblemRows({ line }) {
  const buildRow = (isBlocking, code, message) =>
    buildElement("li", { className: isBlocking ? "blocking" : "advisory" }, buildElement("b", {}, code), ` ${message}`);
  const problems = line.plan?.problems ?? [];
  const spelledCount = line.plan?.tokens.filter((token) => token.source === "spelled").length;
  // Spelled words are already coloured in the gloss list, so they share one row and serious problems stay visible.
  const otherProblems = problems.filter(({ code }) => code !== "spelled").sort((a, b) => b.blocking - a.blocking);
  return [
    ...line.reports.map(({ gloss, message }) =>
      buildRow(true, "viewer's report", [gloss && `At ${gloss}.`, message].filter(Boolean).join(" ") || "No details."),
    ),
    ...otherProblems.map(({ blocking, code, message }) => buildRow(blocking, code, message)),
    ...(spelledCount ? [buildRow(false, "spelled", `${spelledCount} of ${line.plan.tokens.length} glosses.`)] : []),
  ];
}

export function buildPageRows(pages, isExcluded = false) {
  return pages.map(({ title, url, is_live, text, outcome }) =>
    buildElement(
      "li",
      {},
      buildElement("a", { href: url }, title),
      ` (${is_live ? "live" : "draft"}): “${text}” `,
      buildElement("b", {}, isExcluded ? "It stays as it is." : outcome),
    ),
  );
}

// Return the CSS class and the label of the sentence's status badge.
export function getStatusBadge(sentence) {
  const { line, blocking } = sentence;
  if (line.reports.length) return ["reported", "Reported"];
  if (line.uncertain.length) return ["blocked", "Uncertain"];
  if (line.stage === "approved") return ["approved", "Approved"];
  if (line.stage === "unsigned") return ["unsigned", "No video"];
  return blocking.length ? ["blocked", `${blocking.length} blocking`] : ["open", "To review"];
}
