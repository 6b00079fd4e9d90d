import json
import subprocess
import sys

import pytest

import fcmstudio as fs
from fcmstudio.formats.maps import examine_maps, read_entries

from ..samples import links_of, saved

TREE = {
    "info": {"name": "Lake", "author": "Expert 1", "description": "First draft"},
    "groupNames": {"0": "", "2": "Nature"},
    "concepts": [
        {
            "id": "7",
            "name": " Algae\n bloom ",
            "group": "2",
            "x": "10.5",
            "y": "-20",
            "units": "mg/l",
            "preferredState": "-1",
            "relationships": [
                {"id": "9", "name": "stale", "influence": "M-", "confidence": "2", "notes": "Why"},
                {"id": "3", "influence": "undefined"},
                {"id": "99", "name": "Gone", "influence": "1"},
            ],
        },
        {"id": "9", "name": "Fish", "group": "0", "relationships": [{"id": 4, "influence": 0.5}]},
        {"id": "3", "name": "Fish ", "group": "4"},
        {"id": "4", "name": ""},
    ],
    "scenarios": [
        {
            "name": "Clean",
            "concepts": [
                {"id": "7", "influence": "H-"},
                {"id": "9", "influence": ""},
                {"id": "3", "influence": "0"},
                {"id": "98", "name": "Deleted", "influence": "1"},
            ],
        }
    ],
}


def as_xml(tag, value):
    if tag == "groupNames":
        inside = "".join(
            f'<groupName index="{at}">{name}</groupName>' for at, name in value.items()
        )
    elif isinstance(value, dict):
        inside = "".join(as_xml(*item) for item in value.items())
    elif isinstance(value, list):
        inside = "".join(as_xml(tag[:-1], each) for each in value)
    else:
        inside = f"<![CDATA[{value}]]>"
    return f"<{tag} >{inside}</{tag}>\n"


XML = '<?xml version="1.0" encoding="UTF-8"?>\n' + as_xml("mentalModeler", TREE)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (XML, "utf-8-sig"),
        (XML, "utf-16"),
        ("\n<!-- note -->" + XML.replace("mentalModeler", "mentalmodeler"), "utf-8"),
        (json.dumps(TREE), "utf-8-sig"),
    ],
    ids=["xml", "saved again as utf-16", "text before the declaration", "json"],
)
def test_everything_in_the_file_is_read(tmp_path, text, encoding):
    (reading,) = examine_maps(saved(tmp_path, text, "lake.mmp", encoding))
    (entry,) = reading.entries
    lake = entry.map
    assert (lake.name, lake.author, lake.notes) == ("Lake", "Expert 1", "First draft")
    assert lake.concepts[0] == fs.Concept(
        0, "Algae bloom", group="Nature", units="mg/l", preferred=-1, x=10.5, y=-20
    )
    assert [each.group for each in lake.concepts] == ["Nature", "", "Group 4", ""]
    assert links_of(lake) == {
        ("Algae bloom", "Fish"): -0.62,
        ("Algae bloom", "Fish 2"): 0,
        ("Fish", "Unnamed 1"): 0.5,
    }
    assert (lake.links[0].confidence, lake.links[0].notes) == (2, "Why")
    assert entry.scenario("Clean").hold == {"Algae bloom": -1}
    assert entry.dynamics.preset_name == "mental-modeler"
    assert not reading.problems
    notes = " ".join(note.text for note in reading.notes)
    assert all(word in notes for word in ("Fish 2", "Unnamed 1", "Gone", "Deleted", "undefined"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XML[:-30], "cut short"),
        (json.dumps(TREE)[:-5], "cut short"),
        (XML.replace("M-", "lots"), "“Algae bloom” → “Fish” is “lots”"),
        (XML.replace("[3]", "[9]"), "have the same id"),
        ('{"concepts": 3}', "not a list"),
        ('{"nodes": []}', "not a Mental Modeler map"),
        ("<svg/>", "neither"),
        ("hello", "XML or JSON"),
        ("", "empty"),
        (" \n", "empty"),
    ],
    ids=lambda value: value[-12:],
)
def test_bad_files_name_the_cause(tmp_path, text, message):
    with pytest.raises(fs.FCMError, match=message):
        read_entries(saved(tmp_path, text, "lake.mmp"))


def test_reading_one_imports_nothing_slow(tmp_path):
    script = (
        "import sys, fcmstudio; fcmstudio.read_map(sys.argv[1]);"
        "print({'scipy', 'networkx', 'python_calamine', 'xlsxwriter'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, saved(tmp_path, XML, "lake.mmp")]
    assert subprocess.run(command, capture_output=True, text=True).stdout.strip() == "set()"
