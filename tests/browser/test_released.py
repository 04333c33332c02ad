"""Links, cell edits and the fit page's work, just as releases stored them, open today."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.cells import Cell
from tests.support.demos import PATIENCE, Demo
from tests.support.sites import ROOT

FIRST_CELL = """from scaling_py.laws import kaplan

for n in (1e6, 1e7, 1e8, 1e9):  # parameters, without embeddings
    print(f"N = {n:.0e}   L = {kaplan.L_N(n):.3f}")

kaplan.L_N.loss_ratio(10)  # the effect of ten times as many"""


def test_a_link_opens_with_its_values(visit, site_url):
    query = "isoflop.C=5.76e22&isoflop.law=epoch&compute.N=7e10&compute.D=1.4e12&compute.gpu=H100"
    page = visit(f"{site_url}ko/scaling-laws.html?{query}#demo-isoflop")
    # FACTS.md: Epoch's law gives 72.25B at ten times this budget, and its exponent is 0.5126.
    assert Demo(page, "isoflop").settle().value("n_opt") == pytest.approx(
        72.25e9 / 10**0.5126, rel=1e-3
    )
    seconds = 6 * 7e10 * 1.4e12 / (1024 * 989e12 * 0.4)
    assert Demo(page, "compute").settle().value("days") == pytest.approx(seconds / 86400)


def test_a_stored_edit_opens_in_its_cell(visit, site_url):
    edit = {"slot": 0, "original": FIRST_CELL, "code": "6 * 7"}
    stored = json.dumps(json.dumps({"format": 1, "edits": [edit]}))
    script = f"localStorage['scaling-cells:/some/fork/playground.html'] = {stored}"
    page = visit(f"{site_url}playground.html", before=lambda page: page.add_init_script(script))
    expect(Cell(page).root.locator("code")).to_have_text("6 * 7")
    expect(Cell(page).run()).to_have_text("42")


def test_the_fit_pages_stored_work_opens_with_its_answers(visit, site_url):
    stored = (ROOT / "tests/release/e6b0310-fit-page.json").read_text("utf-8")
    script = f"Object.assign(sessionStorage, {stored})"
    page = visit(f"{site_url}fit.html", before=lambda page: page.add_init_script(script))
    expect(page.locator(".fit-title")).to_contain_text("runs.csv", timeout=PATIENCE)
    expect(page.locator("[name=table]")).to_have_value("my notes")
    expect(page.locator("[name=budget]")).to_have_value("3e21")
    # The stored file's runs follow this law, and the stored question is about 7B and 140B.
    predicted = page.locator("[data-panel=predict] [data-readout=loss]").get_attribute("data-value")
    assert float(predicted) == pytest.approx(2 + 300 / 7e9**0.3 + 900 / 140e9**0.35, rel=1e-4)
