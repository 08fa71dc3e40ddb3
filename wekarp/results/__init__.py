"""The table of an experiment: read, merged, tested and laid out as text. It needs no JVM."""

from wekarp.results._keys import Failure, SchemeKey
from wekarp.results._merge import load_results
from wekarp.results._results import Results
from wekarp.results._store import FORMAT_VERSION, write_results

__all__ = ["FORMAT_VERSION", "Failure", "Results", "SchemeKey", "load_results", "write_results"]
