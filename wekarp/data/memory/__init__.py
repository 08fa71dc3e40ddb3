"""Tables that are in Python already: DataFrames, arrays and liac-arff's dicts."""
