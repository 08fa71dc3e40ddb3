"""Looking at data and at fitted models."""
