"""Names for the kinds of NumPy array."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Records = NDArray[np.void]


def make_read_only(*arrays: Floats | Bools | Records) -> None:
    """For whatever a cache hands out, or another thread is given."""
    for array in arrays:
        array.flags.writeable = False
