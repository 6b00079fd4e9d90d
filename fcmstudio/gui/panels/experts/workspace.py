"""The panes of the Experts workspace."""

from ...pane import CANVAS, INSPECTOR, Place, when_shown
from .combination import CombinationPane
from .link import LinkPane
from .roster import RosterPane

PLACES = (
    CANVAS,
    Place("opinions", "Opinions", when_shown(f"{__package__}.opinions:OpinionsPane"), canvas=True),
    Place("scale", "Scale", when_shown(f"{__package__}.scale:ScalePane")),
    Place("agreement", "Agreement", when_shown(f"{__package__}.agreement:AgreementPane")),
    Place(
        "expert_weights", "Weights", when_shown(f"{__package__}.changes:ChangesPane"), canvas=True
    ),
    Place("experts", "Experts", RosterPane, "left", size=262, share=4),
    Place("combination", "Combination", CombinationPane, "left", size=262, share=5),
    Place("link_votes", "Votes", LinkPane, "right", size=280),
    INSPECTOR._replace(area="right", size=280, tabbed=True),
)
