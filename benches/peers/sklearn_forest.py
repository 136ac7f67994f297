"""Times scikit-learn's forests on the work of `forest`: sklearn_forest.py TABLE, a DREAM4 table of either kind."""

import sys
import time

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor


def main(path: str) -> None:
    table = pd.read_csv(path, sep="\t")
    start = time.process_time()
    if "Time" in table:
        steps = np.diff(table.pop("Time").to_numpy())
        values = table.to_numpy()
        inputs = values[:-1][steps > 0]
        # The rate of decay changes the outputs, and hardly the work.
        for outputs in (np.diff(values, axis=0)[steps > 0] / steps[steps > 0, None] + 0.02 * inputs).T:
            RandomForestRegressor(100, max_features=None).fit(inputs, outputs / outputs.std())
    else:
        values = table.to_numpy()
        for gene, outputs in enumerate(values.T):
            RandomForestRegressor(100, max_features="sqrt").fit(
                np.delete(values, gene, axis=1), outputs / outputs.std()
            )
    print(f"{time.process_time() - start:.2f} CPU s")


if __name__ == "__main__":
    main(sys.argv[1])
