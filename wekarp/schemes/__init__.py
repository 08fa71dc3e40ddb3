"""Configuration strings as trees, and the names of wekarp's own estimators."""
