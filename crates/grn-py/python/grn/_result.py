"""The results of a fit or a run, in memory or in a folder."""

from __future__ import annotations

import html
import json
import os
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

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


class WithActivities(Tables):
    """A result that may have `.activities`: a row for each regulon or module, and a column for each sample."""

    @abstractmethod
    def _activities(self) -> pd.DataFrame | None: ...

    @cached_property
    def activities(self) -> pd.DataFrame:
        """In standard deviations across the samples, and in the single precision of `activities.tsv`."""
        found = self._activities()
        if found is None:
            raise _grn.GrnError("this result has no regulons or modules. `grn.activity` measures any network")
        return found.astype("float32")

    def to_obsm(self, cells: Data, key: str = "activities") -> None:
        """Puts the activities in `cells.obsm[key]` of an AnnData. A sample that was left out gets NaN."""
        names = cells.obs_names
        if not names.is_unique:
            raise _grn.GrnError("the cells' names repeat. Call `obs_names_make_unique()` first, and measure again")
        used_as = self.sample_checks.set_index("sample")["used_as"]
        absent = names.difference(used_as.index)
        if len(absent):
            raise _grn.GrnError(f"{len(absent)} of these cells are not in the result, such as {absent[0]}")
        cells.obsm[key] = self.activities.T.reindex(used_as[names]).set_axis(names).rename_axis(columns=None)


class ActivityResult(WithActivities):
    """What `grn.activity` gives: `.activities`, `.sample_checks` and, with traits, `.associations`."""

    def __init__(self, record: str, values: _grn.Labelled, tables: list[tuple[str, _grn.Columns]]) -> None:
        self.info = json.loads(record)
        self._values = values
        self._in_memory = dict(tables)

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return sorted(["activities", *self._in_memory])

    def _columns(self, name: str) -> _grn.Columns:
        return self._in_memory[name]

    def _activities(self) -> pd.DataFrame:
        return _by_sample(self._values)

    def __repr__(self) -> str:
        return "\n".join([self.info["read"], *self.info["findings"]])


class Result(WithActivities):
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
        if isinstance(self._source, Path):
            return super().tables
        return sorted(["edges", *self._in_memory, *(["activities"] if self._source.has_activities() else [])])

    def _activities(self) -> pd.DataFrame | None:
        if isinstance(self._source, Path) and "activities.h5ad" in self.info["files"]:
            import anndata

            cells = anndata.read_h5ad(self._source / "activities.h5ad")
            return _by_sample((list(cells.obs_names), list(cells.var_names), cells.X))
        if "activities" not in self.tables:
            return None
        if isinstance(self._source, Path):
            return _frame(self._columns("activities")).set_index("name")
        return _by_sample(self._source.activities())

    @cached_property
    def _in_memory(self) -> dict[str, _grn.Columns]:
        return {} if isinstance(self._source, Path) else dict(self._source.tables())

    def _columns(self, name: str) -> _grn.Columns:
        return (
            _grn.read_table(self._source / f"{name}.tsv") if isinstance(self._source, Path) else self._in_memory[name]
        )

    def predict(
        self,
        data: Data,
        *,
        what: Literal["expression", "activities"] | None = None,
        seed: int | None = None,
        threads: int | None = None,
        **options: Setting,
    ) -> pd.DataFrame:
        """Predicts new data, with samples in columns: the genes, or else the activities. `options` are a data set's."""
        if what not in (None, "expression", "activities"):
            raise _grn.GrnError(f"`what`: must be `expression` or `activities`, not `{what}`")
        genes, activities = _grn.Engine(seed, threads).predict(self._source, dataset(data, options))
        wants_genes = what == "expression" or (what is None and genes is not None)
        return _labelled(genes, "gene") if wants_genes else _by_sample(activities)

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


def _by_sample(values: _grn.Labelled | None) -> pd.DataFrame:
    """Activities come with a row for each sample."""
    return _labelled(values and (values[1], values[0], values[2].T), "name")


def _labelled(matrix: _grn.Labelled | None, index_name: str) -> pd.DataFrame:
    import pandas as pd

    if matrix is None:
        raise _grn.GrnError("this model gives nothing of that kind. `what` picks `expression` or `activities`")
    rows, samples, values = matrix
    return pd.DataFrame(values, pd.Index(rows, name=index_name), samples, copy=False)


def _frame(columns: _grn.Columns) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    decoded = [np.array(cells[0], object)[cells[1]] if isinstance(cells, tuple) else cells for _, cells in columns]
    # By position, since headers may repeat.
    frame = pd.DataFrame(dict(enumerate(decoded)))
    frame.columns = [header for header, _ in columns]
    return frame
