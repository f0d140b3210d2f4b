"""Encodings and repairs, for experiment files and device profiles alike."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.errors import InputError
from pqv2x.toml_file import parse

NAMES = ["Straße", "café", "A–B", "São Città", "µs ½ €", "naïve…", "Bob’s “city”"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_short_files_keep_their_letters(encoding):
    for name in NAMES + (["北京", "Łódź"] if encoding in UNICODE else []):
        for text in (f'a = "{name}"', f'#{name}\r\na = "{name}"\r\n'):
            assert parse(text.encode(encoding), "f").data == {"a": name}


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("Москва", "cp1251"), ("北京市", "gbk"), ("これは東京です", "shift_jis")],
)
def test_a_comment_may_be_in_any_code_page(comment, encoding):
    assert parse(f"# {comment}\nseed = 1\n".encode(encoding), "f").data == {"seed": 1}


@pytest.mark.parametrize("quotes", ['"{}"', "'{}'", '"""{}"""', "“{}”", "‘{}’", "„{}“", '"{}”'])
@pytest.mark.parametrize(
    "value", ["A–B.sumocfg", "a\u00a0b（２）", "x = True, y", "Bob’s #1", "so\u00adft", "```"]
)
def test_a_repair_never_changes_a_quoted_value(quotes, value):
    quoted = quotes.format(value)
    text = f'a = {quoted}  # it\'s "so"\nb\u00a0= [{quoted}, {quoted}]\nc = [False, −1]'
    assert parse(text.encode(), "f").data == {"a": value, "b": [value] * 2, "c": [False, -1]}


@given(st.text("aTrue–“”‘’'#=,]. \u00a0\u200b\\\"", max_size=12))
def test_a_valid_string_reads_the_same_beside_any_slip(value):
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    assert parse(f'a = "{escaped}"\nb = True'.encode(), "f").data == {"a": value, "b": True}


@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a.", "a . ", '"a".', "'a,='.", '"\\"".', "a．"])
def test_a_key_of_thousands_of_parts_is_refused_before_it_fills_memory(line, part):
    with pytest.raises(InputError, match="line 2: a key may have 16 parts"):
        parse("seed = 1\n" + line.format(part * 20_000 + "a"), "f")


def test_dots_that_are_no_key_are_left_alone():
    text = f"# {'.' * 99}\nx = [{'0.5, ' * 99}]\npath = '{'../' * 99}a.b'"
    assert len(parse(text, "f").data["x"]) == 99
