import pytest

from fcmstudio.engine.errors import FormatError
from fcmstudio.formats.text import decoded, encoding_of

WESTERN = ["Crème", "é", "€5;“x”;½", "–1,0,–1\n" * 900, "0,1\n" * 300_000 + "très sec"]
OTHER = ["0,−1,−1,0\n" * 50, "Вода,魚"]


def read(content):
    return decoded(content, encoding_of(content, "a.csv"), "a.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_back_however_odd_it_looks(encoding):
    for text in WESTERN if encoding == "cp1252" else WESTERN + OTHER:
        assert read(text.encode(encoding)) == text


def test_a_declaration_that_an_editor_left_behind_is_ignored():
    text = '<?xml version="1.0" encoding="windows-1252"?><name>Crème</name>'
    assert read(text.encode()) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(FormatError, match="nor text"):
        read(b"\x81\x8d")
