"""What every demo does, shown on one whose answer is easy to work out: C = 6ND."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.demos import Demo
from tests.support.sites import LANGUAGES, build, make_project, page_path, save_data, serve

PAGE = """# Controls

```demo compute
```

## Second {#second}

```demo isoflop
```

```quiz
- {question: One, options: [a, b], answer: 2, why: First reason.}
- {question: Two, options: [c, d], answer: 1, why: Second reason.}
```
"""


MESSAGES_TO_WORKERS = """window.messages = [];
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message) {
  messages.push(message);
  post.call(this, message);
};"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    project = make_project(
        tmp_path_factory.mktemp("controls"), {f"{lang}/index.md": PAGE for lang in LANGUAGES}
    )
    return build(project, project / "out", "--strict")


@pytest.fixture(scope="module")
def server(folder):
    with serve(folder) as made:
        yield made


@pytest.fixture(scope="module")
def shared_page(visit_once, server):
    return visit_once(server.url, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def demo(shared_page):
    demo = Demo(shared_page, "compute").settle()
    demo.button("reset").click()
    return demo.settle()


def query(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def expect_query(page, text):
    page.wait_for_function("text => location.search === text", arg=text)


@pytest.mark.parametrize(
    ("text", "n"),
    [
        ("70 b", 7e10),
        ("1조 4,000억", 1.4e12),
        ("７０Ｂ", 7e10),
        ("１ｅ９", 1e9),
        ("10⁹", 1e9),
        ("123,456,789", 123_456_789),
    ],
)
def test_a_typed_value_is_used_exactly(demo, text, n):
    assert demo.type("N", text).value("flop") == pytest.approx(6 * n * 3e11, rel=1e-14)
    expect(demo.field("N")).to_have_value(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "Enter a number"), ("<b>7B7", "“<b>7B7” is not"), ("NaN", "finite"), ("1", "100M to 3T")],
)
def test_a_refused_value_leaves_the_last_good_state(demo, text, words):
    demo.type("N", "1B").type("N", text)
    expect(demo.error("N")).to_contain_text(words)
    expect(demo.field("N")).to_have_attribute("aria-invalid", "true")
    assert demo.value("flop") == pytest.approx(1.8e21)
    expect_query(demo.page, "?compute.N=1e9")
    demo.press("N", "End")
    expect(demo.error("N")).to_be_empty()
    expect(demo.field("N")).to_have_value("3T")


def test_the_enter_that_ends_a_composition_is_not_a_commit(demo):
    demo.field("N").fill("1")
    demo.field("N").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    assert demo.root.get_attribute("aria-busy") == "false"
    expect(demo.error("N")).to_be_empty()
    assert demo.type("N", "10억").value("flop") == pytest.approx(1.8e21)


def test_every_arrow_key_changes_a_whole_number_and_announces_it(demo):
    demo.press("gpus", "Home")
    for count in ("2", "3"):
        demo.press("gpus", "ArrowRight")
        expect(demo.slider("gpus")).to_have_attribute("aria-valuetext", count)


def test_a_share_is_a_percentage_on_screen_and_a_fraction_in_the_address(demo):
    expect(demo.field("mfu")).to_have_value("40%")
    demo.type("mfu", "50%")
    expect_query(demo.page, "?compute.mfu=0.5")
    assert demo.value("days") == pytest.approx(3.15e23 / (1024 * 312e12 * 0.5) / 86400)


def test_under_fast_dragging_only_the_newest_result_is_drawn(demo):
    drawn = demo.root.evaluate(
        """async (root) => {
          const range = root.querySelector('[data-control=N] [type=range]');
          const output = root.querySelector('[data-readout=flop]');
          const drawn = [];
          new MutationObserver(() => drawn.push([+output.dataset.value, range.ariaValueText]))
            .observe(output, {attributeFilter: ['data-value']});
          for (let at = +range.max; at >= 0; at--) {
            range.value = at;
            range.dispatchEvent(new Event('input', {bubbles: true}));
            await new Promise((done) => setTimeout(done, at % 7));
          }
          while (root.ariaBusy === 'true') await new Promise((done) => setTimeout(done));
          return drawn;
        }"""
    )
    assert drawn[-1] == [pytest.approx(1.8e20), "100M"]
    for flop, size in drawn:
        n = float(size[:-1]) * {"M": 1e6, "B": 1e9, "T": 1e12}[size[-1]]
        assert flop == pytest.approx(6 * n * 3e11)


def test_copy_link_and_reset(demo):
    demo.type("D", "1.4T").choose("gpu", "H100")
    demo.button("copy-link").click()
    expect(demo.root.locator(".sc-status").first).to_have_text("Link copied.")
    link = demo.page.evaluate("navigator.clipboard.readText()")
    assert link.endswith("/?compute.D=1.4e12&compute.gpu=H100#demo-compute")
    demo.button("reset").click()
    assert demo.settle().value("flop") == pytest.approx(3.15e23)
    expect(demo.field("D")).to_have_value("300B")
    expect_query(demo.page, "")


def test_show_the_python_follows_the_controls(demo):
    demo.root.get_by_text("Show the Python").click()
    cell = demo.root.locator("[data-cell]")
    expect(cell.locator("[data-cell-output]")).to_contain_text("'flop': 3.15e+23")
    demo.type("N", "2B")
    expect(cell.locator("code")).to_contain_text("N = 2e9")
    expect(cell.locator("[data-cell-output]")).to_be_empty()
    cell.locator("[data-action=run]").click()
    expect(cell.locator("[data-cell-output]")).to_contain_text("'flop': 3.6e+21", timeout=120_000)


