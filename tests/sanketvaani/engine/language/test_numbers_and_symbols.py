import pytest

from sanketvaani.engine.language.records import Kind


@pytest.mark.parametrize(
    ("english", "glosses"),
    [
        ("two hundred and fifty", "250"),
        ("twenty-five thousand", "25000"),
        ("two lakh fifty thousand", "250000"),
        ("one crore twenty lakh", "12000000"),
        ("a hundred", "100"),
        ("one and a half", "1.5"),
        ("two point five", "2.5"),
        ("12,34,567", "1234567"),
        ("५०", "50"),
        ("₹2.5 lakh", "250000 RUPEE"),
        ("Rs 50/-", "50 RUPEE"),
        ("2-3 lakh", "200000 TO 300000"),
        ("between 10 and 20", "BETWEEN 10 AND 20"),
        ("two-three hours", "2 TO 3 HOUR"),
        ("5mg-10mg", "5 MILLIGRAM TO 10 MILLIGRAM"),
        (".5 ml", "0.5 MILLILITRE"),
        ("1½ tsp", "1.5 TEASPOON"),
        ("½", "HALF"),
        ("10 mg/kg", "10 MILLIGRAM PER KILOGRAM"),
        ("25 µg", "25 MICROGRAM"),
        ("-20 °C", "MINUS 20 DEGREE CELSIUS"),
        ("101.5F", "101.5 DEGREE FAHRENHEIT"),
        ("Class 5C", "CLASS 5 C"),
        ("4G", "4 G"),
        ("130/85", "130 OVER 85"),
        ("< 5 kg & > 2%", "LESS THAN 5 KILOGRAM AND MORE THAN 2 PERCENT"),
        ("2 + 3", "2 PLUS 3"),
        ("21st", "TWENTY-FIRST"),
        ("03/04/2025", "3 APRIL 2025"),
        ("6:30 p.m.", "6 30 PM"),
        ("the 1990s", "1990 TO 1999"),
        ("the 1800's", "1800 TO 1899"),
        ("in her 60s or 70s", "IN HER 60 TO 69 OR 70 TO 79"),
        ("for 20s", "FOR 20 SECOND"),
        ("under-5s", "UNDER 5"),
        ("2024-25", "2024 TO 2025"),
        ("a ratio of 1:10", "RATIO OF 1 TO 10"),
        ("a 50:50 split", "50 TO 50 SPLIT"),
        ("at 1:10", "AT 1 10"),
        ("two-thirds", "2 OVER 3"),
        ("5'6\"", "5 FOOT 6 INCH"),
        ("Mon-Fri", "MONDAY TO FRIDAY"),
        ("9am-5pm", "9 AM TO 5 PM"),
        ("Monday-Friday", "MONDAY TO FRIDAY"),
        ("a two-year-old", "2 YEAR OLD"),
        ("3 times a day", "3 TIME EVERY DAY"),
        ("Type II diabetes", "TYPE 2 DIABETES"),
        ("tea/coffee", "TEA OR COFFEE"),
    ],
)
def test_reading(sentence, english, glosses):
    glossed = sentence(english)
    assert " ".join(word.gloss for word in glossed.words) == glosses
    assert glossed.problems == ()


@pytest.mark.parametrize(
    ("english", "gloss", "kind"),
    [
        ("Dial 112 now.", "112", Kind.DIGITS),
        ("Ring the helpline on 1098.", "1098", Kind.DIGITS),
        ("Ambulance: 108", "108", Kind.DIGITS),
        ("Try 98765 43210.", "9876543210", Kind.DIGITS),
        ("Try 1800-180-1104.", "18001801104", Kind.DIGITS),
        ("The PIN code is 560001.", "560001", Kind.DIGITS),
        ("Write to Pune 411001.", "411001", Kind.DIGITS),
        ("We called 108 families.", "108", Kind.NUMBER),
        ("The temple has 108 steps.", "108", Kind.NUMBER),
        ("The phone costs 9000 rupees.", "9000", Kind.NUMBER),
    ],
)
def test_numbers_that_are_dialled_go_digit_by_digit(word, english, gloss, kind):
    assert word(english, gloss).kind is kind
