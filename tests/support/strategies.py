"""Hypothesis strategies that the property tests share."""

from hypothesis import strategies as st

ANY_TEXT = st.text(st.characters(codec="utf-8"), max_size=8)


def token_sequences(tokens, max_size=25):
    """Generate text mostly from a format's `tokens`, as random text does not get far into a parser."""
    token = st.sampled_from(tokens)
    return st.lists(
        st.one_of(token, token.map(str), token.map("{} ".format), ANY_TEXT), max_size=max_size
    ).map("".join)


@st.composite
def corrupted_bytes(draw, data):
    """Generate `data` with a few byte ranges overwritten, deleted or inserted."""
    data = bytearray(data)
    for _ in range(draw(st.integers(1, 4))):
        index, length = draw(st.randoms()).randrange(len(data) + 1), draw(st.integers(0, 4))
        new = draw(st.binary(min_size=length, max_size=length) | st.binary(max_size=4))
        data[index : index + length] = new
    return bytes(data)


def json_values(keys, *leaves):
    """Generate JSON values whose objects use `keys`."""
    leaf = st.one_of(
        st.none(), st.booleans(), st.integers(), st.floats(), st.text(st.characters(), max_size=6)
    )
    return st.recursive(
        st.one_of(leaf, *leaves),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner, max_size=4),
        max_leaves=8,
    )


@st.composite
def mutated_json(draw, value, replacements):
    """Generate the JSON `value` with one element, at any depth, replaced."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 5)) == 5:
        return draw(replacements)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = draw(mutated_json(value[key], replacements))
    return copy
