"""The usual names of columns and attributes, by what they hold."""

import re

from ..names import bare_key, by_word

#: What a column of a list of links may hold, with the words shown for it.
LINK_ROLES = {
    "cause": "Cause",
    "effect": "Effect",
    "weight": "Weight",
    "sign": "Sign",
    "participant": "Participant",
    "notes": "Notes",
    "confidence": "Confidence",
    "direction": "One way or mutual",
    "low": "Lowest weight",
    "mode": "Likeliest weight",
    "high": "Highest weight",
    "delay": "Delay in steps",
    "unsized": "Size not given",
    "ignore": "Left out",
}

_NOTES = "notes note comment comments remark remarks description"
_LINK_ROLES = by_word(
    {
        "cause": "source from cause causes origin src tail sender driver antecedent "
        "transmitter influencer influencing affecting independent predictor parent start "
        "node1 concept1 variable1 factor1 von quelle ursache origen fuente causa causedby "
        "influencedby affectedby drivenby dependson",
        "effect": "target targets to effect effects destination dest dst tgt head "
        "receiver consequent consequence influenced affected impacted dependent outcome child end "
        "node2 concept2 variable2 factor2 nach ziel wirkung destino cible efecto effet "
        "affects influences leadsto",
        "weight": "weight weights value strength influence w score impact magnitude intensity "
        "howstrong effectsize coefficient mean average gewicht peso poids",
        "sign": "sign polarity valence",
        "participant": "participant expert respondent stakeholder interviewee interview informant "
        "person user student map model diagram",
        "confidence": "confidence",
        "notes": f"{_NOTES} quote quotes quotation evidence why reason reasoning rationale "
        "justification explanation excerpt",
        "low": "low lower lowerbound min minimum",
        "mode": "mode likeliest mostlikely",
        "high": "high upper upperbound max maximum",
        "delay": "delayinsteps",
        "unsized": "unsized",
        "direction": "mutual bidirectional twoway",
    }
)
_CONCEPT_ROLES = by_word(
    {
        "external": "external isexternal",
        "initial": "initial start initialvalue initialvalues startvalue startvalues initialstate",
        "group": "group category",
        "units": "units unit",
        "notes": _NOTES,
        "preferred": "preferred preferredstate",
    }
)
_DECORATION = re.compile(
    r"^(edge|link|causal|connection|mean|average|avg|median)"
    r"|(concept|node|variable|var|factor|component|element)?(name|id|label|code|no|number)?$"
)
_MAY_HOLD_SIGNS = re.compile(
    r"(type|kind|label|style|line|colou?r|direction|effect|rel|relation(ship)?|interaction"
    r"|influence|impact|sign|polarity|causality|connection|link|edge|arrow|of|causal)+"
    r"|.*(positiv|negativ|posneg|inver|inhibit|polari|richtung|zeichen|wirkung).*|sign[eo]|typ|tipo|sens|sentido"
)
_SUMMARY = re.compile(
    r"(row|column|col|grand)?(totals?|sums?|mean|average)|(in|out)?degree|centrality"
)
_COLUMNS_ACT = re.compile(
    r"\bcolumns? (\w+ )?(on|affects?|influences?|causes?) (the )?rows?\b"
    r"|\brows? (\w+ ){1,2}by (the )?columns?\b",
    re.IGNORECASE,
)
_ROWS_FIRST = re.compile(r"(↓|\brows?\b).*(→|\bcol(umn)?s?\b)", re.IGNORECASE | re.DOTALL)
_COLUMNS_FIRST = re.compile(r"(→|\bcol(umn)?s?\b).*(↓|\brows?\b)", re.IGNORECASE | re.DOTALL)


def link_role(heading: str) -> str:
    """ "cause" for "From", "Source node" and so on; empty for a heading that we do not know."""
    key = bare_key(heading[:100].partition("(")[0])
    return _LINK_ROLES.get(key) or _LINK_ROLES.get(_DECORATION.sub("", key), "")


def is_end(heading: str) -> bool:
    return link_role(heading) in ("cause", "effect")


def may_hold_signs(heading: str) -> bool:
    return bool(_MAY_HOLD_SIGNS.fullmatch(bare_key(heading[:40])))


def corner_roles(corner: str) -> list[str]:
    """What a matrix's corner says that its rows and its columns are: "cause" or "effect"."""
    if _COLUMNS_ACT.search(corner[:200]):
        return ["effect", "cause"]
    words = re.findall(r"[^\W_]+", corner[:200])
    roles = list(dict.fromkeys(map(link_role, filter(is_end, words))))
    said = _ROWS_FIRST.search(corner[:200]) or not _COLUMNS_FIRST.search(corner[:200])
    return roles if said else roles[::-1]


def concept_role(heading: str) -> str:
    """The field of a concept that a heading names, if any."""
    return _CONCEPT_ROLES.get(bare_key(heading), "")


def is_summary(heading: str) -> bool:
    return bool(_SUMMARY.fullmatch(bare_key(heading)))
