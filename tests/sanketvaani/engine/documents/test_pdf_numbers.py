"""Each way in which a PDF can change a number gives the right number, or a flag on it."""

import pytest

from sanketvaani.errors import InputError
from tests.support.pdf_files import build_text_operator, draw_line, draw_text, make_pdf, read_lines

HINDI = "cPps dks fnu esa nks ckj nok nsa vkSj ikuh Hkh nsuk gS"


def make_superscript(text):
    return build_text_operator(text, 7, rise=4)


def draw_test_line(*parts):
    return draw_line(50, 600, *parts)


CASES = {
    "raised zero before a unit": (
        draw_test_line(build_text_operator("Keep at 8"), make_superscript("0"), build_text_operator("C.")),
        "Keep at 8°C.",
        [],
    ),
    "raised zero alone": (
        draw_test_line(
            build_text_operator("Tilt to 45"), make_superscript("0"), build_text_operator(" now.")
        ),
        "Tilt to 45° now.",
        ["°"],
    ),
    "raised o at full size": (
        draw_test_line(
            build_text_operator("Over 38"), build_text_operator("o", rise=4), build_text_operator("C.")
        ),
        "Over 38°C.",
        [],
    ),
    "powers": (
        draw_test_line(
            build_text_operator("5 x 10"),
            make_superscript("3"),
            build_text_operator(" per m"),
            make_superscript("2"),
            build_text_operator("."),
        ),
        "5 x 10³ per m².",
        [],
    ),
    "footnote mark": (
        draw_test_line(build_text_operator("Give 5"), make_superscript("1"), build_text_operator(" drops.")),
        "Give 5¹ drops.",
        ["¹"],
    ),
    "superscript drawn last": (
        draw_test_line(build_text_operator("Tilt to 45")) + draw_text(97, 604, "0", 7),
        "Tilt to 45°",
        ["°"],
    ),
    "subscript": (
        draw_test_line(
            build_text_operator("Give B"),
            build_text_operator("12", 7, rise=-2),
            build_text_operator(" daily."),
        ),
        "Give B12 daily.",
        [],
    ),
    "small fraction": (
        draw_test_line(
            build_text_operator("Give 1"),
            make_superscript("1"),
            build_text_operator("/"),
            build_text_operator("2", 7),
            build_text_operator(" tablets."),
        ),
        "Give 1 1/2 tablets.",
        [],
    ),
    "stacked fraction": (
        draw_test_line(build_text_operator("Give 1"))
        + draw_text(87, 605, "1", 8)
        + draw_text(87, 596, "2", 8)
        + "86.5 603 5.5 0.4 re f "
        + draw_text(96, 600, "tablets."),
        "Give 1 1/2 tablets.",
        ["1/2"],
    ),
    "symbol font": (
        draw_test_line(
            build_text_operator("If "),
            build_text_operator("\xb3", font="symbol"),
            build_text_operator(" 5, 50 "),
            build_text_operator("m", font="symbol"),
            build_text_operator("g."),
        ),
        "If ≥ 5, 50 µg.",
        [],
    ),
    "symbol font with Latin codes": (
        draw_test_line(
            build_text_operator("If "),
            build_text_operator("\xa3", font="windows_symbol"),
            build_text_operator(" 5, 50 "),
            build_text_operator("m", font="windows_symbol"),
            build_text_operator("g."),
        ),
        "If ≤ 5, 50 µg.",
        [],
    ),
    "unmapped glyph": (
        draw_test_line(build_text_operator("\x01 5 kg.", font="unmapped")),
        "\ufffd 5 kg.",
        ["\ufffd"],
    ),
    "underlined sign": (draw_test_line(build_text_operator("< 5 kg.")) + "50 598 7 0.6 re f", "≤ 5 kg.", []),
    "underscore under a sign": (
        draw_test_line(build_text_operator("> 5 kg.")) + draw_test_line(build_text_operator("_")),
        "≥ 5 kg.",
        [],
    ),
    "underlined phrase": (
        draw_test_line(build_text_operator("> 5 kg.")) + "50 598 38 0.6 re f",
        "> 5 kg.",
        [">"],
    ),
    "soft hyphen in a range": (
        draw_test_line(build_text_operator("Give 2\xad8 drops.")),
        "Give 2-8 drops.",
        [],
    ),
    "range over two lines": (draw_text(50, 600, "Give them 60-\n70 ml."), "Give them 60-70 ml.", []),
    "number over two lines": (
        draw_text(50, 600, "Give them 1,00,\n000 IU."),
        "Give them 1,00, 000 IU.",
        ["000"],
    ),
    "number that is no list marker": (
        draw_text(50, 600, "Count the breaths up to\n60. Then stop."),
        "Count the breaths up to 60. Then stop.",
        [],
    ),
    "struck through": (
        draw_test_line(build_text_operator("10 5 ml.")) + "50 603.5 13 0.6 re f",
        "10 5 ml.",
        ["10"],
    ),
    "white": (
        draw_test_line("1 g ", build_text_operator("10"), "0 g ", build_text_operator("5 ml.")),
        "5 ml.",
        [],
    ),
    "white on a dark box": (
        "40 590 200 30 re f 1 g " + draw_test_line(build_text_operator("5 ml.")),
        "5 ml.",
        [],
    ),
    "unpainted": (
        draw_test_line("3 Tr ", build_text_operator("10"), "0 Tr ", build_text_operator("5 ml.")),
        "5 ml.",
        [],
    ),
    "clipped": (
        "q 63.4 0 500 800 re W n " + draw_test_line(build_text_operator("105 ml.")) + "Q",
        "5 ml.",
        ["5"],
    ),
    "covered and corrected": (
        draw_test_line(build_text_operator("50 ml."))
        + "1 g 45 595 60 16 re f 0 g "
        + draw_test_line(build_text_operator("25 ml.")),
        "25 ml.",
        [],
    ),
    "white copy under black text": (
        "1 g "
        + draw_test_line(build_text_operator("5 ml."))
        + "0 g "
        + draw_test_line(build_text_operator("5 ml.")),
        "5 ml.",
        [],
    ),
    "sign as a picture": (
        "q 8 0 0 9 39 600 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x10 EI Q "
        + draw_test_line(build_text_operator("5 kg.")),
        "5 kg.",
        ["5"],
    ),
    "leader dots": (draw_test_line(build_text_operator("Zinc........5 ml.")), "Zinc … 5 ml.", []),
    "off the page": (
        draw_test_line(build_text_operator("5 ml.")) + draw_text(700, 600, "10 ml."),
        "5 ml.",
        [],
    ),
    "overprinted": (
        "".join(draw_text(50 + shift, 600 + shift, "Fill 110 ml in all.") for shift in (0, 0.9, 1.2)),
        "Fill 110 ml in all.",
        [],
    ),
    "sideways": (
        "0 1 -1 0 700 0 cm " + draw_text(50, 600, "Give 15 ml of\nthe syrup."),
        "Give 15 ml of the syrup.",
        [],
    ),
    "watermark": (
        draw_test_line(build_text_operator("Give 5 ml."))
        + "0.8 g 0.7 0.7 -0.7 0.7 60 560 cm "
        + draw_text(0, 0, "DRAFT 2", 40),
        "Give 5 ml.",
        [],
    ),
}


