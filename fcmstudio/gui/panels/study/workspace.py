"""The panes of the Study workspace, in the order of the work."""

from ...pane import CANVAS, INSPECTOR, Place, when_shown
from .aggregate import AggregateDock
from .participants import Participants

PLACES = (
    Place("study_participants", "Participants", Participants),
    Place("study_names", "Names", when_shown(f"{__package__}.names:Names")),
    CANVAS,
    Place("study_links", "Links", when_shown(f"{__package__}.links:Links")),
    Place("study_overview", "Overview", when_shown(f"{__package__}.overview:Overview")),
    Place("study_compare", "Compare", when_shown(f"{__package__}.compare:Compare")),
    Place("study_similarity", "Similarity", when_shown(f"{__package__}.likeness:Likeness")),
    Place("study_scenario", "Scenario", when_shown(f"{__package__}.scenario:AcrossGroups")),
    Place("study_aggregate", "Aggregate", AggregateDock, "right", size=310),
    INSPECTOR._replace(area="right", tabbed=True),
)
