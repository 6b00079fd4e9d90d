import pytest

import fcmstudio as fs
from fcmstudio.engine.maps import WeightRange
from fcmstudio.formats.maps import examine_maps

from ..samples import EDGES, LINKS, links_of, open_document, saved, workbook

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
    ],
)
def test_what_cannot_be_trusted_is_refused(tmp_path, text, message):
    with pytest.raises(fs.FCMError, match=message):
        fs.read_maps(saved(tmp_path, text))


def read(folder, text, **options):
    return fs.read_map(saved(folder, text), **options)


@pytest.mark.parametrize(
    ("more", "less"),
    [
        ("+", "−"),
        ("p", "N"),
        ("S", "O"),
        ("(+)", "(-)"),
        ("+ve", "-ve"),
        ("1", "-1"),
        ("Same direction", "Opposite direction"),
        ("Adds to / same direction", "Subtracts from / opposite direction"),
        ("increases", "reduces"),
        ("--", "+-"),
    ],
)
@pytest.mark.parametrize("heading", ["Polarity", "Type", "Whatever"])
def test_signs_in_any_usual_form(tmp_path, heading, more, less):
    alone = read(tmp_path, f"From,To,{heading}\nRain,Crops,{more}\nCrops,Price,{less}\n")
    assert [(link.weight, link.unsized) for link in alone.links] == [(1, True), (-1, True)]
    sized = read(
        tmp_path, f"From,To,{heading},Weight\nRain,Crops,{more},.5\nCrops,Price,{less},.2\n"
    )
    assert [(link.weight, link.unsized) for link in sized.links] == [(0.5, False), (-0.2, False)]


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("Strength\nA,B,Very strong positive\nB,C,weakly negative", [1, -0.25]),
        ("Sign,Strength\nA,B,-,High\nB,C,+,low", [-0.75, 0.25]),
        ("Influence\nA,B,+++\nB,C,--\nC,A,+", [1, -0.62, 0.25]),
        ("Strength\nA,B,S\nB,C,-VW", [0.75, -0.1]),
        ("Cause change,Effect change\nA,B,decrease,decrease\nB,C,decrease,increase", [1, -1]),
        ("Weight,Mutual\nA,B,0.5,yes\nB,C,-1,no", [0.5, 0.5, -1]),
        ("Weight\nA,B,0.5\nB,C,-\nC,A,+", [0.5, -1, 1]),
        ("Term\nA,B,+VH\nB,C,-M", [1, -0.5]),
        ("Weight,Delayed\nA,B,0.5,N\nB,C,0.5,N\nC,A,0.5,Y", [0.5, 0.5, 0.5]),
        ("Sign,Year\nA,B,+,2020\nB,C,-,2021", [1, -1]),
        ("Sign\nA,B,+\nB,C,-\nC,A,\nC,B,?", [1, -1, 0, 0]),
    ],
)
def test_strengths_in_words(tmp_path, text, weights):
    assert [link.weight for link in read(tmp_path, "From,To," + text).links] == weights


