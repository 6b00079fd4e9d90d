"""The panes of the Study workspace, in the order of the work."""

from ...pane import CANVAS, INSPECTOR, Place
from .aggregate import AggregateDock
from .compare import Compare
from .likeness import Likeness
from .links import Links
from .names import Names
from .overview import Overview
from .participants import Participants
from .scenario import AcrossGroups

PLACES = (
    Place("study_participants", "Participants", Participants),
    Place("study_names", "Names", Names),
    CANVAS,
    Place("study_links", "Links", Links),
    Place("study_overview", "Overview", Overview),
    Place("study_compare", "Compare", Compare),
    Place("study_similarity", "Similarity", Likeness),
    Place("study_scenario", "Scenario", AcrossGroups),
    Place("study_aggregate", "Aggregate", AggregateDock, "right", size=310),
    INSPECTOR._replace(area="right", tabbed=True),
)
