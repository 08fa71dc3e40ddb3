"""The one door to the JVM: no other package imports jpype or weka."""

from wekarp.jvm.calls import interruptible, java, java_errors, versions
from wekarp.jvm.header import Attribute, Header
from wekarp.jvm.instances import arrays_of, header_of, to_instances, to_java
from wekarp.jvm.locate import JAR, class_path, java_executable
from wekarp.jvm.settings import configure_jvm, jvm_settings

__all__ = [
    "JAR",
    "Attribute",
    "Header",
    "arrays_of",
    "class_path",
    "configure_jvm",
    "header_of",
    "interruptible",
    "java",
    "java_errors",
    "java_executable",
    "jvm_settings",
    "to_instances",
    "to_java",
    "versions",
]
