"""Glosses, their senses, and the words, examples and vectors by which they are looked up."""

from typing import Any

from django.db import models
from django.db.models.functions import Length
from pgvector.django import HalfVectorField, HnswIndex

from sanketvaani.engine.formats.entries import normalize_gloss
from sanketvaani.engine.language.records import PartOfSpeech


class KeyField(models.CharField):
    """Normalises a word or phrase to the glosser's spelling, such as WASH-HANDS."""

    def to_python(self, value: Any) -> Any:
        return normalize_gloss(value) if isinstance(value, str) else super().to_python(value)


def extract_word(field: str, position: int) -> models.Func:
    """Return the SQL expression for word `position` of the key in `field`, counting from 1.

    Phrases are indexed by their first two words.
    """
    parts = models.F(field), models.Value("-"), models.Value(position)
    return models.Func(*parts, function="split_part", output_field=models.TextField())


# Words come first. Shorter numbers are smaller, which puts 2 before 10.
NUMBERS_LAST = models.Case(models.When(name__regex="^[0-9]", then=Length("name")), default=0)


class Gloss(models.Model):
    name = KeyField(max_length=100, unique=True, help_text="An English lemma or phrase, such as WASH-HANDS.")

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "glosses"
        indexes = [
            models.Index(extract_word("name", 1), extract_word("name", 2), name="gloss_first_words"),
            models.Index(NUMBERS_LAST, "name", name="gloss_numbers_last"),
        ]

    def __str__(self) -> str:
        return self.name


class Sense(models.Model):
    LETTER = "letter"  # the label of a manual letter's sense

    gloss = models.ForeignKey(Gloss, models.CASCADE, related_name="senses")
    label = models.CharField(max_length=100, blank=True, help_text="Tells it from the gloss's other senses.")
    part_of_speech = models.CharField(
        max_length=10,
        blank=True,
        choices=[(part.value, part.value) for part in PartOfSpeech],
        help_text="If blank, it is taken from the first example.",
    )
    islrtc_id = models.CharField("ISLRTC id", max_length=50, blank=True, help_text="In ISLRTC's dictionary.")

    class Meta:
        ordering = ["gloss__name", "label"]
        constraints = [models.UniqueConstraint(fields=["gloss", "label"], name="one_sense_a_label")]

    def __str__(self) -> str:
        return f"{self.gloss} ({self.label})" if self.label else str(self.gloss)


class EnglishWord(models.Model):
    """Another word or phrase that an interpreter says this sense signs."""

    sense = models.ForeignKey(Sense, models.CASCADE, related_name="words")
    text = KeyField(max_length=100, db_index=True)

    class Meta:
        verbose_name = "English word"
        constraints = [models.UniqueConstraint(fields=["sense", "text"], name="one_word_a_sense")]
        indexes = [
            models.Index(extract_word("text", 1), extract_word("text", 2), name="english_word_first_words")
        ]

    def __str__(self) -> str:
        return self.text


class SenseExample(models.Model):
    """One use of a sense in English. A worker fills in the span and the vector."""

    sense = models.ForeignKey(Sense, models.CASCADE, related_name="examples")
    text = models.CharField(
        max_length=1000, help_text="An English sentence that uses the word in this sense."
    )
    start = models.PositiveSmallIntegerField(null=True, editable=False)
    end = models.PositiveSmallIntegerField(null=True, editable=False)
    model = models.CharField(max_length=200, blank=True, editable=False)  # blank until it has been embedded
    vector = HalfVectorField(null=True, editable=False)  # stays null if the word is not in the text

    def __str__(self) -> str:
        return self.text


class WordVector(models.Model):
    """The embedding of a gloss or a missing word without context, for finding similar words."""

    WIDTH = 1024  # an index needs one width, so every model's vectors are resized to it

    word = models.CharField(max_length=100, unique=True)
    model = models.CharField(max_length=200)
    vector = HalfVectorField(dimensions=WIDTH, null=True)  # null for a word that takes no part in suggestions

    class Meta:
        default_permissions = ()
        indexes = [
            HnswIndex(name="word_vector_nearness", fields=["vector"], opclasses=["halfvec_cosine_ops"])
        ]

    def __str__(self) -> str:
        return self.word
