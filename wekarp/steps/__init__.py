"""What a member draws or learns before its base: encodings, projections, oracles and rankings."""
