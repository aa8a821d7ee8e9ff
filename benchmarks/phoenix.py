"""The trained glosser on PHOENIX-2014T (Camgoz et al. 2018), German to German Sign Language glosses.

python -m benchmarks.phoenix FOLDER [--split dev|test] [--model FILE]

FOLDER holds train, dev and test, each as .de and .gloss. References are scored as they stand in the files.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import torch
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU, CHRF
from transformers import AutoModel, AutoTokenizer

from sanketvaani.engine.language.trained.glosser import TrainedGlosser
from sanketvaani.engine.language.trained.pairs import Pair
from sanketvaani.engine.language.trained.training import train_model
from sanketvaani.runtime.console import show_progress_bar

TARGET = 17.2
BERT = "google-bert/bert-base-multilingual-cased"
BERT_LAYER = 9  # the bert-score package's choice for this model


def read_split(directory: Path, name: str) -> list[Pair]:
    texts, glosses = (
        (directory / f"{name}.{end}").read_text("utf-8").splitlines() for end in ("de", "gloss")
    )
    return [Pair(text, tuple(line.split())) for text, line in zip(texts, glosses, strict=True)]


def compute_overlap_scores(outputs: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Return BLEU, ROUGE-L, chrF and relative length.

    Glosses are split at spaces only: the libraries' own tokenizers split at hyphens and drop umlauts.
    """
    scores = {
        f"BLEU-{n}": BLEU(tokenize="none", max_ngram_order=n).corpus_score(outputs, [references]).score
        for n in range(1, 5)
    }
    rouge = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))
    return scores | {
        "ROUGE-L": 100
        * fmean(s["rougeL"].fmeasure for s in map(rouge.score, references, outputs, strict=False)),
        "chrF": CHRF().corpus_score(outputs, [references]).score,
        "length %": 100 * len(" ".join(outputs).split()) / len(" ".join(references).split()),
    }


@torch.inference_mode()
def embed_tokens(lines: Sequence[str]) -> dict[str, torch.Tensor]:
    """Return the normalised BERT vectors of the tokens of each of `lines`."""
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    model = AutoModel.from_pretrained(BERT, num_hidden_layers=BERT_LAYER, add_pooling_layer=False)
    ordered, vectors = sorted(set(lines), key=len), {}
    for start in range(0, len(ordered), 32):
        batch = ordered[start : start + 32]
        tokens = tokenizer(batch, padding=True, return_tensors="pt")
        states = torch.nn.functional.normalize(model(**tokens).last_hidden_state, dim=-1)
        for line, row, mask in zip(batch, states, tokens.attention_mask, strict=True):
            vectors[line] = row[mask.bool()]
    return vectors


def compute_bert_score(output: torch.Tensor, reference: torch.Tensor) -> float:
    """Return the F1 of Zhang et al. (2020), without idf or rescaling. [CLS] and [SEP] are matched but not
    counted.
    """
    if len(output) == 2:
        return 0.0
    similarity = output @ reference.T
    precision, recall = similarity.amax(1)[1:-1].mean(), similarity.amax(0)[1:-1].mean()
    return float(2 * precision * recall / (precision + recall))


def load_or_train(directory: Path, model_path: Path | None) -> TrainedGlosser:
    """Load the glosser at `model_path` if it exists. Otherwise train one on `directory`, and save it
    there.
    """
    if model_path and model_path.exists():
        return TrainedGlosser.load(model_path)
    started = time.process_time()
    with show_progress_bar() as progress:
        glosser = train_model(read_split(directory, "train"), read_split(directory, "dev"), progress)
    print(f"Trained in {time.process_time() - started:.0f} s of processor time.")
    if model_path:
        glosser.save(model_path)
    return glosser


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", type=Path, help="Keep the model in this file, or use the one there.")
    options = parser.parse_args()

    pairs = read_split(options.folder, options.split)
    texts, references = [pair.text for pair in pairs], [" ".join(pair.glosses) for pair in pairs]
    glosser = load_or_train(options.folder, options.model)
    systems = {
        "trained glosser": [" ".join(glosses or ()) for glosses in glosser.propose(texts)],
        "source in capitals": [text.upper() for text in texts],
    }
    print(f"{options.split}: {len(pairs)} sentences, length bonus {glosser.length_bonus}")
    vectors = embed_tokens([line for lines in (references, *systems.values()) for line in lines])
    scores = {name: compute_overlap_scores(outputs, references) for name, outputs in systems.items()}
    for name, outputs in systems.items():
        scores[name]["BERTScore"] = 100 * fmean(
            compute_bert_score(vectors[output], vectors[reference])
            for output, reference in zip(outputs, references, strict=True)
        )
        print(f"{name:20}", "  ".join(f"{metric} {score:.1f}" for metric, score in scores[name].items()))
    if scores["trained glosser"]["BLEU-4"] < TARGET:
        sys.exit(f"BLEU-4 is under {TARGET}.")


if __name__ == "__main__":
    main()
