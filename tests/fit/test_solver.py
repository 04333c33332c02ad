"""The solver and the bootstrap on simulated runs, with SciPy as the judge."""

import math
import random
from itertools import islice, product

import numpy as np
import pytest
from scipy.optimize import least_squares, linprog, minimize_scalar
from scipy.special import huber
from scipy.stats import norm

from scaling_py import fit
from scaling_py.laws.chinchilla import Law

CONSTANTS = ("E", "A", "B", "alpha", "beta")


def simulate(seed, rows, noise):
    rng = random.Random(seed)
    alpha, beta = rng.uniform(0.15, 0.7), rng.uniform(0.15, 0.7)
    A, B = rng.uniform(0.2, 1) * 1e8**alpha, rng.uniform(0.2, 1) * 1e10**beta
    law = Law(rng.uniform(0.5, 3), A, B, alpha, beta)
    n = [10 ** rng.uniform(7, 10) for _ in range(rows)]
    d = [size * 10 ** rng.uniform(0, 3) for size in n]
    loss = [law.loss(*run) * math.exp(rng.gauss(0, noise)) for run in zip(n, d, strict=True)]
    return law, (n, d, loss)


def errors(law, n, d, loss):
    return np.log(law.E + law.A / np.power(n, law.alpha) + law.B / np.power(d, law.beta)) - np.log(
        loss
    )


def scipy_objective(n, d, loss, exponents):
    x, y = np.log(n) - np.log(n).mean(), np.log(d) - np.log(d).mean()

    def residuals(p):
        return np.log((p[0] + p[1] * np.exp(-p[3] * x) + p[2] * np.exp(-p[4] * y)) / loss)

    bounds = [0, 0, 0, 0.01, 0.01], [np.inf, np.inf, np.inf, 2, 2]
    options = {"bounds": bounds, "loss": "huber", "f_scale": 1e-3, "max_nfev": 150}
    return min(least_squares(residuals, [1, 1, 1, *e], **options).cost for e in exponents)


