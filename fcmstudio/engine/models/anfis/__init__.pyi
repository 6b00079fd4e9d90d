from .bells import Bells as Bells
from .cost import ANFISCost as ANFISCost
from .estimator import ANFISClassifier as ANFISClassifier
from .estimator import ANFISRegressor as ANFISRegressor
from .predictor import ANFISPredictor as ANFISPredictor
from .rules import RuleBook as RuleBook
from .settings import ANFISSettings as ANFISSettings
