"""The tables and charts of a model review, in the manner of scikit-learn's displays.

Each diagnostic has a module, with a function that computes its table and a class that draws it.
"""

from .double_lift import DoubleLiftDisplay
from .lift import LiftDisplay
from .lorenz import LorenzDisplay
from .observed_predicted import ObservedPredictedDisplay

__all__ = ["DoubleLiftDisplay", "LiftDisplay", "LorenzDisplay", "ObservedPredictedDisplay"]
