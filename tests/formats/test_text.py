import pytest

import fcmstudio as fs
from fcmstudio.engine.errors import FormatError
from fcmstudio.formats.text import UnknownEncodingError, decode_text

WESTERN = ["Crème", "é", "€5;“x”;½", "–1,0,–1\n" * 900, "0,1\n" * 300_000 + "très sec"]
OTHER = ["0,−1,−1,0\n" * 50, "Вода,魚"]


def read(content):
    return decode_text(content, "a.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_back_however_odd_it_looks(encoding):
    for text in WESTERN if encoding == "cp1252" else WESTERN + OTHER:
        assert read(text.encode(encoding)) == text


def test_a_declaration_that_an_editor_left_behind_is_ignored():
    text = '<?xml version="1.0" encoding="windows-1252"?><name>Crème</name>'
    assert read(text.encode()) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(FormatError, match="nor text"):
        read(b"\x81\x8d\0")


@pytest.mark.parametrize(
    "text",
    ["Größe,Straße", "año,niño", "blåbær,øl", "população,ações", "forêt,pêche à pied", "m³,°C"],
)
def test_western_languages_need_no_question(text):
    assert read(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Осадки,Урожай,Цены на зерно", "cp1251"),
        ("Βροχή,Σοδειά,Τιμές", "cp1253"),
        ("Počet ryb,Teplota řeky,Znečištění", "cp1250"),
        ("Połów ryb,Jakość wody", "cp1250"),
        ("Yağış,Balık", "cp1254"),
        ("降雨,产量,价格", "gb18030"),
        ("Café,Forêt", "mac_roman"),
    ],
)
def test_another_code_page_is_asked_about(text, encoding):
    with pytest.raises(UnknownEncodingError, match="Choose the encoding") as refusal:
        read(text.encode(encoding))
    assert encoding in refusal.value.likely
    assert decode_text(text.encode(encoding), "a.csv", encoding) == text


def test_data_sets_and_surveys_ask_about_doubtful_words_too(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes("From,To,Answer\nPočet,Ryby,none\n".encode("cp1250"))
    for reader in fs.read_table, fs.read_survey:
        with pytest.raises(UnknownEncodingError, match="“Poèet” if it is Western"):
            reader(path)
    assert fs.read_survey(path, encoding="cp1250").names == ("Počet", "Ryby")