@pytest.mark.parametrize(("content", "expected", "expected_flags"), CASES.values(), ids=CASES)
def test_number_is_kept_or_flagged(content, expected, expected_flags):
    assert read_lines(make_pdf(content))[:2] == ([expected], expected_flags)


def test_hidden_text_is_quoted_in_a_note():
    assert "does not show on page 1: “10”" in read_lines(make_pdf(CASES["white"][0]))[2]


def test_strikeout_annotation_is_flagged():
    annotation = "/Annots[<</Subtype/StrikeOut/QuadPoints[50 610 63 610 50 597 63 597]>>]"
    assert read_lines(make_pdf(draw_test_line(build_text_operator("10 5 ml.")), page_keys=annotation))[1] == [
        "10"
    ]


def test_numbers_from_text_recognition_are_flagged():
    scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \xf0 EI Q 3 Tr "
    lines, flags, notes = read_lines(make_pdf(scan + draw_test_line(build_text_operator("Give 15 ml."))))
    assert (lines, flags) == (["Give 15 ml."], ["15"])
    assert "text recognition" in notes


@pytest.mark.parametrize("font", ["kruti", "unnamed"])
def test_legacy_hindi_is_named(font):
    hindi = draw_text(50, 500, HINDI, font=font)
    lines, flags, notes = read_lines(
        make_pdf(draw_test_line(build_text_operator("Give the medicine twice a day.")) + hindi)
    )
    assert (lines, flags) == (["Give the medicine twice a day.", "[Hindi text]"], ["[Hindi text]"])
    assert "Hindi in a legacy font" in notes
    with pytest.raises(InputError, match="Hindi in a legacy font"):
        read_lines(make_pdf(hindi))
