"""Programs, links and saved fits made for a release keep working. `surface.py` recorded it."""

import importlib
import json
from functools import reduce
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scaling_py import demos
from scaling_py.fit.report import saved
from scaling_site import runs
from scaling_site.cache import cache_root
from scaling_site.cli import app
from tests.release import surface
from tests.support.runs import using

HERE = Path(__file__).parent
RELEASES = {path.stem: json.loads(path.read_bytes()) for path in sorted(HERE.glob("???????.json"))}
DEMOS = [(release, name) for release, record in RELEASES.items() for name in record["demos"]]
every_release = pytest.mark.parametrize("release", RELEASES)


def takes_the_same_calls(old, new):
    """The old arguments are there in their order, and each new one can be left out."""
    added = [one for one in new if one not in old]
    by_position = [one for one in old if "POSITIONAL" in one]
    return (
        set(old) <= set(new)
        and new[: len(by_position)] == by_position
        and all(" = " in one or "VAR_" in one for one in added)
    )


@every_release
def test_every_public_name_takes_the_arguments_that_it_took(release):
    changed = []
    for path, old in RELEASES[release]["names"].items():
        module, _, name = path.partition(":")
        thing = reduce(getattr, name.split("."), importlib.import_module(module))
        if old is not None and not takes_the_same_calls(old, surface.arguments(thing)):
            changed.append((path, old, surface.arguments(thing)))
    assert changed == []


@every_release
def test_every_command_keeps_its_flags_and_their_defaults(release):
    now = surface.commands()
    for name, flags in RELEASES[release]["commands"].items():
        assert flags.items() <= now[name].items(), name


@pytest.fixture
def simulated_runs(monkeypatch):
    """It lasts for one test, or the site that all tests share could be built from these runs."""
    monkeypatch.setenv("SCALING_DATA_DIR", str(HERE))
    yield from using(monkeypatch, SCALING_RUNS=runs.prepare(cache_root() / "runs"))


@pytest.mark.parametrize(("release", "name"), DEMOS)
def test_a_link_to_a_demo_gives_the_numbers_that_it_gave(simulated_runs, release, name):
    demo, old = demos.load(name), RELEASES[release]["demos"][name]
    assert old["defaults"].items() <= demo.defaults.items()
    for control, values in old["ranges"].items():
        assert [demo.controls[control].read(value) for value in values] == values
    parts = [part.data for part in demo(**old["link"]["values"]).parts]
    shown = {part["name"]: part["value"] for part in parts if part["kind"] == "readout"}
    expected = old["link"]["readouts"]
    assert {key: shown[key] for key in expected} == pytest.approx(expected, rel=1e-5)


def test_every_page_keeps_its_heading_ids_and_its_demos_starting_values(site):
    now = surface.pages(site)
    for release, record in RELEASES.items():
        for page, old in record["pages"].items():
            assert set(old["ids"]) <= set(now[page]["ids"]), (release, page)
            if release == "05eb1fd" and page.endswith("index.html"):
                continue  # That home page's demo has moved; tests/browser follows a link to it.
            for key, values in old["demos"].items():
                assert values.items() <= now[page]["demos"][key].items(), (release, page, key)


@every_release
def test_a_saved_fit_gives_the_plan_that_it_gave(release):
    path = HERE / f"{release}-fit-grid.json"
    done = CliRunner().invoke(app, ["plan", "--law", str(path), "--budget", "1e22", "--json"])
    assert done.exit_code == 0, done.output
    plan, old = json.loads(done.stdout), json.loads(path.read_bytes())["allocation"]
    for name in ("N", "D", "loss"):
        assert plan[name] == pytest.approx(old[name])
    assert plan["intervals"]["N"] == pytest.approx(old["intervals"]["N"])


@every_release
@pytest.mark.parametrize("name", ["grid", "ladder"])
def test_a_saved_fit_opens_whole(release, name):
    text = (HERE / f"{release}-fit-{name}.json").read_text("utf-8")
    old, again = json.loads(text), json.loads(saved.dumps(saved.loads(text)))
    assert old.keys() <= again.keys()
    for key in ("format", "rows", "columns", "params", "objective", "skipped", "left_out"):
        assert again[key] == old[key], key
    for key in ("options", "evidence", "runs", "draws", "holdout"):
        assert (old[key] or {}).items() <= (again[key] or {}).items(), key
