import json

import pytest

import fcmstudio as fs
from fcmstudio.formats.maps import examine_maps

from ..samples import MATRIX, links_of, saved

KUMU = json.dumps(
    {
        "elements": [
            {
                "_id": id,
                "attributes": {"label": label, "element type": "Farm", "description": "Why"},
            }
            for id, label in {"a": "Rain", "b": "Crops", "c": "Price", "d": "Deleted"}.items()
        ],
        "connections": [
            {"_id": "1", "from": "a", "to": "b", "attributes": {"connection type": "--"}},
            {"_id": "2", "from": "b", "to": "c", "attributes": {"connection type": "+-"}},
            {"_id": "3", "from": "d", "to": "a", "attributes": {"connection type": "+"}},
        ],
        "maps": [
            {
                "name": "Valley",
                "elements": [{"element": id, "position": {"x": 10, "y": ord(id)}} for id in "abc"],
                "connections": [{"connection": "1"}, {"connection": "2"}],
            }
        ],
    }
)
VENSIM = r"""{UTF-8}
Crops = INTEG(growth - harvest, 1) ~ tonnes [0,9] ~ In the \
    field |
\\\---/// Sketch information
V300
*Farm
10,1,Crops,300,100,40,20,3,3,0,0,0,0,0,0
12,2,48,100,100,10,8,0,3,0,0,-1,0,0,0
1,3,5,1,4,0,0,22,0,0,0,-1--1--1,,1|(240,100)|
1,4,5,2,100,0,0,22,0,0,0,-1--1--1,,1|(140,100)|
11,5,48,190,100,6,8,34,3,0,0,1,0,0,0
10,6,growth,190,119,20,11,40,3,0,0,-1,0,0,0
1,7,8,1,100,0,0,22,0,0,0,-1--1--1,,1|(360,100)|
11,8,48,400,100,6,8,34,3,0,0,1,0,0,0
10,9,"harvest, net",400,119,20,11,40,3,0,0,-1,0,0,0
10,10,Rain,100,200,20,11,8,3,0,0,0,0,0,0
1,11,10,5,0,0,83,0,0,64,0,-1--1--1,,1|(150,150)|
12,12,0,300,20,37,9,8,7,0,0,-1,0,0,0
10,000 hectares
\\\---/// Sketch information
V300
*Market
10,1,Crops,50,50,40,20,8,2,0,3,-1,0,0,0
10,2,Price,250,50,40,20,8,3,0,0,0,0,0,0
1,3,1,2,0,0,79,0,0,64,0,-1--1--1,,1|(150,50)|
1,4,2,1,0,0,0,0,0,64,0,-1--1--1,,1|(150,90)|
///---\\\
"""
XMILE = """<xmile xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"><model><variables>
<stock name="Crop\\nyield"><doc>In the field</doc><outflow>harvest</outflow></stock>
<flow name="harvest"/><aux name="Price"/><group name="Market"><entity name="price"/></group>
</variables><views><view><aux name="Price" x="10" y="20"/><text_box x="5" y="5">Draft</text_box>
<alias uid="7" x="1" y="1"><of>Crop_yield</of></alias>
<connector polarity="-"><from><alias uid="7"/></from><to>Price</to></connector>
<connector polarity="+"><from>price</from><to>harvest</to></connector>
</view></views></model></xmile>"""
LOOPY = (
    '[[[1,10,20,0.5,"Crop%2520yield",0],[2,90,20,1,"Price",4]],[[1,2,9,-1,0]],[[5,5,"Draft"]],2%5D'
)
PRSM = json.dumps(
    {
        "styles": {
            "nodes": {"group1": {"groupLabel": "Market"}},
            "edges": {"edge2": {"groupLabel": "Negative\ninfluence"}},
        },
        "nodes": [
            {"id": "a", "label": "Crop\nyield", "note": {"ops": [{"insert": "Why\n"}]}},
            {"id": "b", "label": "Price", "grp": "group1", "x": 10, "y": 20},
        ],
        "edges": [
            {"from": "a", "to": "b", "grp": "edge2"},
            {"from": "b", "to": "a", "label": "+ve"},
        ],
    }
)
#: A link from Ω to B labelled "-", as lz-string compresses it.
COMPRESSED = bytes.fromhex(
    "1be10833420c10d6104e013801c100960824607301bd70565421163b66640056012c013930de08a22ba0202b7278"
    "699002812d7d0690202104f803085180602e35e02a200cf216420a20172878dd158b6a5005c70d8400200020"
).decode("utf_16_be")
JFCM = """<j:maps xmlns:j="urn:jfcm"><map name="Valley"><concepts>
<concept name="Rain" output="0.5" fixed="true"/><concept name="Crops"/></concepts><connections>
<connection from="Rain" to="Crops"><description>Why</description><params>
<param name="weight" value="-0.5"/><param name="delay" value="2"/></params></connection>
</connections></map></j:maps>"""
SAMPLES = {
    "m.json": KUMU,
    "m.mdl": VENSIM,
    "m.stmx": XMILE,
    "m.loopy": LOOPY,
    "m.prsm": PRSM,
    "z.prsm": COMPRESSED,
    "m.xml": JFCM,
}


def read(folder, name):
    return fs.read_map(saved(folder, SAMPLES[name], name))


def test_a_kumu_project_gives_what_its_map_shows(tmp_path):
    found = read(tmp_path, "m.json")
    assert (found.name, links_of(found)) == (
        "Valley",
        {("Rain", "Crops"): 1, ("Crops", "Price"): -1},
    )
    assert found.concepts[0] == fs.Concept(0, "Rain", group="Farm", notes="Why", x=10, y=97)
    assert len(found.concepts) == 3


