"""Closed forms and proofs, written out as a textbook would and certified by a small kernel.

>>> import gnomon
>>> gnomon.derive("sum(i^2, i = 1..n)").result
'n(n + 1)(2n + 1)/6'
>>> gnomon.prove("2^n > n^2 for n >= 1").counterexample
{'n': 2}
"""

from . import _native
from ._marking import Key, Mark, Marked, mark
from ._native import Error
from ._numbers import bernoulli, power_sum
from ._results import Audit, Finding, Report, Verdict
from ._statements import check, compute, derive, prove, run
from ._values import Expression

__version__ = _native.VERSION
__all__ = [
    "Audit",
    "Error",
    "Expression",
    "Finding",
    "Key",
    "Mark",
    "Marked",
    "Report",
    "Verdict",
    "bernoulli",
    "check",
    "compute",
    "derive",
    "mark",
    "power_sum",
    "prove",
    "run",
]
