"""MAPIE's control of precision, on the rankings and test labels of `predict --accept 0.9`.

Run `cargo xtask honesty --data DIR --only accept --rankings FILE`, and then this with FILE, in an
environment that has mapie 1.6.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from mapie.risk_control import BinaryClassificationController

PRECISION = 0.9


def accepted(ranking: str, thresholds: int) -> tuple[float, bool]:
    """The share of the rows that it accepts with so many thresholds, and whether they keep the promise."""
    letters = np.array(list(ranking))
    is_tested, is_right = np.isin(letters, ["R", "W"]), np.isin(letters, ["r", "R"])
    if not is_tested.any():
        return 0.0, True
    scores = np.linspace(1, 0, len(letters))
    controller = BinaryClassificationController(
        lambda rows: np.column_stack([1 - rows, rows]),
        "precision",
        PRECISION,
        confidence_level=0.9,
        list_predict_params=np.arange(thresholds) / thresholds,
    )
    controller.calibrate(scores[is_tested], is_right[is_tested].astype(int))
    if controller.best_predict_param is None:
        return 0.0, True
    right = is_right[~is_tested & (scores >= controller.best_predict_param)]
    return len(right) / (~is_tested).sum(), bool(right.mean() >= PRECISION)


def main() -> None:
    warnings.simplefilter("ignore")
    runs = json.loads(Path(sys.argv[1]).read_text())
    results = {"graphpredict": [(run["share"], run["is_kept"]) for run in runs]}
    for count in (100, 10):
        results[f"MAPIE, {count} thresholds"] = [accepted(run["ranking"], count) for run in runs]
    hindsight = np.mean([run["hindsight"] for run in runs])
    for name, found in results.items():
        share, kept = np.mean(found, axis=0)
        print(f"{name}: {share / hindsight:.1%} of hindsight's rows; promise kept in {kept:.1%}")


if __name__ == "__main__":
    main()
