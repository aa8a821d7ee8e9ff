"""Measure the LLM glosser's pass rate in the meaning check, and its time per sentence.

It uses the model or server that the SANKETVAANI_LLM_ variables name, with the default rule card.
"""

import time

from benchmarks import harness

SENTENCES = [
    "Drink clean water.",
    "Where is the doctor?",
    "Do not swim after dinner.",
    "Take 2 tablets before food.",
    "Call 108 if the patient is not breathing.",
    "Children must wash their hands.",
    "Plants need sunlight.",
    "We will meet on Friday.",
    "Is the milk safe?",
    "Mosquitoes spread malaria.",
]


def main() -> None:
    harness.configure_django()
    from django.conf import settings

    from apps.dictionary import language
    from apps.signing import glossers
    from sanketvaani.engine.language.proposals import ProposedSentence
    from sanketvaani.runtime import database

    settings.GLOSSER = "llm"
    with database.prepare_database(should_migrate=True):
        sentences = language.get_glosser().gloss_text("\n\n".join(SENTENCES))
        glossers.get_proposer()  # loading is not timed
        started = time.perf_counter()
        results = glossers.apply_model_glosser(sentences)
        seconds = (time.perf_counter() - started) / len(results)
    for result in results:
        print(result.text, *(word.gloss for word in result.words), *(p.message for p in result.problems))
    passed = sum(isinstance(result, ProposedSentence) for result in results)
    print(f"{settings.LLM_MODEL}: {passed} of {len(results)} passed, {seconds:.1f} s a sentence")


if __name__ == "__main__":
    main()
