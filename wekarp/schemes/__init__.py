"""Configuration strings to estimators and back."""

from wekarp.schemes.strings import from_scheme, to_scheme