@pytest.mark.parametrize(
    ("text", "message", "options", "weights"),
    [
        (
            "Type,Weight\nA,B,hemmt,1\nB,C,fördert,.5",
            "“hemmt”",
            {"words": {"Hemmt": -1, "fördert": 1}},
            [-1, 0.5],
        ),
        (
            "Type,Weight\nA,B,social,1\nB,C,legal,.5",
            "“social”",
            {"columns": {"Type": "ignore"}},
            [1, 0.5],
        ),
        (
            "Strength\nA,B,High\nB,C,Low",
            "has no sign",
            {"words": {"high": 0.9, "low": 0.2}},
            [0.9, 0.2],
        ),
        ("Weight,Sign\nA,B,1,0\nB,C,1,1", "“0”", {"words": {"0": -1, "1": 1}}, [-1, 1]),
        ("Type\nA,B,-\nB,C,", "No link is marked", {"words": {"": 1}}, [-1, 1]),
        ("Type\nA,B,++\nB,C,--", "“--”", {"words": {"--": 1}}, [1, 1]),
        (
            "Weight,r\nA,B,1,-0.3\nB,C,1,0.2",
            "may hold the signs",
            {"columns": {"D": "weight"}},
            [-0.3, 0.2],
        ),
        (
            "Weight,Change\nA,B,1,up\nB,C,1,down\nC,A,1,up",
            "may hold the signs",
            {"columns": {"Change": "sign"}, "words": {"up": 1, "down": -1}},
            [1, -1, 1],
        ),
        ("Weight\nA,B,1\nA,B,0.5", "two weights", {"repeated": "mean"}, [0.75]),
        ("Weight,Type\nA,B,1,Undirected", "Undirected", {"undirected": "both"}, [1, 1]),
        (
            "Count,Sign\nA,B,4,-1\nB,C,2,1",
            None,
            {"columns": {"Count": "weight"}, "scale": 4},
            [-1, 0.5],
        ),
    ],
)
def test_what_cannot_be_told_is_asked_and_can_be_answered(
    tmp_path, text, message, options, weights
):
    if message:
        with pytest.raises(fs.FCMError, match=message):
            read(tmp_path, "From,To," + text)
    assert [link.weight for link in read(tmp_path, "From,To," + text, **options).links] == weights


def test_bad_options_are_refused(tmp_path):
    with pytest.raises(fs.FCMError, match="Did you mean “weight”"):
        read(tmp_path, EDGES, columns={"C": "weights"})
    with pytest.raises(fs.FCMError, match="from -1 to 1"):
        read(tmp_path, EDGES, words={"high": 3})


def test_a_repeated_link_keeps_every_quote(tmp_path):
    (link,) = read(tmp_path, "From,To,Sign,Quote\nA,B,-,One\nA,B,-,Two\nA,B,-,One\n").links
    assert (link.weight, link.notes) == (-1, "One\n\nTwo")


@pytest.mark.parametrize(
    ("rows", "weight", "unsized"),
    [
        ("+,\nA,B,,", 1, True),
        ("+,\nA,B,+,\nA,B,+,\nA,B,-,", 0.5, True),
        ("+,\nA,B,+,0.2\nA,B,+,0.4", 0.3, False),
        ("+,0.4\nA,B,-,", 0, False),
    ],
)
def test_the_mean_of_repeats_invents_no_size(tmp_path, rows, weight, unsized):
    (link,) = read(tmp_path, "From,To,Sign,Weight\nA,B," + rows, repeated="mean").links
    assert (link.weight, link.unsized) == (pytest.approx(weight), unsized)


def test_short_names_in_another_case_stay_apart(tmp_path):
    found = read(tmp_path, "From,To,Weight\nCO,Sea level,1\nCo,SEA LEVEL,1\n")
    assert found.names == ("CO", "Sea level", "Co")


@pytest.mark.parametrize(
    ("owners", "sizes"),
    [
        (("P1", "P2", "", "P2"), {"P1": 1, "P2": 2, "No participant": 1}),
        (("P1", "", "P2", ""), {"P1": 2, "P2": 2}),
    ],
)
def test_rows_without_a_participant(tmp_path, owners, sizes):
    rows = "".join(f"{owner},A,B{at},1\n" for at, owner in enumerate(owners))
    found = fs.read_maps(saved(tmp_path, "Interview,From,To,Weight\n" + rows))
    assert {each.name: len(each.links) for each in found} == sizes


