"""Hands Python's values to the library, which reads them by the rules for files.

NumPy and pandas are imported where they are needed, so that the `grn` command starts without them.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _grn

if TYPE_CHECKING:
    import pandas as pd

#: A path; a DataFrame, an array, a sparse matrix or an AnnData; a list of such; names; or, for gene sets, a dict.
Data: TypeAlias = Any
#: Whatever the setting takes in a config.
Setting: TypeAlias = Any

VALUES_AT_ONCE = 1 << 23
LISTS_OF_NAMES = {"regulators", "targets"}
LISTS_OF_SOURCES = {"expression", "knockouts", "alterations"}


@cache
def dataset_keys() -> dict[str, bool]:
    """Each key of a data set, and whether it takes files."""
    return dict(_grn.dataset_keys())


def dataset(expression: Data, options: Mapping[str, Setting]) -> _grn.Data:
    """A data set from its expression values and its other keys."""
    settings, sources = {}, []
    for key, value in [("expression", expression), *options.items()]:
        if not dataset_keys().get(key):
            settings[key] = value
        elif value is not None:
            items = value if key in LISTS_OF_SOURCES and isinstance(value, list | tuple) else [value]
            sources += [(key, source(key, item, options.get("layer"))) for item in items]
    return _grn.Data(as_json(settings), sources)


def as_json(settings: Mapping[str, Setting]) -> str:
    """The settings that are not None."""
    return json.dumps({key: value for key, value in settings.items() if value is not None}, default=_plain)


def source(key: str, value: Data, layer: str | None = None) -> _grn.Source:
    """What stands for the file of `key`."""
    if isinstance(value, str | os.PathLike):
        return _grn.Source.path(value)

    import pandas as pd

    if isinstance(value, pd.DataFrame):
        return _frame(value)
    if key in LISTS_OF_NAMES:
        return _grn.Source.names(_names(value))
    if isinstance(value, Mapping):
        return _grn.Source.gene_sets([(str(name), _names(genes)) for name, genes in value.items()])
    if hasattr(value, "obs"):
        return _cells(value, layer)
    if hasattr(value, "tocsr"):
        return _grn.Source.array(_bands(value), *_positions(value.shape), None, [])
    frame = pd.DataFrame(value, copy=False)
    frame.index, frame.columns = _positions(frame.shape)
    return _frame(frame)


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _names(names: Iterable[object]) -> list[str]:
    return [str(name) for name in names]


def _positions(shape: tuple[int, int]) -> tuple[list[str], list[str]]:
    return [f"row{row + 1}" for row in range(shape[0])], [f"column{column + 1}" for column in range(shape[1])]


def _texts(cells: pd.Series | pd.Index) -> list[str]:
    return ["" if is_missing else str(cell) for cell, is_missing in zip(cells.to_numpy(), cells.isna(), strict=True)]


def _matrix(values: Data) -> _grn.Matrix:
    import numpy as np

    if not hasattr(values, "tocsr"):
        dense = np.asarray(values, np.float64)
        return dense if dense.flags.forc and dense.flags.aligned else dense.copy()
    values = values if values.format == "csc" else values.tocsr()
    return (
        values.shape,
        values.format == "csr",
        np.ascontiguousarray(values.indptr, np.uintp),
        np.ascontiguousarray(values.indices, np.uint32),
        np.ascontiguousarray(values.data, np.float64),
    )


def _bands(values: Data) -> Callable[[int], _grn.Matrix]:
    """Hands over a few rows at a time, so that the matrix is never copied whole, nor a backed one loaded."""
    if getattr(values, "format", "csr") != "csr":
        values = (values.to_memory() if hasattr(values, "to_memory") else values).tocsr()
    rows = max(1, VALUES_AT_ONCE // max(1, values.shape[1]))
    return lambda first: _matrix(values[first : first + rows])


def _frame(frame: pd.DataFrame) -> _grn.Source:
    import numpy as np
    import pandas as pd

    index = frame.index
    is_counter = pd.api.types.is_integer_dtype(index) and index.name is None
    levels = range(0 if is_counter else index.nlevels)
    texts = [(level, str(index.names[level] or ""), _texts(index.get_level_values(level))) for level in levels]
    is_number = np.array([dtype.kind in "fiu" for dtype in frame.dtypes], bool)
    for column in np.flatnonzero(~is_number).tolist():
        texts.append((len(levels) + column, str(frame.columns[column]), _texts(frame.iloc[:, column])))
    numbers = frame if is_number.all() else frame.iloc[:, is_number]
    return _grn.Source.frame(_names(numbers.columns), _matrix(numbers.to_numpy(np.float64, na_value=np.nan)), texts)


def _cells(cells: Data, layer: str | None) -> _grn.Source:
    is_raw = layer == "raw" and layer not in cells.layers and cells.raw is not None
    genes = cells.raw if is_raw else cells
    values = genes.X if layer is None or is_raw else cells.layers.get(layer)
    if values is None:
        layers = ", ".join(name for name in cells.layers if name is not None) or "it has none"
        raise _grn.GrnError(f"<data>: it has no `{layer or 'X'}`. Pick one of its layers with `layer`: {layers}")
    sheet = [(str(name), _texts(obs.astype(int) if obs.dtype == bool else obs)) for name, obs in cells.obs.items()]
    features = [(str(name), _texts(column)) for name, column in genes.var.items() if column.dtype.kind not in "fb"]
    return _grn.Source.array(_bands(values), _names(cells.obs_names), _names(genes.var_names), sheet, features)
