"""Turns Python values into the files and words of a command, and its tables back into DataFrames.

pandas is imported where it is needed, so that the `grn` command starts without it.
"""

from __future__ import annotations

import json
import logging
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _grn

if TYPE_CHECKING:
    import pandas as pd

#: A path or a list of paths; or a DataFrame, an array or an AnnData; or, for a list, names; or, for pathways, a dict.
Data: TypeAlias = Any
#: Whatever the setting takes in a config.
Setting: TypeAlias = Any

FILE_KEYS = {"samples", "regulators", "targets", "extra_regulators", "pathways", "knockouts", "priors", "gold"}
NAME_LISTS = {"regulators", "targets"}


def call(*words: object, data: Data = None, **options: Setting) -> str:
    """Runs `grn WORDS DATA --OPTION VALUE...`, with values in memory passed through temporary files."""
    with tempfile.TemporaryDirectory(prefix="grn-") as scratch:

        def plain(message: object) -> str:
            return str(message).replace(scratch + os.sep, "")

        line = [str(word) for word in words] + ([] if data is None else _files("data", data, Path(scratch)))
        for key, value in options.items():
            flag = "--" + key.replace("_", "-")
            if value is True:
                line.append(flag)
            elif value is not None and value is not False:
                items = value if isinstance(value, list | tuple) else [value]
                line += [
                    f"{flag}={item}" for item in (_files(key, value, Path(scratch)) if key in FILE_KEYS else items)
                ]
        try:
            return _grn.call(line, lambda notice: logging.getLogger("grn").warning(plain(notice)))
        except _grn.GrnError as error:
            raise _grn.GrnError(plain(error)) from None


def assignments(settings: Mapping[str, Setting]) -> list[str]:
    """The values of `--set`."""
    return [f"{key}={_toml(value)}" for key, value in settings.items() if value is not None]


def read_table(path: Path) -> pd.DataFrame:
    """A table that grn wrote."""
    import numpy as np
    import pandas as pd

    columns = _grn.read_table(path)
    frame = pd.DataFrame(
        {i: np.frombuffer(cells) if isinstance(cells, bytes) else cells for i, (_, cells) in enumerate(columns)}
    )
    frame.columns = [header for header, _ in columns]
    if path.name == "edges.tsv":
        frame["selected"] = frame["selected"] == "true"
    return frame


def _toml(value: Setting) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{json.dumps(str(key))} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, str | bool | os.PathLike):
        return json.dumps(value, default=os.fspath, ensure_ascii=False)
    return str(value)


def _files(key: str, value: Data, scratch: Path) -> list[str]:
    if isinstance(value, str | os.PathLike):
        return [os.path.join(os.curdir, value) if os.fspath(value).startswith("-") else os.fspath(value)]
    if isinstance(value, list | tuple) and key in ("data", "knockouts"):
        return [path for number, item in enumerate(value, 1) for path in _files(f"{key}{number}", item, scratch)]

    import pandas as pd

    path = scratch / f"<{key}>" if os.name == "posix" else scratch / key
    if key in NAME_LISTS and not isinstance(value, pd.DataFrame):
        _grn.write_table(path, [("", [str(name) for name in value])])
    elif key == "pathways":
        path.write_text("".join("\t".join([name, "", *genes]) + "\n" for name, genes in value.items()), "utf-8")
    elif hasattr(value, "write_h5ad"):
        # A fresh object, since writing would change the caller's columns into categories.
        layers = {name: layer for name, layer in value.layers.items() if name is not None}
        type(value)(value.X, obs=value.obs.copy(), var=value.var.copy(), layers=layers).write_h5ad(path)
    elif isinstance(value, pd.DataFrame):
        _write_frame(
            path, value, with_index=not pd.api.types.is_integer_dtype(value.index) or value.index.name is not None
        )
    else:
        frame = pd.DataFrame(value).rename(
            index=lambda row: f"row{row + 1}", columns=lambda column: f"column{column + 1}"
        )
        _write_frame(path, frame, with_index=True)
    return [str(path)]


def _write_frame(path: Path, frame: pd.DataFrame, with_index: bool) -> None:
    import numpy as np
    import pandas as pd

    def cells(column: pd.Series) -> bytes | list[str]:
        if pd.api.types.is_float_dtype(column) or pd.api.types.is_integer_dtype(column):
            return bytes(column.to_numpy(np.float64, na_value=np.nan).tobytes())
        return ["" if pd.isna(cell) else str(cell) for cell in column]

    levels = range(frame.index.nlevels if with_index else 0)
    index = [(str(frame.index.names[level] or ""), frame.index.get_level_values(level).to_series()) for level in levels]
    _grn.write_table(path, [(str(header), cells(column)) for header, column in [*index, *frame.items()]])
