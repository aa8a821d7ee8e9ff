import pytest

from sanketvaani.engine.language.segmentation.sentences import MAX_SENTENCE_LENGTH, split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sit down. Are you ill? Rest!", ["Sit down.", "Are you ill?", "Rest!"]),
        ("sit down. rest now", ["sit down.", "rest now"]),
        ("Sit down.Then rest.", ["Sit down.", "Then rest."]),
        ("Mr. K. Rao paid Rs. 2.50 today. He left.", ["Mr. K. Rao paid Rs. 2.50 today.", "He left."]),
        ("Come at 9 a.m. on Friday. Bring it.", ["Come at 9 a.m. on Friday.", "Bring it."]),
        ("Eat vitamin C. Oranges have it.", ["Eat vitamin C.", "Oranges have it."]),
        ("“Why?” asked Tara. “No.”", ["“Why?” asked Tara.", "“No.”"]),
        ("Do not\ndrink it until you are\n18. Then ask.", ["Do not drink it until you are 18.", "Then ask."]),
        ("Fever\nCough\nRash", ["Fever", "Cough", "Rash"]),
        ("# Care\nKeep **warm** and [rest](/a_(b)).", ["Care", "Keep warm and rest."]),
        ("Bring:\n- a pen\n  with ink\n• a bag\n1. Sit.", ["Bring:", "a pen with ink", "a bag", "1. Sit."]),
        ("| Age | Dose |\n|---|---|\n| 5 | 2 ml |", ["Age; Dose", "5; 2 ml"]),
        ("> Rest &amp; sleep.", ["Rest & sleep."]),
        ("> 5 days", ["> 5 days"]),
        ("<p>Rest.</p><p>Stay <b>home</b></p>", ["Rest.", "Stay home"]),
    ],
)
def test_sentences(text, expected):
    assert [sentence.text for sentence in split_sentences(text)] == expected


def test_blank_lines_number_the_paragraphs():
    sentences = split_sentences("\ufeffOne. Two.\r\n \r\n\r\n---\r\n\r\nThree\r\nwraps.")
    assert [(s.paragraph, s.text) for s in sentences] == [(0, "One."), (0, "Two."), (1, "Three wraps.")]


@pytest.mark.parametrize("text", ["rest and " * 2000, "a" * 20_000])
def test_a_long_sentence_is_split_into_bounded_parts_without_loss(text):
    pieces = [sentence.text for sentence in split_sentences(text)]
    assert max(map(len, pieces)) <= MAX_SENTENCE_LENGTH
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