@pytest.mark.parametrize("seed", range(20))
def test_recovers_a_law_from_exact_runs(seed):
    law, runs = simulate(seed, rows=8 + 7 * seed, noise=0)
    for found in (fit.fit_chinchilla(*runs), fit.fit_likelihood(*runs)):
        for name in CONSTANTS:
            assert getattr(found, name) == pytest.approx(getattr(law, name), rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_is_no_worse_than_scipy_on_noisy_runs(seed):
    law, runs = simulate(seed, rows=(12, 40, 150)[seed % 3], noise=0.01)
    found = fit.fit_chinchilla(*runs)
    assert found.objective == pytest.approx(huber(1e-3, errors(found, *runs)).sum(), rel=1e-9)
    starts = [(law.alpha, law.beta), (0.1, 0.8), (0.8, 0.1)]
    assert found.objective <= scipy_objective(*runs, starts) * (1 + 1e-6)


def test_a_long_table_with_wild_rows_gives_its_law():
    law, (n, d, loss) = simulate(1, rows=6000, noise=0.005)
    loss[::97] = [50.0] * len(loss[::97])
    loss[0] = 1e-4
    found = fit.fit_chinchilla(n, d, loss)
    assert (found.E, found.alpha, found.beta) == pytest.approx((law.E, law.alpha, law.beta), 0.02)


def test_units_change_only_the_coefficients():
    _, (n, d, loss) = simulate(2, rows=60, noise=0.01)
    plain = fit.fit_chinchilla(n, d, loss)
    scaled = fit.fit_chinchilla(np.array(n) / 1e9, iter(d), tuple(100 * x for x in loss))
    assert (scaled.alpha, scaled.beta) == pytest.approx((plain.alpha, plain.beta), rel=1e-5)
    assert scaled.loss(70, 1e12) == pytest.approx(100 * plain.loss(70e9, 1e12), rel=1e-5)


def test_names_the_constants_that_a_bound_holds():
    n, d = zip(*product([1e7, 1e8, 1e9, 1e10], [1e9, 1e10, 1e11]), strict=True)
    no_floor = [30 / x**0.2 + 90 / y**0.2 - 0.5 for x, y in zip(n, d, strict=True)]
    assert fit.fit_chinchilla(n, d, no_floor).at_bound == ("E",)
    assert "beta" in fit.fit_chinchilla(n, d, [2 + 400 / x**0.3 for x in n]).at_bound


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_degenerate_tables_fit_at_least_as_well_as_a_constant(seed):
    rng = random.Random(seed)
    rows = rng.choice([5, 6, 12])

    def column():
        values = rng.choice([[3.0], [2.0, 3.0], [1e7, 1e8, 1e9], [1e-30, 1.0, 1e40]])
        return rng.choices(values, k=rows)

    n, d, loss = column(), column(), column()
    flat = huber(1e-3, np.log(loss) - np.median(np.log(loss))).sum()
    assert fit.fit_chinchilla(n, d, loss).objective <= flat * 1.001 + 1e-12
    assert fit.fit_compute(n, loss).objective <= flat * 1.001 + 1e-12
    assert math.isfinite(fit.fit_likelihood(n, d, loss).objective)
    assert all(math.isfinite(f.objective) for f in fit.bootstrap(n, d, loss, resamples=3))


def test_recovers_a_law_of_compute():
    c = [10.0**power for power in range(17, 24)]
    found = fit.fit_compute(c, [1.8 + 1000 / x**0.15 for x in c])
    assert (found.E, found.A, found.alpha) == pytest.approx((1.8, 1000, 0.15), rel=1e-6)
    assert found.loss(1e26) == pytest.approx(1.8 + 1000 / 1e26**0.15)


@pytest.mark.parametrize("bad", [0, -1, math.nan, math.inf, 1e200, 10**400, "3", None])
@pytest.mark.parametrize("name", ["n", "d", "loss"])
def test_a_bad_value_is_named(name, bad):
    columns = {key: [1, 2, 3, 4, 5] for key in ("n", "d", "loss")} | {name: [1, 2, bad, 4, 5]}
    with pytest.raises(ValueError, match=rf"^{name}\[2\] must be a positive number"):
        fit.fit_chinchilla(**columns)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit.fit_chinchilla([1] * 5, [1] * 6, [1] * 5), "n has 5, d has 6"),
        (lambda: fit.fit_chinchilla([1] * 4, [1] * 4, [1] * 4), "at least 5"),
        (lambda: fit.fit_chinchilla(1e9, [1] * 5, [1] * 5), "n must be a sequence"),
        (lambda: fit.bootstrap(*[[1] * 5] * 3, groups="ab"), "groups"),
        (lambda: fit.bootstrap(*[[1] * 5] * 3, resamples=-1), "resamples"),
        (lambda: fit.interval([]), "empty"),
        (lambda: fit.interval([1, 2], 95), "level"),
        (lambda: fit.standard_error([1]), "at least 2"),
    ],
)
def test_bad_arguments_are_refused_at_once(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_log_likelihood_is_that_of_the_best_scale():
    law, runs = simulate(3, rows=50, noise=0.02)
    r, delta = errors(law, *runs), 1e-3
    total = math.sqrt(math.tau) * (2 * norm.cdf(delta) - 1) + 2 * math.exp(-(delta**2) / 2) / delta
    best = minimize_scalar(
        lambda s: huber(delta, r / math.exp(s)).sum() + len(r) * (s + math.log(total)), (-12, -10)
    )
    assert fit.log_likelihood(law, *runs) == pytest.approx(-best.fun, abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_no_linear_program_improves_on_the_likelihood_fit(seed):
    _, (n, d, loss) = simulate(seed, rows=(20, 110)[seed % 2], noise=0.005)
    law = fit.fit_likelihood(n, d, loss)
    r, u, v = errors(law, n, d, loss), law.A / np.power(n, law.alpha), law.B / np.power(d, law.beta)
    slopes = np.array([law.E + 0 * u, u, v, -u * np.log(n), -v * np.log(d)]) / (law.E + u + v)
    eye = np.eye(len(r))
    best = linprog(
        [0] * 5 + [1] * 2 * len(r),
        A_eq=np.hstack([slopes.T, eye, -eye]),
        b_eq=-r,
        bounds=[(-1e-4, 1e-4)] * 5 + [(0, None)] * 2 * len(r),
    )
    assert abs(r).sum() == pytest.approx(best.fun, rel=5e-6)


@pytest.mark.parametrize("rows", [14, 150])
def test_a_resample_is_fitted_as_well_as_from_scratch(rows):
    _, runs = simulate(4, rows=rows, noise=0.01)
    rng = random.Random(7)
    for warm in fit.bootstrap(*runs, resamples=8, seed=7):
        drawn = rng.choices(range(rows), k=rows)
        cold = fit.fit_chinchilla(*([column[i] for i in drawn] for column in runs))
        assert warm.objective == pytest.approx(cold.objective, rel=1e-5)


def test_a_seed_fixes_the_resamples_however_many_are_asked_for():
    _, runs = simulate(5, rows=30, noise=0.01)
    few = list(fit.bootstrap(*runs, resamples=3, seed=1))
    assert few == list(islice(fit.bootstrap(*runs, resamples=10**9, seed=1), 3))
    assert few != list(fit.bootstrap(*runs, resamples=3, seed=2))


def test_copies_of_a_run_in_one_group_add_no_certainty():
    _, runs = simulate(6, rows=30, noise=0.01)
    single = fit.bootstrap(*runs, resamples=5)
    copied = fit.bootstrap(*(4 * column for column in runs), resamples=5, groups=4 * [*range(30)])
    assert [f.beta for f in copied] == pytest.approx([f.beta for f in single], rel=1e-4)


def test_summaries_agree_with_numpy():
    values = np.random.default_rng(0).lognormal(size=37)
    assert fit.interval(values, 0.8) == pytest.approx(np.percentile(values, [10, 90]))
    assert fit.standard_error(values) == pytest.approx(np.std(values, ddof=1))
