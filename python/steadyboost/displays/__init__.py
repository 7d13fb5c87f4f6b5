"""The tables and charts of a model review, in the manner of scikit-learn's displays.

Each diagnostic has a module, with a function that computes its table and a class that draws it.
"""

from .calibration import CalibrationDisplay
from .double_lift import DoubleLiftDisplay
from .lift import LiftDisplay
from .lorenz import LorenzDisplay
from .observed_predicted import ObservedPredictedDisplay

__all__ = [
    "CalibrationDisplay",
    "DoubleLiftDisplay",
    "LiftDisplay",
    "LorenzDisplay",
    "ObservedPredictedDisplay",
]
