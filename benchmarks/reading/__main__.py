"""python -m benchmarks.reading [SECTION]..."""

import sys

import numpy as np

from benchmarks.reading import exports, planted, sound

SECTIONS = {"sound": sound.run, "planted": planted.run, "exports": exports.run}

if __name__ == "__main__":
    with np.errstate(all="ignore"):
        for section in sys.argv[1:] or SECTIONS:
            print()
            SECTIONS[section]()
