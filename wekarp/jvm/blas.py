"""Lending numpy's BLAS to the search for neighbours, which screens faster with it than Java can."""

from typing import Any

import jpype
import numpy as np

_PRODUCTS = "weka.classifiers.lazy.IB1Products"


def lend_blas() -> None:
    multiplier = jpype.JProxy(f"{_PRODUCTS}$Multiplier", dict={"multiply": multiply})
    jpype.JClass(_PRODUCTS).lend(multiplier)


def multiply(memory: Any, m: int, k: int, n: int) -> None:
    floats = np.frombuffer(memory, np.float32, m * k + k * n + m * n)
    left, right, product = np.split(floats, [m * k, m * k + k * n])
    with np.errstate(all="ignore"):
        np.matmul(left.reshape(m, k), right.reshape(k, n), out=product.reshape(m, n))