def test_the_quiz_scores_first_answers(shared_page):
    quiz = shared_page.locator("[data-quiz]")
    expect(quiz.get_by_text("First reason.")).to_be_hidden()
    for option in "abc":
        quiz.get_by_label(option, exact=True).check()
    expect(quiz.get_by_text("First reason.")).to_be_visible()
    expect(quiz.locator(".sc-score")).to_contain_text("1 / 2")


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_values_survive_a_reload_and_a_change_of_language(visit, server, folder, scheme):
    root = server.url if scheme == "http" else f"{folder.as_uri()}/"
    page = visit(f"{root}index.html?compute.N=1e+9&other=kept")
    Demo(page, "compute").settle().type("D", "2T")
    assert len(page.workers) == 1
    page.reload()
    assert Demo(page, "compute").settle().value("flop") == pytest.approx(1.2e22)
    page.evaluate("location.hash = 'second'")
    page.locator(".md-select button").hover()
    page.locator("a[hreflang=ko]").click()
    page.wait_for_url(f"{root}ko/index.html?*#second")
    assert Demo(page, "compute").settle().value("flop") == pytest.approx(1.2e22)
    expect(Demo(page, "compute").field("D")).to_have_value("2조")
    assert query(page) == {"compute.N": "1e9", "compute.D": "2e12", "other": "kept"}


@pytest.mark.parametrize(("lang", "words"), [("ko", "범위를 벗어났습니다"), ("ja", "範囲外")])
def test_a_bad_value_in_the_address_gets_a_message(visit, server, lang, words):
    address = "?compute.N=-1&compute.D=1T&compute.gpu=<i>TPU&compute.size=3"
    demo = Demo(visit(server.url + page_path("index", lang) + address), "compute").settle()
    expect(demo.error("N")).to_contain_text(words)
    expect(demo.error("gpu")).to_contain_text("<i>TPU")
    expect(demo.root.locator(".sc-status").first).to_contain_text("size")
    assert demo.value("flop") == pytest.approx(6 * 175e9 * 1e12)


def test_a_control_moved_early_shows_progress_and_then_takes_effect(visit, server):
    held = []
    page = visit(server.url, before=lambda page: page.route("**/wasm.*", lambda r: held.append(r)))
    demo = Demo(page, "compute")
    demo.slider("N").press("End")
    expect(demo.root).to_have_attribute("data-state", "loading")
    expect(demo.root).to_have_attribute("aria-busy", "true")
    expect(demo.root.locator("progress")).to_be_visible()
    assert demo.value("flop") == pytest.approx(3.15e23)
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    assert demo.settle().value("flop") == pytest.approx(5.4e24)


@pytest.mark.parametrize("fault", ["missing", "damaged"])
def test_without_the_runtime_the_figures_stay_and_it_can_be_retried(visit, server, fault):
    def answer(route):
        if fault == "missing":
            route.abort()
        else:
            route.fulfill(body='scalingSite.payloads["wasm"]="H4sIAAAA"')

    page = visit(
        server.url, expected_errors=["wasm."], before=lambda page: page.route("**/wasm.*", answer)
    )
    demo = Demo(page, "compute")
    expect(demo.root).to_have_attribute("data-state", "error")
    demo.slider("N").press("End")
    expect(demo.root).to_have_attribute("aria-busy", "false")
    expect(demo.root).to_contain_text("Python could not be started")
    expect(demo.root.locator("svg").first).to_be_visible()
    assert demo.value("flop") == pytest.approx(3.15e23)
    page.unroute("**/wasm.*")
    demo.button("retry").click()
    assert demo.settle().value("flop") == pytest.approx(5.4e24)
    Demo(page, "isoflop").settle()


def test_a_stalled_download_ends_in_a_retry_that_passes_the_cache_by(visit, server, folder):
    boot = next(folder.glob("assets/scaling/boot.*")).read_text("utf-8")
    assert boot.count("3e4") == 1
    held = []

    def stall(page):
        hasty = {"body": boot.replace("3e4", "500"), "content_type": "text/javascript"}
        page.route("**/boot.*", lambda route: route.fulfill(**hasty))
        page.route("**/snapshot.*", lambda route: held.append(route))
        page.add_init_script(MESSAGES_TO_WORKERS)

    page = visit(server.url, before=stall, expected_errors=["snapshot."])
    demo = Demo(page, "compute")
    expect(demo.root).to_have_attribute("data-state", "error")
    page.unroute_all()
    demo.button("retry").click()
    assert demo.settle().value("flop") == pytest.approx(3.15e23)
    modes = page.evaluate("messages.filter((m) => m.payload === 'snapshot').map((m) => m.cache)")
    assert (modes[0], modes[-1]) == ("default", "reload")


def test_with_save_data_python_waits_for_a_touch(visit, server):
    server.sent.clear()
    page = visit(server.url, before=save_data)
    page.wait_for_load_state("networkidle")
    assert [path for path, _ in server.sent if "payload" in path] == []
    demo = Demo(page, "compute")
    assert demo.root.get_attribute("data-state") == "static"
    assert demo.press("N", "Home").value("flop") == pytest.approx(1.8e20)
    Demo(page, "isoflop").settle()
