import json

import pytest
from playwright.sync_api import expect

from scaling_py.locales import catalogue
from tests.support.demos import PATIENCE, Demo
from tests.support.sites import build, make_project, serve

PAGE = """# Cells

```pyodide
base = 20
print("first")
```

```pyodide
base + 1
```

```pyodide
from scaling_py import Readout, Slider, demo
from scaling_py.laws import compute

@demo(n=Slider(2, 1, 10))
def mine(n):
    from fractions import Fraction  # Python starts without this module.

    return Readout("total", float(Fraction(base) + compute.TRAINING_FLOP * n))
```

```demo compute
```
"""


class Cell:
    def __init__(self, page, index):
        self.root = page.locator("[data-cell]").nth(index)
        self.output = self.root.locator("[data-cell-output]")
        self.editor = self.root.locator(".cm-content")
        self.status = self.root.locator(":scope > .sc-toolbar .sc-status")

    def click(self, action):
        self.root.locator(f':scope > .sc-toolbar [data-action="{action}"]').click()
        return self

    def write(self, code):
        self.click("edit").editor.press("ControlOrMeta+a")
        self.root.page.keyboard.insert_text(code)
        return self

    def finish(self):
        expect(self.root).to_have_attribute("aria-busy", "false", timeout=PATIENCE)
        return self.output

    def run(self, code=None):
        return (self if code is None else self.write(code)).click("run").finish()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("cells"), {"en/index.md": PAGE})
    return build(project, project / "out", "--strict")


@pytest.fixture(scope="module")
def url(folder):
    with serve(folder) as server:
        yield server.url


@pytest.fixture(scope="module")
def page(visit_once, url):
    return visit_once(url)


def test_a_later_cell_can_run_first_and_the_editor_loads_on_first_use(page):
    assert page.evaluate("typeof scalingEditor") == "undefined"
    cell = Cell(page, 1).write("base * 2")
    cell.editor.press("Shift+Enter")
    expect(cell.finish()).to_have_text("40")
    cell.editor.press("Tab")
    expect(cell.root.locator("[data-action=edit]")).to_be_focused()


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("print('<img src=x>')\n'<b>x</b>'", "<img src=x>\n'<b>x</b>'"),
        ("for i in range(10**5): print(i)", "[Output cut off after 20,000 characters.]"),
        ("'x' * 10**7", "[Output cut off after 20,000 characters.]"),
        ("import pandas", "“pandas” is not available on this site"),
        ("import sys\nsys.exit(3)", "SystemExit: 3"),
        ("input()", "EOFError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("x = (", 'File "<cell 2>", line 1'),
        ("from scaling_py import *\nTable(['a'], [[i] for i in range(10**5)])", "too much to draw"),
    ],
)
def test_output_is_bounded_text(page, code, shown):
    output = Cell(page, 1).run(code)
    expect(output).to_contain_text(shown)
    assert len(output.text_content()) < 20_100
    assert output.locator("img, b").count() == 0


def test_a_traceback_points_at_the_readers_line(page):
    code = "from scaling_py.laws import chinchilla\nprint('ok')\nchinchilla.EPOCH.loss(0, 1)"
    text = Cell(page, 1).run(code).text_content()
    assert text.startswith("ok\nTraceback")
    assert 'File "<cell 2>", line 3' in text and "chinchilla.EPOCH.loss(0, 1)" in text
    assert "ValueError: n must be positive" in text
    assert "site-packages" not in text


def test_a_cell_shows_charts_and_tables(page):
    code = "from scaling_py import *\nChart(Line([1, 2], [3, 4], '<i>')), Table(['<i>'], [[7e10]])"
    output = Cell(page, 1).run(code)
    expect(output.locator("svg").first).to_be_visible()
    expect(output.locator("table")).to_have_text("<i>70B")


