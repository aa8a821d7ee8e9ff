"""Report each model's scores beside baselines that need no model."""

import random
from collections.abc import Mapping, Sequence

from benchmarks.phoenix import compute_overlap_scores
from benchmarks.recognition import sentences
from benchmarks.recognition.translation.data import Data
from sanketvaani.engine.recognition.translation.corpus import STITCHED, Example, extract_scored_words
from sanketvaani.engine.recognition.translation.rests import split_at_rests
from sanketvaani.engine.recognition.translation.training import translate_stitched
from sanketvaani.engine.recognition.translation.translator import Translator

_METRICS = ["BLEU-1", "BLEU-2", "BLEU-3", "BLEU-4", "ROUGE-L"]
_MAX_STITCHED = 250  # the search is slow on a CPU


def report_rendered(data: Data, models: Mapping[str, Translator], split: str) -> None:
    """Print scores on rendered video, processed as by `read`. The site's database must be running."""
    texts = sentences.get_test_sentences() if split == "test" else sentences.get_tuning_sentences()
    videos = [
        split_at_rests(sentences.detect_rendered_landmarks(sentences.render_plan(sentences.plan_text(t))[0]))
        for t in texts
    ]
    systems = {}
    for name, translator in models.items():
        english = iter(translator.translate_landmarks([part for video in videos for part in video]))
        systems[name] = [" ".join(next(english) for _ in video) for video in videos]
    _print_scores("rendered to video, with poses found afresh", data, data.filmed[split], systems)


def report_stitched(data: Data, models: Mapping[str, Translator], split: str) -> None:
    """Print scores on features stitched from the stored poses."""
    examples = data.stitched[split][:_MAX_STITCHED]
    systems = {name: translate_stitched(model, examples, data.poses) for name, model in models.items()}
    how = "stitched from the stored poses, as in training, which makes their signs easier to make out"
    _print_scores(how, data, examples, systems)


def _print_scores(how: str, data: Data, examples: Sequence[Example], systems: dict[str, list[str]]) -> None:
    taught = [each.text for each in data.training if len(each.tokens) > 1]
    baselines = {
        "a guess": random.Random(0).choices(taught, k=len(examples)),
        "the true glosses": [" ".join(each.glosses).replace("-", " ") for each in examples],
    }
    tokens = [token for each in examples for token in each.tokens]
    print(f"\n{len(examples)} unseen sentences, {how}.")
    print(f"{sum(token.spelled for token in tokens) / len(tokens):.0%} of their glosses are spelled.")
    print(f"These figures come from {STITCHED}.")
    print(f"{'':18}", *(f"{metric:>8}" for metric in _METRICS))
    for name, outputs in (systems | baselines).items():
        scores = compute_overlap_scores(
            _normalize_texts(outputs), _normalize_texts([each.text for each in examples])
        )
        print(f"{name:18}", *(f"{scores[metric]:8.1f}" for metric in _METRICS))


def _normalize_texts(texts: Sequence[str]) -> list[str]:
    return [" ".join(extract_scored_words(text)) for text in texts]
