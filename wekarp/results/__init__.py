"""The table of an experiment: read, merged, tested and laid out as text. It needs no JVM."""

from wekarp.results.folder import FORMAT_VERSION, save_results, write_results
from wekarp.results.gate import check
from wekarp.results.keys import Failure, SchemeKey
from wekarp.results.merge import load_results
from wekarp.results.table import Results
