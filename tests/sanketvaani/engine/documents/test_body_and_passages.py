import pytest
from lxml import html

from sanketvaani.engine.documents.body import clean_body, get_picture_ids
from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.engine.documents.markup import render_markup
from sanketvaani.engine.documents.passages import find_parts, find_passages
from sanketvaani.errors import InputError


def list_passages(markdown):
    return find_passages("Title", "", read_markdown(markdown).body)[1:]


def make_paragraph(*runs):
    return {"type": "paragraph", "text": list(runs)}


def make_nested_list(depth):
    return {
        "type": "list",
        "items": [{"text": "a", "children": [make_nested_list(depth - 1)] if depth else []}],
    }


def test_cleaning_normalises_and_is_idempotent():
    body = clean_body(
        [
            make_paragraph(
                " Take\0 ", {"text": " two ", "bold": 1}, {"text": "now\ud800", "bold": True}, " "
            ),
            make_paragraph(" "),
            {"type": "table", "head": ["A"], "rows": [["1", "2"], [""]]},
            {"type": "image", "picture": 7},
        ]
    )
    assert body[0] == make_paragraph({"text": "Take "}, {"text": "two now", "bold": True})
    assert (len(body[1]["head"]), len(body[1]["rows"]), get_picture_ids(body)) == (2, 1, {7})
    assert clean_body(body) == body


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("words", "type"),
        ({"type": ["list"]}, "type"),
        ({"type": "heading", "level": 1, "text": "a"}, "level"),
        ({"type": "paragraph", "text": 5}, "Text must"),
        ({"type": "image", "picture": True}, "needs a picture"),
        ({"type": "table", "rows": [["a"] * 21]}, "20 columns"),
        (make_nested_list(6), "6 deep"),
        (make_paragraph("word " * 90_000), "400,000"),
        *(
            (make_paragraph({"text": "a", "href": href}), "must start with")
            for href in [
                "javascript:alert(1)",
                " Java\tScript:x",
                "data:text/html,x",
                "//a.test",
                "/\\a.test",
            ]
        ),
    ],
)
def test_a_bad_block_is_named(block, complaint):
    with pytest.raises(InputError, match=f"Block 2: .*{complaint}"):
        clean_body([make_paragraph("Fine."), block])


def test_a_long_page_passes():
    body = clean_body([make_paragraph("Children should drink clean water often. " * 5)] * 700)
    assert len(find_passages("Water", "", body)) == 3501


def test_headings_keep_their_ids_and_name_the_parts():
    old = clean_body([{"type": "heading", "text": "Care"}])[0]
    body = clean_body([make_paragraph("Hello."), old | {"id": "title"}, old | {"text": "Renamed"}])
    assert find_parts("T", "In short.", body) == [
        ("summary", "Summary"),
        ("opening", "Opening text"),
        ("s-care-2", "Care"),
        ("s-care", "Renamed"),
    ]


def test_a_dose_stays_with_its_age():
    (row,) = list_passages("| Age | How much? |\n|-|-|\n| 1 to 3 years | 5ml (100mg) |")
    assert row.text == "1 to 3 years | 5ml (100mg)"
    assert row.wording == "Age: 1 to 3 years. How much: 5ml (100mg)."


def test_a_heading_that_no_row_carries_is_still_signed():
    assert [p.wording for p in list_passages("| Age | Dose |\n|-|-|\n| 1 | |")] == ["Age. Dose.", "Age: 1."]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Be careful. Do not:\n\n- smoke. It harms you.\n- drink", {"smoke.": "Do not:", "drink": "Do not:"}),
        ("## Don't\n\nThese harm you.\n\n- smoke\n\nTry these.\n\n- rest", {"smoke": "Don't"}),
        ("## Don't\n\nInstead:\n\n- rest", {}),
        ("- Never:\n  - smoke\n- rest", {"smoke": "Never:"}),
        ("You can:\n\n- rest", {}),
    ],
)
def test_only_forbidden_items_get_a_lead_in(markdown, expected):
    assert {p.text: p.lead_in for p in list_passages(markdown) if p.lead_in} == expected


def test_markup_numbers_passages_as_they_are_found_and_keeps_text_as_text():
    trap = '<script>"x"</script>'
    body = clean_body(
        [
            make_paragraph("One ", {"text": "two. Three", "bold": True, "href": '/a"b'}, f" {trap}"),
            make_paragraph("* * *"),
            {"type": "image", "picture": 1, "alt": trap},
            {"type": "table", "head": ["", "Dose"], "rows": [["Child", trap]]},
            make_nested_list(1),
        ]
    )
    text = f"Stop. {trap}", "Short. Sweet.", body
    markup = render_markup(*text, lambda n: {"data-n": str(n), "title": trap}, lambda pk: {"src": f"/{pk}"})
    root = html.fragment_fromstring(markup.title + markup.summary + markup.body, create_parent=True)
    shown = [
        (int(e.get("data-n")), e.text_content().replace("\n", " | ")) for e in root.xpath(".//*[@data-n]")
    ]
    assert shown == list(enumerate(p.text for p in find_passages(*text)))
    assert not root.xpath(".//script")
    assert root.xpath(".//th/@scope") == ["col", "row"]
    assert root.xpath(".//img/@alt") == [trap]
    assert "* * *" in markup.body
