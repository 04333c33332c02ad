"""Chromium profiles that the tests use in turn, because Python starts sooner in a used one."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from scaling_site.assets.toolchain import node_modules
from tests.support.sites import serve

ONE_PROCESS_A_PROFILE = ("--renderer-process-limit=1", "--disable-site-isolation-trials")

_HOLD_COMPILED_PYODIDE = """async () => {
  const bytes = await (await fetch("pyodide.asm.wasm")).arrayBuffer();
  window.held = await WebAssembly.compile(bytes);
}"""


class _Profile:
    """Compiling Pyodide is half the work of starting it. The tabs of one process share the
    compiled code for as long as one of them holds it, so one tab here holds it all the time."""

    def __init__(self, browser):
        self.context = browser.new_context()
        self._holder = self.context.new_page()
        with serve(node_modules() / "pyodide") as server:
            self._holder.goto(f"{server.url}package.json")
            self._holder.evaluate(_HOLD_COMPILED_PYODIDE)
        self._devtools = self.context.new_cdp_session(self._holder)
        self._origins = set()
        self.context.on("request", lambda request: self._origins.add(urlsplit(request.url)[:2]))

    def erase(self):
        """Close the tabs of a test, and remove all that they stored."""
        for page in self.context.pages:
            if page is not self._holder:
                page.close()
        while self._origins:
            stored = {"origin": "://".join(self._origins.pop()), "storageTypes": "all"}
            self._devtools.send("Storage.clearDataForOrigin", stored)
        self._devtools.send("Network.clearBrowserCache")
        self.context.clear_permissions()


class Profiles:
    def __init__(self, browser):
        self._browser, self._free = browser, []

    @contextmanager
    def borrow(self, permissions=None, **options):
        """A Playwright context that has stored nothing. One with `options` is used only once."""
        if options:
            with self._browser.new_context(permissions=permissions, **options) as context:
                yield context
        else:
            profile = self._free.pop() if self._free else _Profile(self._browser)
            if permissions:
                profile.context.grant_permissions(permissions)
            yield profile.context
            profile.erase()
            self._free.append(profile)
