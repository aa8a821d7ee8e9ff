"""Read-back of rendered sentences: its gloss errors, its false alarms, and the planted faults that it flags.

python -m benchmarks.recognition.read_back [--clips N] [--tuning]
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from benchmarks import harness
from benchmarks.recognition import sentences
from benchmarks.recognition.dictionary import CLIPS, open_indexed_dictionary
from sanketvaani.engine.selection.plan import Plan

FAULTY = 50  # the last sentences, each with a wrong clip and a halved one; doubts were tuned on the others


def read_back_plan(plan: Plan, shown: Plan, halved: int | None = None) -> dict[str, Any]:
    """Render the plan `shown`, and return its recognition result compared with `plan`."""
    from django.conf import settings

    from apps.recognition.read_back import compare_with_plan
    from apps.signing.stored_plan import StoredToken

    packet_runs, spans = sentences.render_plan(shown, halved)
    fps = settings.PROFILE.fps
    tokens = [
        {"clips": [take.clip for take in token.takes], "start": start / fps, "end": end / fps}
        for token, (start, end) in zip(plan.tokens, spans, strict=True)
    ]
    return compare_with_plan(
        [StoredToken.from_json(token) for token in tokens], sentences.detect_rendered_landmarks(packet_runs)
    )


def substitute_random_clip(plan: Plan, token: int, rng: random.Random) -> Plan:
    """Return `plan` with one clip of `token` replaced by another sign of the same role and signer."""
    from apps.dictionary.lexicon import Dictionary
    from apps.recognition.models import get_recognizable_clips

    takes = list(plan.tokens[token].takes)
    right = takes[index := rng.randrange(len(takes))]
    others = get_recognizable_clips().filter(recording__signer=right.signer.id, type__role=right.role)
    others = others.exclude(sense__gloss__name=right.gloss).order_by("recording__digest")
    wrong, dictionary = rng.choice(list(others.values_list("pk", flat=True))), Dictionary()
    takes[index] = dictionary.get_takes([wrong])[wrong]._replace(
        key=dictionary.load_recipe_keys([wrong])[wrong]
    )
    tokens = list(plan.tokens)
    tokens[token] = replace(tokens[token], takes=tuple(takes))
    return replace(plan, tokens=tuple(tokens))


def report_correct_videos(plans: list[Plan], verbose: bool) -> None:
    """Print the gloss error rate and the false alarms on correctly rendered `plans`."""
    counts: Counter[str] = Counter()
    for plan in plans:
        result, expected = read_back_plan(plan, plan), [token.word.gloss for token in plan.tokens]
        errors = Levenshtein.distance(expected, result["glosses"])
        counts.update(
            glosses=len(expected), errors=errors, flagged=bool(result["doubts"]), doubts=len(result["doubts"])
        )
        counts.update(token.source.value for token in plan.tokens)
        counts["clips"] += sum(len(token.takes) for token in plan.tokens)
        if verbose and (errors or result["doubts"]):
            print(expected, result["glosses"], [doubt["message"] for doubt in result["doubts"]])
    print(len(plans), "sentences, {glosses} glosses ({spelled} spelled), {clips} clips".format_map(counts))
    print(f"  Gloss error rate: {counts['errors'] / counts['glosses']:.1%} (the aim is under 10%)")
    print(f"  False alarms: {counts['doubts']}, in {counts['flagged']} sentences")


def report_planted_faults(plans: list[Plan]) -> None:
    """Print how many planted faults are flagged by a discrepancy for their own gloss."""
    flagged: dict[str, list[bool]] = {}
    for plan in plans:
        rng = random.Random(plan.sentence.text)
        wrong, halved = rng.sample(range(len(plan.tokens)), 2)
        clip = sum(len(token.takes) for token in plan.tokens[:halved])
        clip += rng.randrange(len(plan.tokens[halved].takes))
        flagged_tokens = {
            doubt["token"]
            for doubt in read_back_plan(plan, substitute_random_clip(plan, wrong, rng), clip)["doubts"]
        }
        for fault, token in ("wrong", wrong), ("halved", halved):
            flagged.setdefault(f"{fault} {plan.tokens[token].takes[0].role}", []).append(
                token in flagged_tokens
            )
    every = [each for result in flagged.values() for each in result]
    print(f"Planted faults flagged: {sum(every)} of {len(every)} (the aim is 90%)")
    for kind, result in sorted(flagged.items()):
        print(f"  {kind}: {sum(result)} of {len(result)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=CLIPS)
    parser.add_argument(
        "--tuning", action="store_true", help="Other sentences than the test's, with each error."
    )
    options = parser.parse_args()
    harness.configure_django()
    with open_indexed_dictionary(options.clips):
        plans = list(
            map(
                sentences.plan_text,
                sentences.get_tuning_sentences() if options.tuning else sentences.get_test_sentences(),
            )
        )
        report_correct_videos(plans, options.tuning)
        report_planted_faults([plan for plan in plans if len(plan.tokens) > 1][-FAULTY:])


if __name__ == "__main__":
    main()
