"""Arrays to WEKA's Instances and back, in bulk."""

from functools import cache
from typing import Any, NewType

import jpype
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.header import Attribute, Header
from wekarp.jvm.start import start

Floats = NDArray[np.float64]
Matrix = Floats | csr_array
# WEKA's Instances. The type has no methods, so mypy refuses a call on one outside this package.
Instances = NewType("Instances", object)

# In the order of the type constants of WEKA's Attribute.
_KINDS = ("numeric", "nominal", "string", "date", "relational")
_PRIMITIVES = {
    "f": (jpype.JDouble, np.float64),
    "i": (jpype.JInt, np.int32),
    "u": (jpype.JInt, np.int32),
    "b": (jpype.JBoolean, np.bool_),
}
# Values that cross at a time, so that a large table is never held twice.
_CHUNK = 2**20


@cache
def _array_of(primitive: Any) -> Any:
    return jpype.JArray(primitive)


def to_java(values: NDArray[Any]) -> Any:
    """Return a flat double[], int[] or boolean[] copy of an array."""
    start()
    primitive, dtype = _PRIMITIVES[values.dtype.kind]
    return _array_of(primitive)(np.ascontiguousarray(values, dtype=dtype).reshape(-1))


def from_java(values: Any, dtype: Any = np.float64) -> NDArray[Any]:
    """Return a copy of a primitive Java array."""
    return np.array(memoryview(values), dtype=dtype) if len(values) else np.empty(0, dtype)


def sparse_from_java(rows: Any, width: int) -> csr_array:
    starts, columns = from_java(rows.starts, np.int32), from_java(rows.columns, np.int32)
    return csr_array((from_java(rows.values), columns, starts), shape=(len(starts) - 1, width))


def with_column(values: Matrix, at: int, column: Floats) -> Matrix:
    if not isinstance(values, csr_array):
        return np.insert(values, at, column, axis=1)
    joined = csr_array(hstack([values[:, :at], csr_array(column[:, None]), values[:, at:]]))
    joined.sort_indices()
    return joined


@java_errors()
def empty_instances(header: Header) -> Any:
    """Return Instances with this header and no rows."""
    attributes = header.attributes
    strings = jpype.JArray(jpype.JString)
    no_labels = strings(0)
    return java("weka.core.BulkRows").header(
        header.relation,
        strings([a.name for a in attributes]),
        to_java(np.array([_KINDS.index(a.kind) for a in attributes])),
        jpype.JArray(strings)([strings(a.labels) if a.labels else no_labels for a in attributes]),
        to_java(np.array([a.weight for a in attributes], dtype=float)),
        strings([a.date_format for a in attributes]),
        header.class_index,
    )


@java_errors()
def to_instances(
    header: Header, features: Matrix, target: Floats, weights: Floats, sparse: NDArray[np.bool_]
) -> Instances:
    """Return the rows as Instances; those flagged `sparse` are stored sparsely."""
    data = empty_instances(header)
    if isinstance(features, csr_array):
        whole = with_column(features, header.class_index, target)
        assert isinstance(whole, csr_array)
        stored = whole.indptr, whole.indices, whole.data, weights, sparse
        java("weka.core.SparseRows").append(data, *map(to_java, stored))
        return Instances(data)
    step = max(1, _CHUNK // len(header.attributes))
    for first in range(0, len(target), step):
        parts = (part[first : first + step] for part in (features, target, weights, sparse))
        java("weka.core.BulkRows").append(data, *map(to_java, parts))
    return Instances(data)


@java_errors()
def header_of(data: Any) -> Header:
    """Return the header of Instances. With no class set, the class is the last attribute."""
    attributes = tuple(_attribute(data.attribute(a)) for a in range(data.numAttributes()))
    class_index = int(data.classIndex()) % len(attributes)
    return Header(str(data.relationName()), attributes, class_index)


def _attribute(attribute: Any) -> Attribute:
    kind = _KINDS[attribute.type()]
    has_labels = kind in ("nominal", "string")
    return Attribute(
        str(attribute.name()),
        kind,
        tuple(map(str, java("weka.core.BulkRows").labels(attribute))) if has_labels else (),
        float(attribute.weight()),
        str(attribute.getDateFormat()) if kind == "date" else "",
    )


@java_errors()
def arrays_of(data: Any) -> tuple[Matrix, Floats, Floats, NDArray[np.bool_]]:
    """Return the features, class, weights and sparse flags. The class is as `header_of` has it."""
    bulk = java("weka.core.BulkRows")
    if data.classIndex() < 0:
        data = java("weka.core.Instances")(data)
        data.setClassIndex(data.numAttributes() - 1)
    rows, width = int(data.numInstances()), int(data.numAttributes()) - 1
    if _starts_sparse(data):
        features: Matrix = sparse_from_java(java("weka.core.SparseRows").of(data), width)
    else:
        features = dense = np.empty((rows, width))
        step = max(1, _CHUNK // (width + 1))
        for first in range(0, rows, step):
            part = dense[first : first + step]
            part[:] = from_java(bulk.features(data, first, first + len(part))).reshape(part.shape)
    return (
        features,
        from_java(data.attributeToDoubleArray(data.classIndex())),
        from_java(bulk.weights(data)),
        from_java(bulk.sparseFlags(data), np.bool_),
    )


@java_errors()
def take_rows(data: Instances, rows: NDArray[np.intp]) -> Instances:
    """Return Instances of the chosen rows, sharing their values with `data`."""
    return Instances(java("weka.core.BulkRows").take(data, to_java(rows)))


def instances_in(data: Any) -> tuple[Instances, int, int] | None:
    """Return the Instances that `data` is or wraps, their dense rows and columns; or None."""
    inner = getattr(data, "jobject", data)
    if not (hasattr(inner, "numInstances") and hasattr(inner, "relationName")):
        return None
    return inner, 0 if _starts_sparse(inner) else inner.numInstances(), inner.numAttributes()


def _starts_sparse(data: Any) -> bool:
    return not data.isEmpty() and isinstance(data.firstInstance(), java("weka.core.SparseInstance"))
