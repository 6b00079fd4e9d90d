from .estimator import ChoquetRegressor as ChoquetRegressor
from .measures import FuzzyMeasure as FuzzyMeasure
from .measures import IntegralTerm as IntegralTerm
from .measures import Measure as Measure
from .measures import TwoAdditiveMeasure as TwoAdditiveMeasure
from .model import ChoquetModel as ChoquetModel
from .model import Explanation as Explanation
from .settings import ChoquetSettings as ChoquetSettings
