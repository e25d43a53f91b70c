"""A script that turns the MATLAB file on its input into NumPy's .npz on its output.

SciPy's reader can crash its process on a damaged file, so it gets a process of its own.
"""

import io
import re
import sys

import numpy as np

MAX_NUMBERS = 5_000_000
TOO_LARGE = 3
"""The exit status past that limit."""


def main() -> None:
    from scipy.io import loadmat, whosmat

    file, packed = io.BytesIO(sys.stdin.buffer.read()), io.BytesIO()
    sizes = {
        name: shape[0] * shape[1]
        for name, shape, kind in whosmat(file)
        if re.fullmatch(r"double|single|logical|u?int\d+", kind) and len(shape) == 2 and shape[0] * shape[1] > 1
    }
    if sum(sizes.values()) > MAX_NUMBERS:
        sys.exit(TOO_LARGE)
    loaded = loadmat(file, variable_names=list(sizes))
    np.savez(packed, np.array(list(sizes), str), *(np.asarray(loaded[name], float) for name in sizes))
    sys.stdout.buffer.write(packed.getvalue())


if __name__ == "__main__":
    main()
