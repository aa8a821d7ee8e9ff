"""Real government PDFs keep their numbers and their order."""

import re

from tests.support.pdf_files import read_lines


def read_text(shared, path, pages=""):
    lines, flags, notes = read_lines((shared / path).read_bytes(), pages)
    return "\n".join(lines), flags, notes


def test_raised_zeros_are_degrees(shared):
    text, flags, _ = read_text(shared, "cases/inputs/rotavirus-45-degrees.pdf")
    assert "at 45° angle" in text
    assert flags == ["°"]
    text, _, _ = read_text(shared, "cases/inputs/rotavirus-icepack-2-to-8.pdf")
    assert "icepack (2° - 8°) and" in text
    assert "\n2\nPull out the aluminum seal along the indicated mark\n3\n" in text


def test_each_dose_is_under_its_own_heading(shared):
    text, flags, _ = read_text(shared, "cases/inputs/imnci-dose-tables.pdf")
    _, antibiotic, paracetamol, zinc, vitamin, iron = text.split("Heading 2: ")
    assert "Antibiotic" in antibiotic
    assert "(4 - <10 kg) | 1/2 | 5 ml | 1/2 | 2 | 5.0 ml" in antibiotic
    assert "(10 - 14 kg) | 1/2 | 1\n" in antibiotic
    assert paracetamol.startswith("Give Paracetamol for High Fever (≥ 38.5°C)")
    assert paracetamol.endswith("(14 - <19 kg) | 1 1/2 | 1/2\n")
    assert "ZINC TABLET (20 mg)\n2 months upto 6 months | 1/2" in zinc
    assert "100,000 IU/ml\nUp to 6 months | 0.5 ml" in vitamin
    assert "(4 - <6 kg) |  | 1.00 ml" in iron
    assert flags == []


def test_letters_of_a_chart_are_not_interleaved(shared):
    text, flags, _ = read_text(shared, "cases/inputs/imnci-interleaved-letters.pdf")
    assert re.search(
        r"Grunting or • Bulging fontanelle .*37\.5°C.* \| POSSIBLE SERIOUS .* \| • Give first", text
    )
    assert "Look and feel for bulging fontanelle." in text
    assert "And if the temp. is between 35.5– 36.4° C" in flags


def test_wide_table_does_not_refuse_its_document(shared):
    text, _, notes = read_text(shared, "cases/inputs/imnci-wide-table.pdf")
    assert "Advise mother when to return immediately." in text
    assert "table or form on page 1" in notes


def test_textbook_has_its_columns_in_order_and_its_bold_once(shared):
    text, flags, _ = read_text(shared, "text/india/ncert_class10_our-environment.pdf")
    assert re.findall(r"Heading \d: Activity (.*)", text) == [f"13.{number}" for number in range(1, 10)]
    assert "• Therefore, 10% can be taken as the average value for the amount of organic" in text
    assert "taken up by aquatic plants and animals." in text
    assert "Reprint" not in text
    assert len(flags) <= 2


def test_guidelines_have_no_flag(shared):
    text, flags, _ = read_text(shared, "text/india/nhm_asha-guidelines.pdf")
    assert "at least 40 percent of the envisaged ASHAs" in text
    assert text.endswith("TOTAL |  | 7,41,500")
    assert flags == []


def test_long_guideline_imports_whole_or_in_part(shared):
    text, flags, _ = read_text(shared, "text/india/mohfw_hypertension.pdf")
    for row in (
        "Amlodipine | 2.5 mg* | 5 mg | 10 mg | 1",
        "Normal | 120 – 129 and/or 80 – 84",
        "| 5-100 µg/min |",
    ):
        assert row in text
    assert "numbness of one side of the body" in text
    assert "Full Document" not in text
    assert len(flags) < 30
    part, _, _ = read_text(shared, "text/india/mohfw_hypertension.pdf", "59")
    assert "Grade 1 Hypertension | 140 – 159" in part
    assert "Amlodipine" not in part
