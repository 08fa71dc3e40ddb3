"""Tables that declare no types: CSV, TSV and xlsx."""