@pytest.mark.parametrize(
    ("text", "weight", "span"),
    [
        ('Weight\nA,B,"[0.2, 0.6]"', 0.4, (0.2, 0.6, False)),
        ("Weight\nA,B,-0.5 ± 0.25", -0.5, (-0.75, -0.25, False)),
        ('TFN\nA,B,"0.1, 0.2, 0.6"', 0.2, (0.1, 0.6, True)),
        ("Min,Most likely,Max,Sign\nA,B,0.1,0.2,0.6,-", -0.2, (-0.6, -0.1, True)),
        ("Weight,Lower,Upper\nA,B,0.3,0.2,0.6", 0.3, (0.2, 0.6, False)),
    ],
)
def test_ranges_and_triangles(tmp_path, text, weight, span):
    (link,) = read(tmp_path, "From,To," + text).links
    assert (link.weight, link.range) == (pytest.approx(weight), WeightRange(*span))


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (
            "Seals *-> Cod\n# a remark\nCod --> Catch  # another",
            {("Seals", "Cod"): 1, ("Cod", "Seals"): -1, ("Cod", "Catch"): 1},
        ),
        (
            "1. Well-being -->(+) Health\n2. Health -->(-) Cost, net",
            {("Well-being", "Health"): 1, ("Health", "Cost, net"): -1},
        ),
        (
            "Zone 1 → Zone 2: -0.5\nZone 2 -> Zone 3 (0.25)",
            {("Zone 1", "Zone 2"): -0.5, ("Zone 2", "Zone 3"): 0.25},
        ),
        ("A -* B", {("A", "B"): -1}),
        ("A -> B (0.6, -)\nB -> C: weak negative", {("A", "B"): -0.6, ("B", "C"): -0.25}),
        ("A -> B (s)\nB -> C (o)", {("A", "B"): 1, ("B", "C"): -1}),
        ("A -> +B\nB -> C [opposite]", {("A", "B"): 1, ("B", "C"): -1}),
        ("A -> B+\nB -> C-", {("A", "B"): 1, ("B", "C"): -1}),
        ("Salt -> Na+\nNa+ -* Crop (wheat)", {("Salt", "Na+"): 1, ("Na+", "Crop (wheat)"): -1}),
        ("From,Way,To,Weight\nA,->,B,-1\nB,<-,C,1", {("A", "B"): -1, ("C", "B"): 1}),
        ("Target gene,Regulator,Weight\nB,A,1\nC,B,-1", {("A", "B"): 1, ("B", "C"): -1}),
        ("A <- B: negative\nB increases C", {("B", "A"): -1, ("B", "C"): 1}),
        (
            "Rain,increases,Crops\nCrops,reduces,Price",
            {("Rain", "Crops"): 1, ("Crops", "Price"): -1},
        ),
        ("Concept,Caused by,Weight\nCrops,Rain,0.5", {("Rain", "Crops"): 0.5}),
        ("[('A', 'B', -0.5), ('B', 'C', 1)]", {("A", "B"): -0.5, ("B", "C"): 1}),
        (
            "Frost Blossom -0.5\nBlossom Apples 1",
            {("Frost", "Blossom"): -0.5, ("Blossom", "Apples"): 1},
        ),
        ("1 2 -0.5\n2 3 1\n3 1 1", {("1", "2"): -0.5, ("2", "3"): 1, ("3", "1"): 1}),
    ],
)
def test_links_written_as_lines(tmp_path, text, links):
    assert links_of(read(tmp_path, text)) == links


def test_a_sheet_of_concepts_gives_names_groups_and_notes(tmp_path):
    nodes = [
        ["Id", "Label", "Type", "Description"],
        [1, "Rain", "Weather", "mm"],
        [2, "Crops"],
        [3, "Hail"],
    ]
    found = fs.read_map(
        workbook(tmp_path, {"Edges": [["Source", "Target", "Weight"], [1, 2, 0.5]], "Nodes": nodes})
    )
    assert (found.names, links_of(found)) == (("Rain", "Crops", "Hail"), {("Rain", "Crops"): 0.5})
    assert (found.concepts[0].group, found.concepts[0].notes) == ("Weather", "mm")


