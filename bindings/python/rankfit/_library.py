"""The shared library, and the prototypes of <rankfit/core.h>."""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p

Interrupted = CFUNCTYPE(c_int, c_void_p)

_out = POINTER(c_void_p)
_ints = POINTER(c_int)
_longs = POINTER(c_int64)

# The result, then the arguments.
PROTOTYPES: dict[str, tuple[type | None, ...]] = {
    "version": (c_char_p,),
    "error_kind": (c_char_p, c_int),
    "options_create": (c_int, _out),
    "options_create_for_order": (c_int, _out),
    "options_set": (c_int, c_void_p, c_char_p, c_char_p),
    "options_set_interrupt": (None, c_void_p, Interrupted, c_void_p),
    "options_error_message": (c_char_p, c_void_p),
    "options_free": (None, c_void_p),
    "topology_load": (c_int, c_char_p, _out),
    "topology_json": (c_char_p, c_void_p),
    "topology_svg": (c_char_p, c_void_p),
    "topology_error_message": (c_char_p, c_void_p),
    "topology_free": (None, c_void_p),
    "plan_create": (c_int, c_void_p, c_int, c_void_p, _out),
    "audit_launched": (c_int, c_int, _ints, c_void_p, _out),
    "audit_over": (c_int, c_void_p, c_int, _ints, c_void_p, _out),
    "plan_rank_count": (c_int, c_void_p),
    "plan_placement": (c_int, c_void_p, c_int, _out),
    "plan_json": (c_char_p, c_void_p),
    "plan_svg": (c_char_p, c_void_p),
    "plan_error_message": (c_char_p, c_void_p),
    "plan_free": (None, c_void_p),
    "place_launched": (c_int, c_void_p, _out),
    "place_over": (c_int, c_void_p, c_void_p, _out),
    "place_near": (c_int, c_char_p, c_void_p, _out),
    "split": (c_int, c_void_p, c_int, c_int, _out),
    "save": (c_void_p, c_void_p, POINTER(c_size_t)),
    "restore": (c_int, c_char_p, c_size_t, _out),
    "apply": (c_int, c_void_p, c_int),
    "compute_environment": (c_int, c_void_p, POINTER(c_char_p), c_void_p),
    "variable_count": (c_int, c_void_p),
    "variable_name": (c_char_p, c_void_p, c_int),
    "variable_value": (c_char_p, c_void_p, c_int),
    "json": (c_char_p, c_void_p),
    "error_message": (c_char_p, c_void_p),
    "free": (None, c_void_p),
    "order_create": (c_int, c_void_p, c_int, _ints, _longs, c_void_p, _out),
    "order_create_cart": (c_int, c_void_p, c_int, _ints, _ints, _longs, c_void_p, _out),
    "order_json": (c_char_p, c_void_p),
    "order_error_message": (c_char_p, c_void_p),
    "order_free": (None, c_void_p),
    "node_order_create": (c_int, c_void_p, _out),
    "node_order_own_rank": (c_int, c_void_p, _ints),
    "node_order_json": (c_char_p, c_void_p),
    "node_order_error_message": (c_char_p, c_void_p),
    "node_order_free": (None, c_void_p),
}


def _load() -> ctypes.CDLL:
    # An editable installation keeps the modules and the library in different folders.
    for folder in sys.modules[__name__.rpartition(".")[0]].__path__:
        path = os.path.abspath(os.path.join(folder, "lib", "librankfit.so"))
        if os.path.exists(path):
            break
    else:
        raise ImportError(
            "this copy of rankfit lacks its library; run 'pip install .' in a checkout"
        )
    loaded = ctypes.CDLL(path)
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(loaded, "rankfit_" + name)
        function.restype = result
        function.argtypes = arguments
    return loaded


library = _load()


def version() -> str:
    return str(library.rankfit_version(), "ascii")
