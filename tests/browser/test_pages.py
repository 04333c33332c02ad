"""Every page that has demos is whole without JavaScript, and Pyodide agrees with the build."""

import ast
import json

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from scaling_py import demos
from tests.support.demos import PATIENCE, Demo
from tests.support.edited import edited_package
from tests.support.sites import LANGUAGES, build, make_project, page_path, serve

PAGES = ("index", "scaling-laws", "replication", "beyond", "playground")
READOUTS = """(outputs) => outputs.map((output) => [
  output.closest('[data-demo]').id, output.dataset.readout, output.textContent, output.dataset.value
])"""


def readouts(page):
    return page.locator("[data-demo] output[data-readout]").evaluate_all(READOUTS)


@pytest.mark.parametrize(
    ("name", "lang", "scheme"),
    [
        *(("scaling-laws", lang, "http") for lang in ("en", "ja")),
        ("scaling-laws", "ko", "file"),
        ("index", "ko", "http"),
        ("replication", "ja", "file"),
        ("beyond", "ko", "http"),
        ("playground", "ja", "file"),
    ],
)
def test_live_results_equal_the_prebuilt_ones(visit, site_url, file_url, name, lang, scheme):
    url = (site_url if scheme == "http" else file_url) + page_path(name, lang)
    static = visit(url, java_script_enabled=False)
    prebuilt = readouts(static)
    for demo in static.locator("[data-demo]").all():
        assert demo.get_attribute("data-state") == "static"
        expect(demo.locator("svg").first).to_be_visible()
    loaded = []
    page = visit(url, before=lambda page: page.on("request", lambda one: loaded.append(one.url)))
    expect(page.locator("[data-demo]:not([data-state=live])")).to_have_count(0, timeout=PATIENCE)
    live = readouts(page)
    assert any("snapshot" in name for name in loaded)
    assert [name for name in loaded if "stdlib" in name or "numpy" in name] == []
    assert prebuilt and [row[:3] for row in live] == [row[:3] for row in prebuilt]
    assert [float(row[3] or 0) for row in live] == pytest.approx(
        [float(row[3] or 0) for row in prebuilt], rel=1e-6
    )


@pytest.mark.parametrize("lang", LANGUAGES)
def test_show_the_python_reproduces_every_demos_readouts(site, lang):
    seen = set()
    for name in PAGES:
        soup = BeautifulSoup((site / page_path(name, lang)).read_text("utf-8"), "html.parser")
        for demo in soup.select("[data-demo]"):
            if "handle" in json.loads(demo["data-spec"]):
                continue
            seen.add(demo["data-demo"])
            shown = {
                output["data-readout"]: float(output["data-value"])
                if output["data-value"]
                else None
                for output in demo.select("output[data-readout]")
            }
            assert "scaling_py.demos" not in demo.select_one("[data-cell] code").get_text()
            result = ast.literal_eval(demo.select_one("[data-cell-output]").get_text())
            assert result == pytest.approx(shown)
    assert seen == set(demos.names())


@pytest.mark.parametrize("name", ["scaling-laws", "playground"])
def test_the_runtime_is_within_its_budget_and_comes_once(visit, site, name):
    with serve(site, realistic=True) as server:
        page = visit(server.url + page_path(name))
        expect(page.locator("[data-demo]:not([data-state=live])")).to_have_count(
            0, timeout=PATIENCE
        )
        assert 5e6 < sum(size for path, size in server.sent if ".payload." in path) <= 7.5e6
        server.sent.clear()
        page.goto(server.url + page_path("index"))
        expect(page.locator("[data-demo]")).to_have_attribute("data-state", "live")
        assert [path for path, _ in server.sent if ".payload." in path] == []


def test_a_demo_may_use_labels_runs_and_numpy_as_it_is_imported(visit, tmp_path):
    names = ("early-label", "early-runs", "early-numpy")
    pages = {"en/index.md": "# Early\n" + "".join(f"\n```demo {name}\n```\n" for name in names)}
    project = make_project(tmp_path / "project", pages)
    site = build(project, tmp_path / "site", env=edited_package(tmp_path / "edited"))
    built = BeautifulSoup((site / "ko/index.html").read_bytes(), "html.parser")
    page = visit((site / "ko/index.html").as_uri())
    for name in names:
        assert Demo(page, name).type("x", 2).value("early") == 2
    expect(page.locator("output")).to_have_text(["1,750억", built.select("output")[1].text, "10"])
