"""The results of a fit or a run, in memory or in a folder."""

from __future__ import annotations

import html
import json
import os
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _grn
from ._inputs import Data, Setting, dataset

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Tables(ABC):
    """Each table `NAME.tsv` of a result is the DataFrame `.NAME`, made when it is first used."""

    #: The result's record: settings, notices, time and more.
    info: dict[str, Any]

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return [name.removesuffix(".tsv") for name in self.info["files"] if name.endswith(".tsv")]

    @abstractmethod
    def _columns(self, name: str) -> _grn.Columns: ...

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name == "info":
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"there is no table `{name}`. The tables are {', '.join(self.tables)}")
        return self.__dict__.setdefault(name, _frame(self._columns(name)))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]


class Result(Tables):
    """One learner's result on one data set: `.edges`, and tables such as `.modules`, `.splits` or `.half_lives`."""

    def __init__(self, source: _grn.Fit | Path, folder: Path | None = None) -> None:
        self._source = source.absolute() if isinstance(source, Path) else source
        #: Where its files are, if it has been saved.
        self.folder = self._source if isinstance(self._source, Path) else folder
        self.info = json.loads(source.record()) if isinstance(source, _grn.Fit) else _record(source / "run.json")

    @cached_property
    def edges(self) -> pd.DataFrame:
        """The network, best edge first."""
        source = self._source
        return _frame(_grn.read_edges(source / "edges.tsv") if isinstance(source, Path) else source.edges())

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return super().tables if isinstance(self._source, Path) else sorted(["edges", *self._in_memory])

    @cached_property
    def _in_memory(self) -> dict[str, _grn.Columns]:
        return {} if isinstance(self._source, Path) else dict(self._source.tables())

    def _columns(self, name: str) -> _grn.Columns:
        return (
            _grn.read_table(self._source / f"{name}.tsv") if isinstance(self._source, Path) else self._in_memory[name]
        )

    def predict(
        self, data: Data, *, seed: int | None = None, threads: int | None = None, **options: Setting
    ) -> pd.DataFrame:
        """Predicts new data: genes in rows and samples in columns. `options` are those of a data set."""
        import pandas as pd

        genes, samples, values = _grn.Engine(seed, threads).predict(self._source, dataset(data, options))
        return pd.DataFrame(values, pd.Index(genes, name="gene"), samples, copy=False)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the files that `grn fit --out` would, report.html among them."""
        if isinstance(self._source, Path):
            _grn.copy_job(self._source, folder)
        else:
            self._source.save(folder)
            self.folder = Path(folder).absolute()

    def to_networkx(self, top: int | None = None) -> nx.DiGraph:
        """The selected edges, or the best `top`, as a directed graph."""
        import networkx as nx

        edges = self.edges[self.edges["selected"]] if top is None else self.edges.head(top)
        return nx.from_pandas_edgelist(edges, "regulator", "target", edge_attr=True, create_using=nx.DiGraph)

    def __repr__(self) -> str:
        return "\n".join([f"{self.info['kind']} on {self.info['read']}", *self.info["findings"]])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>{self.edges.head(10).to_html(index=False)}"


class Study(Tables):
    """The result of a config: `.summary`, `.leaderboard`, and each job's result as `study["dataset/learner"]`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.info = _record(folder / "summary.json")

    def _columns(self, name: str) -> _grn.Columns:
        return _grn.read_table(self.folder / f"{name}.tsv")

    def __getitem__(self, job: str) -> Result:
        if job not in self.info["jobs"]:
            raise KeyError(f"there is no job `{job}`. The jobs are {', '.join(self.info['jobs'])}")
        return Result(self.folder / job)

    def __repr__(self) -> str:
        return str(self.leaderboard.dropna(axis="columns", how="all").to_string(index=False))

    def _repr_html_(self) -> str:
        return str(self.leaderboard.dropna(axis="columns", how="all").to_html(index=False))


def _record(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_text("utf-8")))


def _frame(columns: _grn.Columns) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    decoded = [np.array(cells[0], object)[cells[1]] if isinstance(cells, tuple) else cells for _, cells in columns]
    # By position, since headers may repeat.
    frame = pd.DataFrame(dict(enumerate(decoded)))
    frame.columns = [header for header, _ in columns]
    return frame
