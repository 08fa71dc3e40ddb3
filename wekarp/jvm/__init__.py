"""Every call into Java. Other parts call the functions here, and only pass Java's objects on."""

from wekarp.jvm.calls import (
    OUT_OF_MEMORY,
    heap_megabytes,
    installed_packages,
    physical_memory,
    versions,
)
from wekarp.jvm.header import Attribute, Header
from wekarp.jvm.settings import configure_jvm, jvm_settings
from wekarp.jvm.threads import in_threads, interruptible
