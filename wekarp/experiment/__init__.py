"""WEKA's Explorer (`evaluate`) and Experimenter (`compare`), and their folds."""

from wekarp.experiment.evaluation import Evaluation
from wekarp.experiment.experimenter import compare
from wekarp.experiment.explorer import evaluate
from wekarp.experiment.splitter import WekaKFold
from wekarp.experiment.sweeps import sweep
