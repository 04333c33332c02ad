"""Run inside Pyodide: import all of `scaling_py`, from where the browser will have its source."""

import contextlib
import gc
import importlib
import os
import site
import sys
import zipfile


def main() -> None:
    """A module that cannot be imported here is left to fail when a page asks for it."""
    sys.dont_write_bytecode = True
    folder = site.getsitepackages()[0]
    with zipfile.ZipFile("/source.zip") as source:
        source.extractall(folder)
        paths = [path for path in source.namelist() if path.endswith(".py")]
    sys.path_importer_cache.pop(folder, None)
    for path in paths:
        with contextlib.suppress(Exception):
            importlib.import_module(path[:-3].removesuffix("/__init__").replace(os.sep, "."))
    gc.collect()
    gc.freeze()  # No later collection need look at any of this.