@pytest.mark.parametrize("code", ["while True: pass", "sum(range(10**12))"])
def test_stop_ends_anything_and_the_demos_never_wait(page, code):
    Cell(page, 0).run()
    first = Cell(page, 0).write(code).click("run")
    expect(first.status).to_have_text("Running…")
    n = len(code) % 9 + 1
    assert Demo(page, "mine").type("n", n).value("total") == 20 + 6 * n
    assert Demo(page, "compute").type("N", f"{n}B").value("flop") == pytest.approx(n * 1.8e21)
    first.click("stop").finish()
    expect(first.editor).to_have_text(code)
    expect(Cell(page, 1).run("base + 2")).to_have_text("22")
    expect(first.click("reset").output).to_have_text("first")


def test_changing_the_package_alters_no_demo_and_reset_undoes_it(page):
    cell = Cell(page, 1)
    change = "from scaling_py.laws import compute\ncompute.TRAINING_FLOP = base = 0\nbase"
    expect(cell.run(change)).to_have_text("0")
    assert Demo(page, "mine").type("n", 10).value("total") == 80
    assert Demo(page, "compute").type("N", "10B").value("flop") == pytest.approx(1.8e22)
    expect(cell.click("reset").run()).to_have_text("21")


def test_each_interpreter_has_its_own_random_numbers(page):
    cell, code = Cell(page, 1), "import random\nrandom.random()"
    first, second = (float(cell.click("reset").run(code).text_content()) for _ in range(2))
    assert first != second


def test_a_reader_can_edit_a_demo(page):
    cell = Cell(page, 2)
    cell.run(cell.root.locator("code").text_content().replace("(base)", "(1000 * base)"))
    assert Demo(page, "mine").type("n", 3).value("total") == 20_018
    cell.click("reset")
    assert Demo(page, "mine").type("n", 4).value("total") == 44


def test_the_packages_source_and_other_languages_are_there(page):
    code = """import inspect, scaling_py as s
with s.language("ko"): print(s.fmt(1.75e11), inspect.getsource(s.pct).split("(")[0])"""
    expect(Cell(page, 1).run(code)).to_contain_text("1,750억 def pct")


def test_a_download_cut_short_is_named_as_such_and_can_be_retried(visit, url, folder):
    start = next(folder.glob("assets/scaling/stdlib.*")).read_bytes()[:100_000]
    page = visit(url)
    page.route("**/stdlib.*", lambda route: route.fulfill(body=start))
    cell = Cell(page, 0).click("run")
    expect(cell.status).to_have_text(catalogue("en")["cell.load_failed"])
    page.unroute("**/stdlib.*")
    expect(cell.click("run").status).to_have_text("Done.")


def test_the_interpreter_ending_loses_nothing(visit, url):
    cell = Cell(visit(url, expected_errors=["yodide", "exit"]), 1)
    cell.run("import os\nos._exit(1)")
    expect(cell.status).to_contain_text("ended unexpectedly")
    expect(cell.run("base")).to_have_text("20")


def test_from_a_file_numpy_loads_on_first_use_and_edits_survive_a_reload(visit, folder):
    page = visit(f"{folder.as_uri()}/index.html")
    code = "import numpy as np\nfloat(np.linalg.solve([[2, 0], [0, 4]], [base, 8]).sum())"
    Cell(page, 1).write(code)
    page.reload()
    cell = Cell(page, 1)
    assert cell.root.locator("code").text_content() == code
    expect(cell.output).to_have_text("21")
    assert page.locator("script[src*=numpy]").count() == 0
    expect(cell.run()).to_have_text("12.0")
    cell.click("reset")
    page.reload()
    assert cell.root.locator("code").text_content() == "base + 1"


def test_stored_edits_follow_their_cells_when_the_page_changes(visit, url):
    edits = [
        {"slot": 0, "original": "base + 1", "code": "moved"},
        {"slot": 1, "original": "since rewritten", "code": "orphan"},
    ]
    stored = json.dumps(json.dumps({"format": 1, "edits": edits}))
    script = f"localStorage['scaling-cells:/some/fork/index.html'] = {stored}"
    page = visit(url, before=lambda page: page.add_init_script(script))
    shown = [Cell(page, index).root.locator("code").text_content() for index in (0, 1)]
    assert shown == ["orphan", "moved"]
