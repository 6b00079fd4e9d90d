"""The panes of the Experts workspace."""

from ...pane import CANVAS, INSPECTOR, Place
from .agreement import AgreementPane
from .changes import ChangesPane
from .combination import CombinationPane
from .link import LinkPane
from .opinions import OpinionsPane
from .roster import RosterPane
from .scale import ScalePane

PLACES = (
    CANVAS,
    Place("opinions", "Opinions", OpinionsPane, canvas=True),
    Place("scale", "Scale", ScalePane),
    Place("agreement", "Agreement", AgreementPane),
    Place("expert_weights", "Weights", ChangesPane, canvas=True),
    Place("experts", "Experts", RosterPane, "left", size=262, share=4),
    Place("combination", "Combination", CombinationPane, "left", size=262, share=5),
    Place("link_votes", "Votes", LinkPane, "right", size=280),
    INSPECTOR._replace(area="right", size=280, tabbed=True),
)
