"""WEKA's GUI: its saved output, read and checked, and the package that adds our classifiers."""
