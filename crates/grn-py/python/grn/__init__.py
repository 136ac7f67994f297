"""Infer gene regulatory networks from expression data.

Each function runs the command of its name in this process, so results and messages are the command's. Notices go to the
logger `grn`. `seed` and `threads` work everywhere.
"""

import json
import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _grn
from ._bridge import Data, Setting, assignments, call
from ._grn import GrnError
from ._result import Result, Study

__all__ = ["GrnError", "Result", "Study", "fit", "hankel", "load", "run", "score"]
__version__ = _grn.VERSION


def fit(
    data: Data,
    learner: str = "sparse",
    *,
    regulators: Data = None,
    pathways: Data = None,
    samples: Data = None,
    out: str | os.PathLike[str] | None = None,
    **settings: Setting,
) -> Result:
    """Fits one learner to a path, a DataFrame, an array or an AnnData.

    A DataFrame or an array is read as a file would be: genes are rows, unless a time column, the sheet, the regulators
    or `genes_in="columns"` says otherwise. `settings` are the learner's, and any other key of a data set.
    """
    options = {key: settings.pop(key) for key in [*_grn.dataset_keys(), "seed", "threads"] if key in settings}
    options |= {"regulators": regulators, "pathways": pathways, "samples": samples}
    scratch = tempfile.TemporaryDirectory(prefix="grn-")
    folder = Path(scratch.name if out is None else out)
    call("fit", data=data, learner=learner, out=folder, set=assignments(settings), **options)
    return Result(folder, scratch)


def run(
    config: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    data_dir: str | os.PathLike[str] | None = None,
    set: Mapping[str, Setting] | None = None,
    **options: Setting,
) -> Study:
    """Fits every learner of a config to every data set. If a job fails this raises, and `load` still gives the rest."""
    folder = Path("out", Path(config).stem) if out is None else Path(out)
    call("run", data=config, out=folder, data_dir=data_dir, set=assignments(set or {}), **options)
    return Study(folder)


def score(edges: Data, gold: Data, **options: Setting) -> dict[str, Any]:
    """Scores a result, a file or a DataFrame of edges against a gold standard."""
    ranking = edges.folder if isinstance(edges, Result) else edges
    return dict(json.loads(call("score", data=ranking, gold=gold, json=True, **options)))


def hankel(data: Data, **options: Setting) -> dict[str, Any]:
    """Chooses a hidden dimension: `dim`, and each series' `svs`. Takes `lag`, `cutoff`, `type` and `raw`."""
    return dict(json.loads(call("hankel", data=data, json=True, **options)))


def load(folder: str | os.PathLike[str]) -> Result | Study:
    """Opens the folder of a fit or a run."""
    path = Path(folder).parent if Path(folder).is_file() else Path(folder)
    if (path / "run.json").exists():
        return Result(path)
    if (path / "summary.json").exists():
        return Study(path)
    raise GrnError(f"{path}: it holds no result of grn. Name the --out folder of a fit or a run")


def _command() -> int:
    return _grn.main(["grn", *sys.argv[1:]])
