import pytest

from sanketvaani.engine.language.glosser import Glosser


@pytest.fixture(scope="session")
def glosser(nlp):
    return Glosser(nlp)


@pytest.fixture
def sentence(glosser):
    def gloss_one(text, phrases=()):
        (only,) = glosser.gloss_text(text, phrases)
        return only

    return gloss_one


@pytest.fixture
def line(sentence):
    return lambda text, phrases=(): " ".join(word.gloss for word in sentence(text, phrases).words)


@pytest.fixture
def word(sentence):
    return lambda text, gloss: next(word for word in sentence(text).words if word.gloss == gloss)
