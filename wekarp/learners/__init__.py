"""WEKA's classifiers as scikit-learn estimators, and the contract that every estimator keeps."""

from wekarp.learners.named import IB1, Bagging, NaiveBayes, RandomSubSpace
from wekarp.learners.weka_classifier import WekaClassifier
from wekarp.learners.weka_filter import WekaFilter

__all__ = ["IB1", "Bagging", "NaiveBayes", "RandomSubSpace", "WekaClassifier", "WekaFilter"]
