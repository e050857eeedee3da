"""The members of a kernel's own types, in the form that bindings/design.cpp takes and returns."""

from typing import Any, TypeAlias

import numpy as np

from weft import _texts
from weft._arrays import Array, DType, Offsets, array_of, offsets_from
from weft._batch import batch_of, is_lists

MemberType: TypeAlias = str | list[str]
"""NumPy's code for a number, or for a list the codes of its elements' members."""


def describe(types: list[MemberType]) -> str:
    return ", ".join(_name_of(each) if isinstance(each, str) else f"list of ({describe([*each])})"
                     for each in types)


def encode(name: str, kind: MemberType, given: Any) -> tuple[Any, int]:
    """Returns one member of all the items of a batch, and the number of those items."""
    if isinstance(kind, str):
        numbers = _converted(name, array_of(name, given), np.dtype(kind))
        return numbers.view(np.uint8), len(numbers)
    if kind == ["S1"]:
        values, offsets = _letters(name, given)
    elif is_lists(given) or (isinstance(given, tuple) and len(given) == 2):
        batch = batch_of(name, *(given if isinstance(given, tuple) else (given, None)))
        values, offsets = batch.values, batch.offsets
    else:
        raise TypeError(f"{name} must be a tuple (values, offsets), or an Arrow or Awkward array")
    columns = _leaves(values)
    if len(columns) != len(kind):
        raise TypeError(f"the elements of {name} must be of ({describe([*kind])}), not "
                        f"{values.dtype}")
    elements = [encode(name, code, column)[0] for code, column in zip(kind, columns)]
    return (offsets, elements), len(offsets) - 1


def encode_one(name: str, kind: MemberType, given: Any) -> Any:
    """Returns a member of a single value, such as a context."""
    if isinstance(kind, str) or kind == ["S1"]:
        return encode(name, kind, [given])[0]
    values = array_of(name, given)
    return encode(name, kind, (values, [0, len(values)]))[0]


def decode(kind: MemberType, value: Any) -> Array | tuple[Array, Offsets]:
    if isinstance(kind, str):
        return np.asarray(value.view(kind))
    offsets, (elements,) = value
    return elements.view(kind[0]), offsets.view(np.int64)


def _name_of(code: str) -> str:
    return "char" if code == "S1" else np.dtype(code).name


def _converted(name: str, array: Array, dtype: DType) -> Array:
    """Floats may be rounded, but an integer must keep its value."""
    if dtype.kind in "iu" and array.dtype.kind in "iu" and array.size > 0:
        limits = np.iinfo(dtype)
        for extreme in (int(array.min()), int(array.max())):
            if not limits.min <= extreme <= limits.max:
                raise ValueError(f"{name} must be of {dtype}, which cannot hold {extreme}")
    elif array.size > 0 and not np.can_cast(array.dtype, dtype,
                                            "same_kind" if dtype.kind in "fc" else "safe"):
        raise TypeError(f"{name} must be of {dtype}, not {array.dtype}")
    return array.astype(dtype, copy=False)


def _letters(name: str, given: object) -> tuple[Array, Offsets]:
    texts = [text.encode() if isinstance(text, str) else text
             for text in _texts.list_of(name, given)]
    if not all(isinstance(text, bytes) for text in texts):
        raise TypeError(f"{name} must hold only str or bytes")
    return (np.frombuffer(b"".join(texts), "S1"),
            offsets_from(np.fromiter(map(len, texts), np.int64)))


def _leaves(values: Array) -> list[Array]:
    """Returns an array for each number in a structured array's records, in their order."""
    if values.ndim > 1:
        return [leaf for column in np.moveaxis(values, 1, 0) for leaf in _leaves(column)]
    if values.dtype.names is None:
        return [values]
    return [leaf for field in values.dtype.names for leaf in _leaves(values[field])]
