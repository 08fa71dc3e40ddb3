__version__ = "0.2.0"

# The last release that changed a correct answer's bits or mended a built-in scheme's wrong one.
# Stored folds are filed under it, so that other upgrades keep them.
ANSWERS = "0.1.0"
# The same for data whose squares overflow or underflow, which 0.1.0 scaled and ranked wrongly.
EXTREME_ANSWERS = "0.2.0"