def test_a_file_of_concepts_beside_a_file_of_links(tmp_path):
    links = saved(tmp_path, "Source,Target,Weight\nn1,n2,-0.5\n", "edges.csv")
    concepts = saved(tmp_path, "Id,Label\nn1,Rain\nn2,Dust\nn3,Wind\n", "nodes.csv")
    for paths in ([concepts, links], tmp_path):
        (found,) = fs.read_maps(paths)
        assert (found.names, found.weight("Rain", "Dust")) == (("Rain", "Dust", "Wind"), -0.5)


def test_a_merged_cause_serves_all_its_rows(tmp_path):
    rows = [["From", "To", "Weight"], ["", "Crops", 0.5], ["", "Dust", -1]]
    found = fs.read_map(workbook(tmp_path, {"Farm": rows}, merged={"A2:A3": "Rain"}))
    assert links_of(found) == {("Rain", "Crops"): 0.5, ("Rain", "Dust"): -1}


def test_a_second_list_beside_the_first_is_asked_about():
    text = "From,To,Weight,,From,To,Weight\nRain,Crops,0.5,,Hail,Crops,-1\n"
    with pytest.raises(fs.FCMError, match=r"E1.*second list"):
        fs.maps_from_text(text)
    (found,) = fs.maps_from_text(text, columns={"$E": "ignore"})
    assert links_of(found) == {("Rain", "Crops"): 0.5}


def test_a_first_link_is_no_header_if_its_unknown_word_recurs():
    text = "Hail,Glass,harms\nRain,Crops,+\nCrops,Soil,harms\nSoil,Crops,+\n"
    (found,) = fs.maps_from_text(text, words={"harms": -1})
    assert found.weight("Hail", "Glass") == -1


def test_signs_do_not_stand_in_for_a_missing_column_of_causes():
    with pytest.raises(fs.FCMError, match="No map"):
        fs.maps_from_text("To,Sign,Weight\nBlossom,N,0.8\nApples,P,0.6\n")


def test_padding_with_nul_makes_no_second_concept():
    (found,) = fs.maps_from_text("From,To,Weight\nRain,Crops\0,0.5\nCrops,Dust,-1\n")
    assert found.names == ("Rain", "Crops", "Dust")


@pytest.mark.parametrize("spelling", ["ANN", "Ann.", "Ａｎｎ"])
def test_spellings_of_a_name_are_one_participant_or_expert(tmp_path, spelling):
    rows = f"Ann,Rain,Crops,+H\n{spelling},Crops,Dust,-M\nBo,Rain,Dust,-L\n"
    path = saved(tmp_path, "Expert,Cause,Effect,Value\n" + rows, "answers.csv")
    assert [each.name for each in fs.read_maps(path)] == ["Ann", "Bo"]
    assert list(fs.read_survey(path).expert_names) == ["Ann", "Bo"]


def test_merged_cells_of_an_open_document(tmp_path):
    def cell(text, spans=""):
        return (
            f'<table:table-cell office:value-type="string" {spans}><text:p>{text}</text:p>'
            "</table:table-cell>"
        )

    rows = (
        cell("Rain", 'table:number-columns-spanned="1" table:number-rows-spanned="2"')
        + cell("Crops")
        + cell("0.8"),
        "<table:covered-table-cell/>" + cell("Dust") + cell("-0.5"),
    )
    gap = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    body = gap + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    path = open_document(tmp_path, [["Cause", "Effect", "Weight"]], body)
    assert links_of(fs.read_map(path)) == {("Rain", "Crops"): 0.8, ("Rain", "Dust"): -0.5}


def test_of_several_columns_that_could_be_the_signs_none_is_guessed(tmp_path):
    path = saved(tmp_path, "from,to,weight,own,of cause\nA,B,1,-1,1\nB,C,0.5,1,-1\n")
    with pytest.raises(fs.FCMError, match="“own” may hold the signs"):
        fs.read_map(path)
    assert fs.read_map(path, columns={"own": "sign"}).weight("A", "B") == -1
