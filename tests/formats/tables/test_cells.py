import pytest

from fcmstudio.formats.tables import address, parse_number, sheet_from_text


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("0,5", "", 0.5),
        ("−.5", "", -0.5),
        ("(2.5)", "", -2.5),
        ("2.5-", "", -2.5),
        ("１２", "", 12),
        ("50 %", "", 0.5),
        ("$-1,200.50", "", -1200.5),
        ("1\xa0234,5", "", 1234.5),
        ("1.234.567", "", 1234567),
        ("1,5e-3", ",", 0.0015),
        ("1,234", ".", 1234),
        ("1,234", ",", 1.234),
        ("1.234", ",", 1234),
        ("0.234", ",", 0.234),
    ],
)
def test_numbers_as_people_write_them(text, decimal, value):
    assert parse_number(text, decimal) == value


@pytest.mark.parametrize(
    "text", ["", "-", "O.5", "1_0", "nan", "inf", "1e999", "1,2,3", "1 2", "10²", "3.4.2024", "1-2"]
)
def test_what_is_not_a_number(text):
    assert parse_number(text) is None


def test_cells_keep_the_addresses_that_a_spreadsheet_shows():
    sheet = sheet_from_text('a\t"two\nlines"\n\n\t c \n')
    assert list(sheet.rows) == [("a", "two\nlines"), (), ("", "c")]
    assert sheet.cell(9, 9) == ""
    assert [address(2, column) for column in (1, 26, 702)] == ["B3", "AA3", "AAA3"]