def test_a_connection_that_kumu_flags_as_reversed_runs_as_listed(tmp_path):
    path = saved(tmp_path, KUMU.replace('"_id": "2",', '"_id": "2", "reversed": true,'), "m.json")
    assert fs.read_map(path).weight("Crops", "Price") == -1


def test_a_kumu_blueprint_names_its_elements_by_label(tmp_path):
    text = '{"elements": [{"label": "A"}], "connections": ['
    text += '{"from": "a", "to": "B", "type": "o", "direction": "mutual"}, '
    text += '{"from": "B", "to": "C", "type": "s"}]}'
    assert links_of(fs.read_map(saved(tmp_path, text, "m.json"))) == {
        ("A", "B"): -1,
        ("B", "A"): -1,
        ("B", "C"): 1,
    }


def test_vensim_flows_shadows_and_views(tmp_path):
    found = read(tmp_path, "m.mdl")
    assert links_of(found) == {
        ("growth", "Crops"): 1,
        ("harvest, net", "Crops"): -1,
        ("Rain", "growth"): 1,
        ("Crops", "Price"): -1,
        ("Price", "Crops"): 0,
    }
    assert all(link.unsized for link in found.links)
    assert found.concepts[0] == fs.Concept(
        0, "Crops", group="Farm", units="tonnes", notes="In the field", x=300, y=100
    )
    assert found.concepts[-1].y > found.concepts[-2].y
    assert [note.text for note in found.text_notes] == ["10,000 hectares"]


def test_xmile_flows_aliases_and_groups(tmp_path):
    found = read(tmp_path, "m.stmx")
    assert links_of(found) == {
        ("harvest", "Crop yield"): -1,
        ("Crop yield", "Price"): -1,
        ("Price", "harvest"): 1,
    }
    assert found.concepts[2] == fs.Concept(2, "Price", group="Market", x=10, y=20)
    assert (found.concepts[0].notes, found.text_notes[0].text) == ("In the field", "Draft")


def test_loopy_from_a_file_or_its_address(tmp_path):
    address = "https://example.org/loopy/v1.1/?data=" + LOOPY.replace('"', "%22")
    for found in (read(tmp_path, "m.loopy"), *fs.maps_from_text(address)):
        assert links_of(found) == {("Crop yield", "Price"): -1}
        assert (found.concepts[0].x, found.concepts[0].initial, found.text_notes[0].text) == (
            10,
            0.5,
            "Draft",
        )
        assert len(found.group_colours) == 2


def test_prsm_plain_or_compressed(tmp_path):
    found = read(tmp_path, "m.prsm")
    assert links_of(found) == {("Crop yield", "Price"): -1, ("Price", "Crop yield"): 1}
    assert (found.concepts[0].notes, found.concepts[1].group, found.concepts[1].x) == (
        "Why",
        "Market",
        10,
    )
    assert links_of(read(tmp_path, "z.prsm")) == {("Ω", "B"): -1}


def test_jfcm_with_delays_and_fixed_concepts(tmp_path):
    found = read(tmp_path, "m.xml")
    assert found.links == (fs.Link(0, 1, -0.5, notes="Why", delays=(0, 0, -0.5)),)
    assert found.concepts[0] == fs.Concept(0, "Rain", 0.5, True)


def test_colours_that_may_be_signs_are_asked_about(tmp_path):
    edges = "".join(
        f'<edge source="{a}" target="{b}"><data key="d">'
        f'<y:Edge><y:LineStyle color="{colour}"/></y:Edge></data></edge>'
        for a, b, colour in [("A", "B", "#FF0000"), ("B", "A", "#000000")]
    )
    text = f'<graphml xmlns:y="urn:y"><graph><node id="A"/><node id="B"/>{edges}</graph></graphml>'
    path = saved(tmp_path, text, "m.graphml")
    with pytest.raises(fs.FCMError, match=r"row 2 of its links.*“#FF0000”"):
        fs.read_map(path)
    found = fs.read_map(path, words={"#FF0000": -1, "#000000": 1})
    assert links_of(found) == {("A", "B"): -1, ("B", "A"): 1}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.gexf", "<gexf/>", "GEXF files.*export GraphML"),
        ("m.xml", "<mxfile/>", "draw.io"),
        ("m.txt", "digraph G {\nA -> B [color=red]\n}", "Graphviz"),
        ("m.mat", "x", "MATLAB.*writematrix"),
        ("m.mdl", "x = 1 ~~|", "no Vensim sketch"),
        ("m.json", "[[0, 1], [1, 0]]", "Save"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, name, text, message):
    with pytest.raises(fs.FCMError, match=message):
        fs.read_map(saved(tmp_path, text, name))


def test_other_json_in_a_folder_is_passed_over(tmp_path):
    saved(tmp_path, MATRIX)
    saved(tmp_path, '{"seed": 1}', "settings.json")
    assert [bool(each.entries or each.problems) for each in examine_maps(tmp_path)] == [True, False]


def test_xmile_that_does_not_declare_stellas_prefix(tmp_path):
    text = XMILE.replace("<model>", "<isee:prefs/><model>")
    assert fs.read_map(saved(tmp_path, text, "m.xmile")) == read(tmp_path, "m.stmx")


def test_a_draft_of_xmile_is_refused_with_a_way_out(tmp_path):
    text = XMILE.replace("<variables>", "").replace("</variables>", "")
    with pytest.raises(fs.FCMError, match="newer Stella"):
        fs.read_map(saved(tmp_path, text, "m.stmx"))
