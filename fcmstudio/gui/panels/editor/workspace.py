"""The panes of the Map workspace."""

from ...pane import CANVAS, INSPECTOR, PROJECT, Place
from .behaviour_page import BehaviourPage
from .explain import ExplainPane
from .inspector import Inspector
from .matrix_page import MatrixPage
from .project_tree import ProjectTree
from .simulation import SimulationDock
from .table_pages import ConceptsPage, LinksPage

PLACES = (
    CANVAS,
    Place("matrix_page", "Matrix", MatrixPage),
    Place("concepts_page", "Concepts", ConceptsPage),
    Place("links_page", "Links", LinksPage),
    Place("behaviour_page", "Behaviour", BehaviourPage),
    PROJECT._replace(build=ProjectTree),
    INSPECTOR._replace(build=Inspector),
    Place("simulation", "Simulation", SimulationDock, "right", size=340),
    Place("explain", "Explain this step", ExplainPane, "bottom", size=230, closed=True),
)
