"""Run inside Pyodide, because bytecode belongs to one version of Python."""

import importlib.util
import marshal
import sys
import zipfile

# Pyodide imports these, and a cell has little use for them. They lose docstrings and asserts.
UNDOCUMENTED = (
    "asyncio/", "compression/", "concurrent/", "logging/", "pyodide/", "selectors.py", "socket.py",
    "ssl.py", "subprocess.py", "threading.py",
)  # fmt: skip


def bytecode(source: bytes, filename: str) -> bytes:
    """A .pyc that is used without being checked against its source."""
    level = 2 if filename.startswith(UNDOCUMENTED) else 0
    code = compile(source, filename, "exec", dont_inherit=True, optimize=level)
    unchecked_hash = (1).to_bytes(4, "little")
    header = importlib.util.MAGIC_NUMBER + unchecked_hash + importlib.util.source_hash(source)
    return header + marshal.dumps(code)


def stdlib(source: zipfile.ZipFile, target: zipfile.ZipFile) -> None:
    """Bytecode in place of the modules that we import; all of it would be too large."""
    root = next(path for path in sys.path if path.endswith(".zip"))
    used = {getattr(module, "__file__", None) for module in sys.modules.values()}
    for name in source.namelist():
        if f"{root}/{name}" in used:
            target.writestr(zipfile.ZipInfo(f"{name}c"), bytecode(source.read(name), name))
        else:
            target.writestr(zipfile.ZipInfo(name), source.read(name))


def package(source: zipfile.ZipFile, target: zipfile.ZipFile) -> None:
    """Bytecode beside the source, which readers can then inspect."""
    for name in source.namelist():
        target.writestr(name, source.read(name))
        if name.endswith(".py"):
            cached = importlib.util.cache_from_source(name)
            target.writestr(cached, bytecode(source.read(name), name))


def main(kind: str) -> None:
    """Compile /source.zip into /target.zip."""
    with zipfile.ZipFile("/source.zip") as source, zipfile.ZipFile("/target.zip", "w") as target:
        {"stdlib": stdlib, "package": package}[kind](source, target)
