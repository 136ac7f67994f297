"""Infer gene regulatory networks from expression data.

Each function calls the library that the `grn` command is built on, so results and messages are the command's. Notices
go to the logger `grn`. `seed` and `threads` work everywhere.
"""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _grn
from ._grn import GrnError
from ._inputs import Data, Setting, as_json, dataset, dataset_keys, source
from ._result import ActivityResult, Result, Study

__all__ = ["ActivityResult", "GrnError", "Result", "Study", "activity", "fit", "hankel", "load", "run", "score"]
__version__ = _grn.VERSION


def fit(
    data: Data,
    learner: str = "sparse",
    *,
    regulators: Data = None,
    pathways: Data = None,
    samples: Data = None,
    out: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **settings: Setting,
) -> Result:
    """Fits one learner to a path, a DataFrame, an array, a sparse matrix or an AnnData. Only `out` writes files.

    A DataFrame or a matrix is read as a file would be: genes are rows, unless a time column, the sheet, the regulators
    or `genes_in="columns"` says otherwise. `settings` are the learner's, and any other key of a data set.
    """
    options = _take_dataset_keys(settings) | {"regulators": regulators, "pathways": pathways, "samples": samples}
    fitted = _grn.Engine(seed, threads).fit(dataset(data, options), learner, as_json(settings), out)
    return Result(fitted, None if out is None else Path(out).absolute())


def activity(
    data: Data,
    network: Data,
    *,
    min_targets: int = 5,
    out: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **options: Setting,
) -> ActivityResult:
    """Gives each sample the activity of each regulator of a network: a file, a DataFrame, a dict of sets, or a result.

    `options` are the keys of a data set, such as `samples`, `traits` and `survival`.
    """
    measured = _grn.Engine(seed, threads).activity(dataset(data, options), _edges("network", network), min_targets, out)
    return ActivityResult(*measured)


def run(
    config: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    data_dir: str | os.PathLike[str] | None = None,
    set: Mapping[str, Setting] | None = None,
    collect: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> Study:
    """Fits every learner of a config to every data set. If a job fails this raises, and `load` still gives the rest."""
    return Study(_grn.Engine(seed, threads).run(config, data_dir, out, as_json(set or {}), collect))


def score(
    edges: Data,
    gold: Data,
    *,
    universe: str = "auto",
    ranking: str = "auto",
    seed: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Scores a result, a file or a DataFrame of edges against a gold standard."""
    engine = _grn.Engine(seed, threads)
    return dict(json.loads(engine.score(_edges("edges", edges), source("gold", gold), universe, ranking)))


def hankel(data: Data, *, seed: int | None = None, threads: int | None = None, **settings: Setting) -> dict[str, Any]:
    """Chooses a hidden dimension: `dim`, and each series' `svs`. Takes `lag`, `cutoff`, `type` and `raw`."""
    options = _take_dataset_keys(settings)
    return dict(json.loads(_grn.Engine(seed, threads).hankel(dataset(data, options), as_json(settings))))


def load(folder: str | os.PathLike[str]) -> Result | Study:
    """Opens the folder of a fit or a run."""
    path = Path(folder).parent if Path(folder).is_file() else Path(folder)
    if (path / "run.json").exists():
        return Result(path)
    if (path / "summary.json").exists():
        return Study(path)
    raise GrnError(f"{path}: it holds no result of grn. Name the --out folder of a fit or a run")


def _edges(key: str, edges: Data) -> _grn.Fit | _grn.Source:
    given = edges._source if isinstance(edges, Result) else edges
    return given if isinstance(given, _grn.Fit) else source(key, given)


def _take_dataset_keys(settings: dict[str, Setting]) -> dict[str, Setting]:
    return {key: settings.pop(key) for key in dataset_keys() if key in settings}


def _command() -> int:
    return _grn.main(["grn", *sys.argv[1:]])
