"""No test finds what another one left in a profile that they use in turn."""

import pytest

from tests.support.controls_site import controls_site
from tests.support.sites import serve


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_nothing_stored_outlasts_a_loan(profiles, built_once, scheme):
    folder = controls_site(built_once)
    with serve(folder) as server:
        url = f"{server.url}moved.html" if scheme == "http" else (folder / "moved.html").as_uri()
        for _ in range(2):
            with profiles.borrow() as profile:
                page = profile.new_page()
                page.goto(url)
                assert page.evaluate("[localStorage.left, sessionStorage.left]") == [None, None]
                page.evaluate("localStorage.left = sessionStorage.left = 'behind'")
                if scheme == "http":
                    assert page.evaluate("caches.keys()") == []
                    page.evaluate("caches.open('left').then(() => {})")
            assert page.is_closed()
