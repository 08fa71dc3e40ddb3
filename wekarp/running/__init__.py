"""Running folds: one at a time, or by a schedule on workers or Dask and into the store."""
