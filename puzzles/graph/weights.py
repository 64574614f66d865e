"""Edge weights: which attribute holds them, and how they are stored."""

import math
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import Any

from statesearch import InputError
from statesearch.errors import unknown

_USUAL_NAMES = (
    "weight", "cost", "length", "distance", "travel_time", "time",
    "dist", "km", "miles", "duration", "minutes",
)  # fmt: skip


def weight_attribute(attributes: Iterable[Any], wanted: Any = None) -> Any:
    """The wanted attribute, in any case; or else the first with a usual name; or else None."""
    present = dict.fromkeys(attributes)
    if wanted is not None and wanted in present:
        return wanted
    by_lower_case = {str(name).lower(): name for name in present}
    if wanted is not None and str(wanted).lower() not in by_lower_case:
        raise unknown("edge attribute", wanted, present)
    names = _USUAL_NAMES if wanted is None else [str(wanted).lower()]
    return next(
        (name if name in present else by_lower_case[name] for name in names if name in by_lower_case), None
    )


def as_array(weights: Any) -> Any:
    """A new array: of machine numbers where those are exact, and of Python's own where they are not."""
    import numpy as np

    if isinstance(weights, np.ndarray) and weights.dtype in (np.int64, np.float64):
        return np.array(weights)
    if isinstance(weights, np.ndarray) and weights.dtype.kind in "biuf" and weights.itemsize < 8:
        return weights.astype(np.float64 if weights.dtype.kind == "f" else np.int64)
    values = [each.item() if isinstance(each, np.generic) else each for each in weights]
    kinds = set(map(type, values))
    for kind in kinds:
        if not issubclass(kind, Real | Decimal):
            raise InputError(
                f"the weight {next(each for each in values if type(each) is kind)!r} is not a number"
            )
    if kinds <= {int, bool, float} and not any(2**53 < abs(each) < math.inf for each in values):
        return np.array(values, np.float64 if float in kinds else np.int64)
    return np.array(values, object)
