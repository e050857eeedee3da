"""Results with an array for each field."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from weft._arrays import Array


class Table:
    """Columns of equal lengths, each a NumPy array and an attribute. Text is an array of str
    objects."""

    def __init__(self, columns: Mapping[str, Array | list[str]]) -> None:
        for name, column in columns.items():
            # The extension module's int64 arrives as C's long long, which NumPy sets apart.
            setattr(self, name, np.array(column, object) if isinstance(column, list)
                    else np.asarray(column, column.dtype.str))

    def to_dict(self) -> dict[str, Array]:
        """Returns the columns by name, as `pandas.DataFrame` and `pyarrow.table` take them."""
        return dict(vars(self))

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: slice | ArrayLike) -> Self:
        """Returns the rows that a slice, a mask or an array of indexes selects."""
        if not isinstance(rows, slice) and np.ndim(rows) != 1:
            raise TypeError("select rows with a slice, a mask or indexes; a column is an attribute")
        selection: Any = rows
        return type(self)({name: column[selection] for name, column in vars(self).items()})

    def __repr__(self) -> str:
        with np.printoptions(threshold=8):
            columns = "".join(f"\n  {name}: {column}" for name, column in vars(self).items())
        return f"{type(self).__name__} with {len(self)} rows{columns}"
