"""The automatic model against scikit-learn's: python -m benchmarks.selection [AMES.csv]"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.preprocessing import StandardScaler

import sheetfit
from benchmarks.timing import print_row
from sheetfit.core.arrays import Floats

# The rules were set on seeds below this.
FIRST_SEED, SPLITS = 5000, 30
# It is public, and no part of the project. The tests look for it in the same place.
AMES = Path(__file__).parents[2] / "shared" / "data" / "ames.csv"
MODELS = ("select=auto", "LassoCV", "RidgeCV")


def read_houses(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def as_matrix(houses: pd.DataFrame, known: pd.DataFrame) -> Floats:
    """What the peers get: no identifiers, medians in gaps, a flag for each category, all scaled."""
    x = houses.drop(columns=["price", "Order", "PID"])
    x = pd.get_dummies(x.fillna(known.median(numeric_only=True)), dummy_na=True, dtype=float)
    matrix: Floats = StandardScaler().fit(x.loc[known.index]).transform(x)
    return matrix


def misses(houses: pd.DataFrame, seed: int) -> Floats:
    """By model, its miss on each of a random fifth of the houses."""
    held = houses.sample(frac=0.2, random_state=seed)
    known = houses.drop(index=held.index)
    columns = [name for name in houses if name != "price"]
    predictions = [sheetfit.fit("price", columns, data=known, select="auto").predict(held)]
    matrix = as_matrix(houses, known)
    for peer in (LassoCV(), RidgeCV(np.logspace(-2, 4, 30))):
        predictions.append(peer.fit(matrix[known.index], known.price).predict(matrix[held.index]))
    found: Floats = np.array(predictions) - held.price.to_numpy()
    return found


def _print_errors(houses: pd.DataFrame) -> None:
    found = np.array([misses(houses, FIRST_SEED + split) for split in range(SPLITS)])
    rmse, mae = np.sqrt((found**2).mean(axis=2)), abs(found).mean(axis=2)
    print_row("Model", "Mean RMSE", "Mean MAE", "Splits where ours has no higher RMSE")
    print_row(*["---"] * 4)
    for place, name in enumerate(MODELS):
        wins = f"{np.count_nonzero(rmse[:, 0] <= rmse[:, place])} of {SPLITS}" if place else ""
        print_row(name, f"{rmse[:, place].mean():,.0f}", f"{mae[:, place].mean():,.0f}", wins)


if __name__ == "__main__":
    _print_errors(read_houses(Path(sys.argv[1]) if sys.argv[1:] else AMES))
