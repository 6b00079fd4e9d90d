import pytest

import fcmstudio as fs
from fcmstudio.formats.maps import examine_maps

from ..samples import EDGES, LINKS, links_of, saved

BODY = EDGES.partition("\n")[2]

SPELLINGS = {
    "clean": EDGES,
    "other names": "Cause,Effect,Strength (-1 to 1)\n" + BODY,
    "longer names": "from_node,To concept,edge weight\n" + BODY,
    "unknown weight name": "From,To,Mean rating\n" + BODY,
    "unknown names": "Fra,Til,Vekt\n" + BODY,
    "no header": BODY,
    "a source of evidence": "Cause,Effect,Weight,Source\n" + BODY.replace("\n", ",Report\n"),
    "effect as the weight": "From,To,Effect\n" + BODY,
    "dates above": "From,May,To,June\n\n" + EDGES,
    "ids and names": "From ID,From name,To ID,To name,Weight\n1,Rain,2,Crop yield,0.8\n"
    "2,Crop yield,3,Café,-0.45\n3,Café,2,Crop yield,0.2\n",
    "title, gaps and a total": f"Links\n\n{EDGES}\nTotal,,0.55\n\nChecked,,\n",
    "reversed": "\n".join(",".join(row.split(",")[::-1]) for row in EDGES.splitlines()),
    "repeated link and header": EDGES + EDGES,
    "another case": EDGES.replace("Café,Crop yield", "café,Crop Yield"),
    "decimal commas": EDGES.replace(",", ";").replace(".", ","),
    "signs under another name": "From,To,+/-,Strength\nRain,Crop yield,+,0.8\n"
    "Crop yield,Café,-,0.45\nCafé,Crop yield,+,0.2\n",
    "signs in words": "From,To,Effect,Weight\nRain,Crop yield,Increases,0.8\n"
    "Crop yield,Café,Decreases,0.45\nCafé,Crop yield,Increases,0.2\n",
    "dashes for blanks": "From,To,Weight,Checked\n" + BODY.replace("\n", ",-\n"),
    "signs apart": "from,to,sign,weight\nRain,Crop yield,+,0.8\nCrop yield,Café,-,0.45\n"
    "Café,Crop yield,+,0.2\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_list_as_people_save_it(tmp_path, spelling):
    found = fs.read_map(saved(tmp_path, SPELLINGS[spelling]))
    assert found.names == ("Rain", "Crop yield", "Café")
    assert links_of(found) == LINKS


def test_participants_and_concepts_without_links(tmp_path):
    text = "Participant,From,To,Weight\n7,A,B,1\nP2,A,C,-1\n7,Alone,,\nP2,C,C,0\n"
    first, second = fs.read_maps(saved(tmp_path, text))
    assert (first.name, first.names) == ("Participant 7", ("A", "B", "Alone"))
    assert (second.name, links_of(second)) == ("P2", {("A", "C"): -1, ("C", "C"): 0})


def test_concepts_named_like_the_header(tmp_path):
    found = fs.read_map(saved(tmp_path, "From,To,Weight\nWeight,To,1\nTo,Diet,1\n"))
    assert links_of(found) == {("Weight", "To"): 1, ("To", "Diet"): 1}


def test_what_was_changed_is_listed(tmp_path):
    (reading,) = examine_maps(saved(tmp_path, "from,to,weight,room\nA,B,,1\na,C,1,1\n"))
    assert {note.where: note.text for note in reading.notes} == {
        "D1": "Left out the column “room”.",
        "A3": "“a” was read as “A”.",
        "C2": "The weight of “A” → “B” is blank, and was read as 0.",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (EDGES + "Rain,Crop yield,-0.8\n", "“Rain” → “Crop yield” has two weights: 0.8 in row 2"),
        (EDGES + "Rain,,0.5\n", "B5.*no target"),
        (EDGES + "Rain,Café", "cut short"),
        (EDGES + "Rain,Café,0,5\n", "row 5.*more cells"),
        ("From,To,Weight,Notes\nA,B,0,5,\n", "C2.*decimal comma"),
        ("From,To,Weight,Notes\nA,B,-0,25\n", "C2.*decimal comma"),
        ("Source,Target,Type,Weight\nA,B,Undirected,1\n", "row 2.*undirected"),
        (EDGES.replace("0.8", "high"), "C2.*“high”"),
        ("From,To\nA,B\nB,C\n", "No column holds the weights"),
        ("From,To,-H,+H\nA,B,1,\nB,C,,1\n", "No column holds the weights"),
        ("from,to,weight,sign\nA,B,-1,+\n", "contradicts"),
        ("expert,from,to,weight\n1,A,B,1\n,B,A,1\n", "no participant"),
    ],
)
def test_what_cannot_be_trusted_is_refused(tmp_path, text, message):
    with pytest.raises(fs.FCMError, match=message):
        fs.read_maps(saved(tmp_path, text))
