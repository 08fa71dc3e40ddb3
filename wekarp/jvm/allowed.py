"""The Java classes that a stored model may hold."""

# WEKA's learners and data, and the plain values that they use.
_ALLOWED = {
    "weka": """attributeSelection.** classifiers.** clusterers.** core.** estimators.** filters.**
        experiment.Stats""",
    "no.uib.cipr.matrix": "**",
    # The trained model of the package LibSVM, which is arrays of numbers.
    "libsvm": "svm_model svm_node svm_parameter",
    "java.lang": """Boolean Byte Character Double Enum Float Integer Long Number Object Short String
        StringBuffer StringBuilder""",
    "java.util": """ArrayList Arrays$ArrayList BitSet Calendar Date GregorianCalendar HashMap
        HashSet Hashtable LinkedHashMap LinkedHashSet LinkedList Locale Map$Entry Properties Random
        SimpleTimeZone Stack TimeZone TreeMap TreeSet Vector concurrent.atomic.AtomicInteger
        regex.Pattern""",
    "java": "io.File math.* text.*",
    "sun.util.calendar": "ZoneInfo",
}
ALLOWED_CLASSES = ";".join(
    [
        "maxdepth=5000",
        # These use files, call methods by name, or deserialise more of their own accord.
        "!weka.classifiers.misc.SerializedClassifier",
        "!weka.core.SerializedObject",
        "!weka.core.Debug*",
        "!weka.core.expressionlanguage.common.JavaMacro*",
        "!weka.core.converters.**",
        "!weka.core.scripting.**",
        "!weka.core.packageManagement.**",
        *(f"{package}.{name}" for package, names in _ALLOWED.items() for name in names.split()),
        "!*",
    ]
)
