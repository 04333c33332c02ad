"""Driving a cell through the markup that the site promises."""

from playwright.sync_api import expect

from tests.support.demos import LIGHT, PATIENCE


class Cell:
    def __init__(self, within, index=0):
        self.root = within.locator(f"{LIGHT}[data-cell]").nth(index)
        self.output = self.root.locator("[data-cell-output]")
        self.editor = self.root.locator(".cm-content")
        self.status = self.root.locator(":scope > .sc-toolbar .sc-status")
        self.notes = self.root.locator(":scope > .sc-cell-notes")

    def note(self, name):
        return self.notes.locator(f'[data-note="cell.{name}"]')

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
