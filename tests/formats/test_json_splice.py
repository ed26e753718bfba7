import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookshift.bridge.text import fastjson
from hookshift.bridge.text.values import dig
from hookshift.canonical.errors import HookshiftError
from hookshift.formats import json_splice
from hookshift.formats.jsonc import Document

SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=5)
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)
GAPS = st.sampled_from(["", "", " ", "\n", "\r\n", "\n  ", "\t", " // c, ]\n", '/* " */'])


@st.composite
def spelled(draw, value):
    """The value with any gaps, comments and trailing commas."""
    if not isinstance(value, (list, dict)):
        return json.dumps(value, ensure_ascii=draw(st.booleans()))
    keys = [f"{json.dumps(key)}{draw(GAPS)}:" for key in value] if isinstance(value, dict) else [""] * len(value)
    items = value.values() if isinstance(value, dict) else value
    members = [f"{draw(GAPS)}{key}{draw(spelled(item))}{draw(GAPS)}" for key, item in zip(keys, items, strict=True)]
    body = ",".join(members) + (draw(st.sampled_from(["", "", ","])) if members else "") + draw(GAPS)
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


def containers(value, path=()):
    if isinstance(value, (list, dict)):
        yield path
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from containers(value[key], (*path, key))


@given(st.data(), VALUES)
def test_any_spelling_parses_to_its_value(data, value):
    assert Document(data.draw(spelled(value))).root.value == value
    assert fastjson.loads(fastjson.dumps(value)) == value


@given(st.data(), st.lists(VALUES, min_size=1, max_size=3), VALUES)
def test_remove_undoes_append(data, value, new):
    document = Document(data.draw(spelled(value)))
    path = data.draw(st.sampled_from([path for path in containers(value) if dig(value, *path)]))
    holder = dig(value, *path)
    key = "a new key" if isinstance(holder, dict) else len(holder)
    grown = json_splice.append(document, path, {key: new} if isinstance(holder, dict) else [new])
    assert dig(grown.root.value, *path, key) == new
    assert json_splice.remove(grown, [(*path, key)]).text == document.text


@given(st.data(), st.lists(VALUES, min_size=1, max_size=4))
def test_remove_takes_out_exactly_those_members(data, value):
    going = data.draw(st.sets(st.integers(0, len(value) - 1), min_size=1))
    result = json_splice.remove(Document(data.draw(spelled(value))), [(index,) for index in going])
    assert result.root.value == [item for index, item in enumerate(value) if index not in going]


@pytest.mark.parametrize(
    ("text", "going", "left"),
    [("[ // c\n1,\n2]", [0, 1], "[ // c\n]"), ("[1/* a *//* b */,\n2]", [1], "[1/* a *//* b */]")],
)
def test_only_a_line_comment_keeps_its_line_break(text, going, left):
    assert json_splice.remove(Document(text), [(index,) for index in going]).text == left


@given(st.text('{}[],:"\\/*\n 0-.etrunl', max_size=20))
def test_any_text_is_read_as_json_reads_it_or_refused_with_a_line(text):
    try:
        document = Document(text, "file")
    except HookshiftError as error:
        assert error.line
        with pytest.raises(ValueError):
            json.loads(text)
    else:
        assert document.liberties or document.blank or document.root.value == json.loads(text)
