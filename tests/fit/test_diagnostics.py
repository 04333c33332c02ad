"""Each warning fires on runs made to deserve it, and on the published tables that do."""

import math
import random
import re

import pytest

from tests.fit.made_up import GRID, SIZES, fitted, said, table, truth
from tests.fit.real_tables import real_table


def test_good_runs_get_no_warning_and_the_true_allocation():
    fit = fitted(table(noise=0))
    assert (fit["warnings"], fit["verdict"]["level"]) == ([], "well-determined")
    # The optimum by brute force, in steps of 0.1%.
    best = min((1e9 * 1.001**k for k in range(4000)), key=lambda n: truth(n, 1e22 / 6 / n))
    plan = fit["allocation"]
    assert plan["N"] == pytest.approx(best, rel=2e-3)
    assert 6 * plan["N"] * plan["D"] == pytest.approx(1e22)
    assert plan["extrapolation"]["compute"] == pytest.approx(1e22 / (6 * 135 * SIZES[-1] ** 2))


def test_the_held_out_runs_are_the_largest_fifth_and_are_not_fitted():
    large = sorted(GRID, key=math.prod)[-6:]
    source = table(law=lambda n, d: truth(n, d) / (1.03 if (n, d) in large else 1), noise=0)
    held = fitted(source, bootstrap=0)["holdout"]
    assert held["rows"] == 6
    assert [held["mean_error"], held["bias"]] == pytest.approx([0.03, 0.03], abs=1e-5)


@pytest.mark.parametrize(
    ("source", "code", "words", "planned"),
    [
        (table(GRID[::3]), "few-rows", "Only 10 distinct", True),
        (table([(1e8, 1e9 * 1.4**k) for k in range(20)]), "few-rows", "three model sizes", False),
        (table([(n, 3e11) for n in SIZES]), "few-rows", "three token counts", False),
        (table([(n, 1e19 / n) for n in SIZES]), "few-rows", "one budget", False),
        (table([(n, 20 * n) for n in SIZES]), "fixed-ratio", "about 20", False),
        (table([(n, 5e3 * n**0.74) for n in SIZES]), "fixed-ratio", "in step", False),
        (table(law=lambda n, d: truth(n, d) - 1.8), "floor-unidentified", "Do not quote", True),
        (table(law=lambda n, d: truth(n, 1e12), noise=0), "exponent-at-bound", "β", None),
        (table(GRID * 2), "repeated-cells", "56 rows but only 28.*--best-per-cell", True),
        (table() + "a,1e8,2e9,9\n", "outliers", "line 30.*--drop-worst 1", True),
        (table(noise=0.08), "poor-fit", "misses the typical run", None),
        (table([(n / 1e6, d / 1e9) for n, d in GRID]), "suspect-units", "params \\(M\\)", False),
    ],
    ids=lambda value: str(value)[:18].replace("\n", " "),
)
def test_warnings(source, code, words, planned):
    fit = fitted(source, bootstrap=0)
    assert re.search(words, said(fit)[code])
    assert fit["rows"] == source.count("\n") - 1
    assert planned is None or (fit["allocation"] is not None) == planned


def test_a_fixed_ratio_gets_loss_against_compute():
    source = table([(n, 20 * n) for n in SIZES], lambda n, d: 1.5 + 900 / (6 * n * d) ** 0.15, 0)
    curve = fitted(source)["compute_law"]
    assert curve["params"] == pytest.approx({"E": 1.5, "A": 900, "alpha": 0.15}, rel=1e-3)
    assert curve["prediction"]["loss"] == pytest.approx(1.5 + 900 / 1e22**0.15, rel=1e-4)


def test_mixed_corpora_are_found_though_they_share_no_pair():
    web = table(tag=lambda n, d: "web")
    code = table(
        [(1.3 * n, d) for n, d in GRID], lambda n, d: 0.98 * truth(n, d), 0.002, lambda *_: "code"
    )
    assert "--where name=web or --where name=code" in said(fitted(web + code))["poor-fit"]


def test_resampling_whole_runs_allows_for_their_shared_luck():
    rng = random.Random(0)
    luck = {1e7 * 1.6**k: math.exp(rng.gauss(0, 0.01)) for k in range(12)}
    pairs = [(n, 1e9 * 1.6**k) for n in luck for k in range(12)]
    source = table(pairs, lambda n, d: truth(n, d) * luck[n], 0.0005, lambda n, d: f"run {n:.0f}")
    by_row, by_run = fitted(source), fitted(source, run="name")
    assert (by_row["evidence"]["run"], by_run["evidence"]["run"]) == ("name", "")
    (a, b), (c, d) = by_row["intervals"]["alpha"], by_run["intervals"]["alpha"]
    assert d - c > 1.3 * (b - a)


@pytest.mark.parametrize(
    ("heading", "checkpoints"), [("model", ""), ("name", ""), ("h", ""), ("run_id", "run_id")]
)
def test_finished_runs_of_one_architecture_are_not_checkpoints(heading, checkpoints):
    source = table(tag=lambda n, d: f"size {n:.0f}").replace("name", heading, 1)
    assert fitted(source, bootstrap=0)["evidence"]["run"] == checkpoints


