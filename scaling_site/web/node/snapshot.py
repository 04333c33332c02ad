"""Run inside Pyodide: import all of `scaling_py`, from where the browser will have its source."""

import contextlib
import contextvars
import gc
import importlib
import os
import site
import sys
import zipfile


def main() -> None:
    """A module that needs the page's language or runs fails here, and the page imports it."""
    sys.dont_write_bytecode = True
    folder = site.getsitepackages()[0]
    with zipfile.ZipFile("/source.zip") as source:
        source.extractall(folder)
        paths = [path for path in source.namelist() if path.endswith(".py")]
    sys.path_importer_cache.pop(folder, None)
    os.environ["SCALING_RUNS"] = "/nowhere"
    locales = vars(importlib.import_module("scaling_py.locales"))
    language, locales["_current"] = locales["_current"], contextvars.ContextVar("unset")
    for path in paths:
        with contextlib.suppress(Exception):
            importlib.import_module(path[:-3].removesuffix("/__init__").replace("/", "."))
    locales["_current"] = language
    gc.collect()
    gc.freeze()  # No later collection need look at any of this.
