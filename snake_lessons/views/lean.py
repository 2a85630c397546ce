"""ipycanvas, also in a browser. It imports NumPy and Pillow, and a browser has neither.

Its drawing commands need them only to pack lists of numbers, which is done here instead.
"""

import sys
from array import array
from importlib.util import find_spec
from types import ModuleType
from typing import Any


def _pack(value: Any, values: list[Any], buffers: list[Any]) -> None:
    """Adds one argument to a command, as `ipycanvas.utils.populate_args` does."""
    if not isinstance(value, list):
        values.append(value)
        return
    shape = [len(value)]
    while value and isinstance(value[0], list | tuple):
        shape.append(len(value[0]))
        value = [number for part in value for number in part]
    values.append({"shape": shape, "dtype": "float64", "idx": len(buffers)})
    buffers.append(memoryview(array("d", value)))


_absent = [name for name in ("numpy", "PIL") if not find_spec(name)]
for _name in _absent:
    sys.modules[_name] = ModuleType(_name)
    vars(sys.modules[_name]).update(Image=None)
try:
    import ipycanvas
finally:
    for _name in _absent:
        del sys.modules[_name]
if "numpy" in _absent:
    ipycanvas.canvas.populate_args = _pack

__all__ = ["ipycanvas"]
