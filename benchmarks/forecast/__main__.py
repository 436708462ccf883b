"""Measure forecasts: python -m benchmarks.forecast [accuracy] [features] [speed]"""

import argparse
from pathlib import Path

from benchmarks.forecast import accuracy, features, speed

SECTIONS = ("accuracy", "features", "speed")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS)
    parser.add_argument("--tuning", action="store_true", help="use the series for tuning")
    parser.add_argument("--keep", type=Path, help="a file that keeps statsforecast's forecasts")
    arguments = parser.parse_args()
    chosen = arguments.sections or SECTIONS
    if "accuracy" in chosen:
        accuracy.run(arguments.tuning, arguments.keep)
    if "features" in chosen:
        features.run(arguments.tuning)
    if "speed" in chosen:
        print()
        speed.run()
