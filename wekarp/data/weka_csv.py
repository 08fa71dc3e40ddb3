"""Moved to `weka_formats`."""

from wekarp.data.weka_formats import as_weka_reads  # noqa: F401