def test_a_column_of_steps_makes_a_models_rows_checkpoints():
    source = table(tag=lambda n, d: f"size {n:.0f},{d / 1e6:.0f}").replace("name", "model,step", 1)
    assert fitted(source, bootstrap=0)["evidence"]["run"] == "model"


@pytest.mark.parametrize(
    ("times", "level", "codes"),
    [(10, "well-determined", []), (300, "usable", []), (94_000, "doubtful", ["far-extrapolation"])],
)
def test_the_verdict_weighs_how_far_the_plan_lies(times, level, codes):
    fit = fitted(table(noise=0), budget=times * 6 * 135 * SIZES[-1] ** 2)
    assert (fit["verdict"]["level"], list(said(fit))) == (level, codes)
    assert (f"factor of {times:,}" in fit["verdict"]["message"]) == (times > 10)


@pytest.mark.parametrize(("factor", "words"), [(0.985, "too high"), (1.015, "too low")])
def test_held_out_errors_of_one_sign_lower_the_verdict(factor, words):
    large = sorted(GRID, key=math.prod)[-6:]
    fit = fitted(table(law=lambda n, d: truth(n, d) * (factor if (n, d) in large else 1), noise=0))
    assert words in said(fit)["one-sided-errors"]
    assert fit["verdict"]["level"] != "well-determined"


def test_a_good_ladder_has_a_verdict_of_its_own():
    source = table([(n, 20 * n) for n in SIZES], lambda n, d: 1.5 + 900 / (6 * n * d) ** 0.15, 1e-4)
    fit = fitted(source)
    assert list(said(fit)) == ["fixed-ratio"]
    assert fit["verdict"]["level"] == "usable"
    assert "L(C)" in fit["verdict"]["message"]
    assert fit["exponent"] == {"parametric": None, "isoflop": None, "envelope": None}


def test_exchanged_columns_are_unreliable_however_well_they_fit():
    fit = fitted(table([(d, n) for n, d in GRID], lambda d, n: truth(n, d), noise=0))
    assert (fit["verdict"]["level"], fit["allocation"]) == ("unreliable", None)
    assert "suspect-units" in said(fit)


@pytest.mark.slow
def test_the_intervals_cover_the_truth():
    """A small version of benchmarks/interval_coverage.py."""
    true = {"E": 1.8, "A": 480, "B": 2100, "alpha": 0.35, "beta": 0.37}
    fits = [fitted(table(GRID, noise=0.004, seed=s), bootstrap=80, seed=s) for s in range(15)]
    hits = [low <= true[k] <= high for fit in fits for k, (low, high) in fit["intervals"].items()]
    assert sum(hits) >= 0.9 * len(hits)


EPOCH, GADRE = "epoch_chinchilla.csv", "gadre_overtraining.csv"
REPEATS, SWEEP = "muennighoff_datablations.csv", "steplaw_dense.csv"
RPJ = "dataset_name=rpj"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "rows", "objective", "says"),
    [
        (EPOCH, {"drop_worst": 5}, 240, 1.018274e-3, {"verdict": "Well determined"}),
        (EPOCH, {}, 245, 1.826011e-3, {"outliers": "lines 2, 3, 4, 5, 6.*β from 0.453 to 0.367"}),
        (GADRE, {"where": (RPJ,)}, 35, 4.265108e-4, {"verdict": "Usable.*fix E.* loosely"}),
        (GADRE, {}, 104, 1.995626e-3, {"repeated-cells": f"3 values.*--where {RPJ}"}),
        (GADRE, {"where": (RPJ, "chinchilla_multiplier=1")}, 6, None, {"fixed-ratio": "L\\(C\\)"}),
        (REPEATS, {}, 296, 2.901199e-2, {"poor-fit": "repeat their data.*does not apply"}),
        (
            REPEATS,
            {"where": ("tokens<=unique_tokens",)},
            *(41, 9.496429e-4, {"verdict": "Usable.*α.* loosely"}),
        ),
        ("porian_rw_tuned.csv", {}, 121, 6.693239e-3, {"poor-fit": "one token per.*curves"}),
        (
            SWEEP,
            {"loss": "smooth loss", "bootstrap": 0},
            *(1911, 0.2085819, {"repeated-cells": "1,911 rows but only 17.*--best-per-cell"}),
        ),
        (
            SWEEP,
            {"loss": "smooth loss", "best_per_cell": True, "bootstrap": 0},
            *(17, 4.053249e-5, {"floor-unidentified": "0 in [123]\\d% of resamples"}),
        ),
        ("cerebras_gpt.csv", {}, 7, None, {"fixed-ratio": "L\\(C\\)", "floor-unidentified": "0"}),
    ],
)
def test_published_tables(name, options, rows, objective, says):
    """The objectives are SciPy's, from the 4,500 starts that Hoffmann et al. used."""
    fit = fitted(real_table(name).read_bytes(), **{"bootstrap": 200} | options)
    texts = said(fit) | {"verdict": fit["verdict"]["message"]}
    assert (fit["rows"], fit["skipped"]) == (rows, [])
    for code, words in says.items():
        assert re.search(words, texts[code])
    if objective is None:
        assert fit["allocation"] is None
        assert fit["compute_law"]["prediction"]["loss"] < min(fit["runs"]["loss"]) * 1.2
    else:
        assert fit["objective"] == pytest.approx(objective, rel=2e-6)
    if rows == 240:
        assert fit["warnings"] == []
