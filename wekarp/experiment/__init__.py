"""WEKA's Explorer (`evaluate`) and Experimenter (`compare`), and their folds."""
