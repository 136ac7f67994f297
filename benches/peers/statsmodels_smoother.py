"""Times the statsmodels smoother on the model and data of ../kalman.rs, whose log-likelihoods must match."""

import statistics
import time

import numpy as np
from numpy.typing import NDArray
from statsmodels.tsa.statespace import kalman_smoother

OUTPUTS, STATES, STEPS = 100, 10, 1000
REPEATS = 5
# Only what grn returns: states, their covariances and their lag-one covariances.
WANTED = kalman_smoother.SMOOTHER_STATE | kalman_smoother.SMOOTHER_STATE_COV | kalman_smoother.SMOOTHER_STATE_AUTOCOV


def wave(rows: int, columns: int) -> NDArray[np.float64]:
    """A matrix that both languages can build without sharing a random generator."""
    row, column = np.indices((rows, columns))
    return np.asarray(np.sin(1 + row * row + 7 * column + 3 * row * column), dtype=np.float64)


def measure(outputs: NDArray[np.float64], method: str) -> tuple[float, float]:
    """The median seconds of one smoothing pass, and the log-likelihood."""
    model = kalman_smoother.KalmanSmoother(OUTPUTS, STATES, smoother_output=WANTED)
    model.bind(np.asfortranarray(outputs))
    model["transition"] = 0.1 * wave(STATES, STATES) + 0.5 * np.eye(STATES)
    model["design"] = wave(OUTPUTS, STATES)
    model["obs_cov"] = 0.5 * np.eye(OUTPUTS)
    model["selection"] = model["state_cov"] = np.eye(STATES)
    model.initialize_known(np.zeros(STATES), np.eye(STATES))
    model.filter_univariate = method == "univariate"
    model.filter_collapsed = method == "collapsed"
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        result = model.smooth()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), float(result.llf)


def main() -> None:
    """Prints one line for each data set and each of the three filters of statsmodels."""
    complete = wave(OUTPUTS, STEPS)
    gapped = np.where(wave(STEPS, OUTPUTS).T > 0.99, np.nan, complete)
    for name, outputs in [("complete", complete), ("gapped", gapped)]:
        for method in ["conventional", "univariate", "collapsed"]:
            seconds, log_likelihood = measure(outputs, method)
            print(f"{name}\t{method}\t{1000 * seconds:.1f} ms\tlog-likelihood {log_likelihood:.6f}")


if __name__ == "__main__":
    main()
