"""Design files, and the plug-ins that they import."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from weft import _checks, _core, _members
from weft._device import executor_for


class Design:
    """A graph of kernels from a design file. Several threads may call `run` at once."""

    def __init__(self, file: _checks.Path, name: str | None = None, *,
                 plug_ins: Sequence[_checks.Path] = ()) -> None:
        """Loads a design file and its plug-ins. A plug-in is native code, so trust the file first.

        Args:
            file: A path, or the name of a shipped file such as "sort.design".
            name: The design to take. By default it is the file's last.
            plug_ins: Plug-ins to load in place of those that the file imports.
        """
        if isinstance(plug_ins, str | bytes | os.PathLike):
            raise TypeError("plug_ins must be a list of paths")
        self._design = _core.Design.load(
            _checks.path(file), "" if name is None else _checks.text("name", name),
            [_checks.existing_path(each) for each in plug_ins])

    @property
    def name(self) -> str:
        """The design's name in its file."""
        return self._design.name()

    @property
    def parameters(self) -> dict[str, list[str]]:
        """The values that the file lists for each `MODULE.PARAMETER`."""
        return self._design.parameters()

    def run(self, *members: Any, context: Sequence[Any] | None = None,
            settings: Mapping[str, object] | None = None, threads: int | None = None,
            device: str = "cpu") -> Any:
        """Runs the graph on a copy of one batch.

        Args:
            members: One argument for each number or span in the first kernel's input, in their
                order. A number takes an array. A span takes a tuple (values, offsets) or a list
                array, and a span of char takes strings. Values that are structs take a structured
                array.
            context: A tuple with a value for each member of the kernels' context. A vector takes
                an array.
            settings: Values for `MODULE.PARAMETER`, which change the speed but not the answer.

        Returns:
            The output's members in the same form: one by itself, or several in a tuple. A two-part
            kernel's struct is one array of bytes, which `view` can give a structured type.
        """
        executor = executor_for(threads, device)
        if not isinstance(settings, Mapping | None):
            raise _checks.wrong_type("settings", "a dict", settings)
        types = self._design.input_types()
        if len(members) != len(types):
            raise TypeError(f"{self.name} takes {len(types)} arguments, not {len(members)}: "
                            f"{_members.describe(types)}")
        items, counts = zip(*(_members.encode(f"argument {number}", kind, given)
                              for number, (kind, given) in enumerate(zip(types, members), 1)))
        if len(set(counts)) > 1:
            raise ValueError(f"the arguments must have equal numbers of items, not {counts}")
        kinds, values = self._design.run(
            executor, list(items), counts[0], [] if context is None else self._encoded(context),
            [f"{key}={value}" for key, value in (settings or {}).items()])
        outputs = tuple(map(_members.decode, kinds, values))
        return outputs[0] if len(outputs) == 1 else outputs

    def _encoded(self, context: object) -> list[Any]:
        types = self._design.context_types()
        if not types:
            raise TypeError(f"{self.name} takes no context")
        if not isinstance(context, tuple | list) or len(context) != len(types):
            raise TypeError(f"the context must be a tuple of ({_members.describe(types)})")
        return [_members.encode_one(f"context[{i}]", kind, given)
                for i, (kind, given) in enumerate(zip(types, context))]

    def __repr__(self) -> str:
        return f"<weft.Design {self.name}({_members.describe(self._design.input_types())})>"
