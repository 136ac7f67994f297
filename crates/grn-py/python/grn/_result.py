"""A view of the folder that a fit or a run wrote."""

from __future__ import annotations

import html
import json
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _grn
from ._bridge import Data, Setting, call, read_table

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Tables:
    """Each table `NAME.tsv` of a folder is the DataFrame `.NAME`, read when it is first used."""

    def __init__(self, folder: Path, record: str, scratch: object = None) -> None:
        self.folder = folder.absolute()
        #: The folder's record: settings, notices, time and more.
        self.info: dict[str, Any] = json.loads((folder / record).read_text("utf-8"))
        # A temporary folder lives as long as this object does.
        self._scratch = scratch

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return [name.removesuffix(".tsv") for name in self.info["files"] if name.endswith(".tsv")]

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name == "info":
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"there is no table `{name}`. The tables are {', '.join(self.tables)}")
        return self.__dict__.setdefault(name, read_table(self.folder / f"{name}.tsv"))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]


class Result(Tables):
    """One learner's result on one data set: `.edges`, and tables such as `.modules`, `.splits` or `.half_lives`."""

    def __init__(self, folder: Path, scratch: object = None) -> None:
        super().__init__(folder, "run.json", scratch)

    def predict(self, data: Data, **options: Setting) -> pd.DataFrame:
        """Predicts new data: genes in rows and samples in columns. `options` are those of a data set."""
        with tempfile.TemporaryDirectory(prefix="grn-") as out:
            call("predict", self.folder, data=data, out=out, **options)
            predicted = read_table(Path(out) / "predicted.tsv")
        return predicted.set_index("gene")

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the files that `grn fit --out` would, report.html among them."""
        _grn.copy_job(self.folder, Path(folder))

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
        super().__init__(folder, "summary.json")

    def __getitem__(self, job: str) -> Result:
        if job not in self.info["jobs"]:
            raise KeyError(f"there is no job `{job}`. The jobs are {', '.join(self.info['jobs'])}")
        return Result(self.folder / job)

    def __repr__(self) -> str:
        return str(self.leaderboard.dropna(axis="columns", how="all").to_string(index=False))

    def _repr_html_(self) -> str:
        return str(self.leaderboard.dropna(axis="columns", how="all").to_html(index=False))
