from .estimator import MPFCM as MPFCM
from .inner import match_inner_weights as match_inner_weights
from .network import Network as Network
from .settings import MPFCMSettings as MPFCMSettings
