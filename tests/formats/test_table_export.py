import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.formats.table_export import clipboard_text, write_table, write_workbook
from fcmstudio.formats.tables import read_sheets


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.xlsx"])
def test_cells_return_as_they_were(tmp_path, name):
    rows = [
        ["=1+1", np.float64(0.1), np.nan],
        ['水, "x"\ny', np.int64(-3), None],
        ["'-a", 1, np.inf],
    ]
    write_table(tmp_path / name, ["@name", "x", "y"], iter(rows))
    assert list(read_sheets(tmp_path / name)[0].rows) == [
        ("@name", "x", "y"),
        ("=1+1", "0.1", ""),
        ('水, "x"\ny', "-3", ""),
        ("'-a", "1", "inf"),
    ]


def test_clipboard_text_holds_no_formula():
    assert clipboard_text(["a", "b"], [[" =cmd()", "-0.5"]]) == "a\tb\n' =cmd()\t-0.5\n"


def test_sheet_names_are_made_fit_for_excel(tmp_path):
    names = ["a/b", "A_B", "x" * 40, "x" * 41, "'"]
    write_workbook(tmp_path / "t.xlsx", dict.fromkeys(names, (["h"], [[1]])))
    found = [sheet.name for sheet in read_sheets(tmp_path / "t.xlsx")]
    assert found == ["a_b", "A_B 2", "x" * 31, "x" * 29 + " 2", "Sheet"]


def test_what_a_workbook_cannot_hold_is_refused_rather_than_cut(tmp_path):
    for row in ([0] * 16_385, ["x" * 32_768]):
        with pytest.raises(fs.LimitError, match="CSV"):
            write_table(tmp_path / "t.xlsx", [], [row])
    assert not list(tmp_path.iterdir())
