// Gloss labels: proposals from the text, completion from the dictionary, parsing and formatting.

import { requestJson } from "../http.js";
import { getTierMarks, state } from "./marks.js";
import { root, sentence, showMessage } from "./sentence.js";

const MAX_SUGGESTIONS = 8;
const LETTER_SENSE = "letter";
const TAG_PATTERN = /\*\S*/;

const sensesByGloss = new Map();
export const proposedGlosses = [];

// Return `label` with its sign type set. Without a type or a sense, one character would be stored as a letter.
const withDefaultType = (label) => ({ ...label, type: !label.sense && /^\D$/.test(label.gloss) ? sentence.types[0].name : "" });

// Load the dictionary's senses for completion. Resolve to whether they were loaded.
export async function loadSenses() {
  const response = await requestJson(root.dataset.senses, {
    describeFailure: () => "The dictionary could not be loaded. Reload the page.",
  });
  if (response.error) {
    showMessage(response.error);
    return false;
  }
  for (const [gloss, sense, takes, clip] of response.senses) {
    sensesByGloss.set(gloss, [...(sensesByGloss.get(gloss) ?? []), withDefaultType({ gloss, sense, takes, clip })]);
  }
  return true;
}

const getTypeTag = (type) => sentence.types.find(({ name }) => name === type)?.tag;

export function formatLabel({ gloss, sense, type }) {
  return [gloss, sense && `(${sense})`, getTypeTag(type)].filter(Boolean).join(" ");
}

function parseLabel(text) {
  const [, words, sense] = text.replace(TAG_PATTERN, " ").match(/^([^(]*)\(?([^)]*)/);
  const gloss = words
    .toUpperCase()
    .split(/[\s_-]+/)
    .filter(Boolean)
    .join("-");
  return { gloss, sense: sense.trim().toLowerCase(), tag: text.match(TAG_PATTERN)?.[0].toUpperCase() };
}

// Return the labels that a proposed gloss may mean. `letter` distinguishes the letter I from the pronoun.
export function getCandidateSenses({ gloss, letter }) {
  const knownSenses = (sensesByGloss.get(gloss) ?? []).filter(({ sense }) => (sense === LETTER_SENSE) === letter);
  return knownSenses.length ? knownSenses : [withDefaultType({ gloss, sense: letter ? LETTER_SENSE : "" })];
}

// Return the proposed glosses that no mark has yet.
function getUnusedGlosses() {
  const remaining = [...proposedGlosses];
  for (const { gloss } of state.marks) {
    const index = remaining.findIndex((word) => word.gloss === gloss);
    if (index >= 0) remaining.splice(index, 1);
  }
  return remaining;
}

// Return the unused glosses by mark key. They are assigned in order to the unlabelled marks, so deleting or splitting a
// mark shifts them.
export function getHints() {
  const unlabelledMarks = getTierMarks(false).filter(({ gloss, type }) => !gloss && !type);
  return new Map(
    getUnusedGlosses()
      .slice(0, unlabelledMarks.length)
      .map((word, index) => [unlabelledMarks[index].key, word]),
  );
}

// Return picker results for `text`, which is undefined until the user types. Glosses from the sentence's text come
// first, then the literal input, then longer glosses of the dictionary.
export function completeLabel(text, mark) {
  const { gloss, sense, tag } = parseLabel(text ?? "");
  const hint = getHints().get(mark.key);
  const textLabels = [...(hint ? [hint] : []), ...getUnusedGlosses()].flatMap(getCandidateSenses);
  const labelledMarks = state.marks.filter((other) => other.gloss);
  const matchesPrefix = (label) => label.gloss.startsWith(gloss) && label.sense.startsWith(sense);
  const exactMatches = [...textLabels, ...(sensesByGloss.get(gloss) ?? [])].filter(
    (label) => label.gloss === gloss && matchesPrefix(label),
  );
  const longerGlosses = gloss ? [...sensesByGloss.keys()].filter((name) => name.startsWith(gloss)).slice(0, MAX_SUGGESTIONS) : [];
  const literal = { gloss, sense: gloss && sense };
  const labels =
    text === undefined
      ? [...(mark.gloss ? [mark] : []), ...textLabels]
      : [
          ...exactMatches.toSorted((a, b) => (b.sense === sense) - (a.sense === sense)),
          ...(gloss ? textLabels.filter(matchesPrefix) : []),
          ...(exactMatches.length && !sense ? [] : [literal]),
          ...[...longerGlosses.flatMap((name) => sensesByGloss.get(name)), ...labelledMarks].filter(matchesPrefix),
        ];
  const types = sentence.types
    .filter((type) => type.tag.toUpperCase().startsWith(tag))
    .sort((a, b) => a.tag.length - b.tag.length);
  const choices = tag ? labels.flatMap((label) => types.map(({ name }) => ({ ...label, type: name }))) : labels;
  const distinct = new Map();
  for (const choice of choices) if (!distinct.has(formatLabel(choice))) distinct.set(formatLabel(choice), choice);
  return [...distinct.values()].slice(0, MAX_SUGGESTIONS).map(toPickerResult);
}

export function toPickerResult({ gloss, sense, type = "", clip }) {
  const knownSense = sensesByGloss.get(gloss)?.find((label) => label.sense === sense);
  const takeSummary = knownSense ? `${knownSense.takes || "no"} take${knownSense.takes === 1 ? "" : "s"}` : gloss && "new";
  const clipId = clip ?? knownSense?.clip;
  const buildUrl = (kind) => clipId && root.dataset[kind].replace("/0/", `/${clipId}/`);
  return {
    label: { gloss, sense, type },
    gloss: formatLabel({ gloss, sense, type }) || "No gloss",
    detail: [type, takeSummary].filter(Boolean).join(" · "),
    poster: buildUrl("poster"),
    video: buildUrl("video"),
  };
}
