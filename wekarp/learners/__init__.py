"""WEKA's classifiers as scikit-learn estimators, and the contract that every estimator keeps."""
