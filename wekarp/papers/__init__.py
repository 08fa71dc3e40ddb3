"""Two papers' protocols, published figures and data sets, for `wekarp reproduce` and `fetch`."""
