"""The usual names of columns and attributes, by what they hold."""

import re

from ..names import bare_key


def _by_name(**roles: str) -> dict[str, str]:
    return {name: role for role, names in roles.items() for name in names.split()}


_LINK_ROLES = _by_name(
    source="source from cause causes origin src tail sender driver antecedent transmitter "
    "influencer start node1 concept1 variable1 v1 von quelle ursache origen fuente",
    target="target to effect effects destination dest dst tgt head receiver consequent "
    "influenced end node2 concept2 variable2 v2 nach ziel wirkung destino cible",
    weight="weight weights value strength influence w score impact gewicht peso poids",
    sign="sign polarity",
    participant="participant expert respondent stakeholder interviewee person map model",
    confidence="confidence",
    notes="notes note comment comments remarks description",
)
_CONCEPT_ROLES = _by_name(
    external="external isexternal",
    initial="initial start initialvalue initialvalues startvalue startvalues initialstate",
    group="group category",
    units="units unit",
    notes="notes note comment comments remarks description",
    preferred="preferred preferredstate",
)
_DECORATION = re.compile(
    r"^(edge|link|causal)|(concept|node|variable|factor|component)?(name|id)?$"
)
_SUMMARY = re.compile(
    r"(row|column|col|grand)?(totals?|sums?|mean|average)|(in|out)?degree|centrality"
)


def link_role(heading: str) -> str:
    """ "source" for "From", "Source node" and so on; empty for a heading that we do not know."""
    key = bare_key(heading[:100].partition("(")[0])
    return _LINK_ROLES.get(key) or _LINK_ROLES.get(_DECORATION.sub("", key), "")


def concept_role(heading: str) -> str:
    """The field of a concept that a heading names, if any."""
    return _CONCEPT_ROLES.get(bare_key(heading), "")


def is_summary(heading: str) -> bool:
    return bool(_SUMMARY.fullmatch(bare_key(heading)))
