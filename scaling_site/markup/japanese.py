"""In Japanese, a line break in the source is not a space."""

import re
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

# A break between two Latin words, as in a paper's title, still separates them.
_BREAK = re.compile(r"(?<![!-~ \t])[ \t]*\n[ \t]*|[ \t]*\n[ \t]*(?![!-~ \t])")
_PROSE = {"p", "li", "dd", "dt", "td", "th", "legend", "summary", "figcaption"}
_VERBATIM = {"pre", "code", "script", "style"}


def _joined(text: str | None, before: Element | None, after: Element | None) -> str | None:
    """`text` without its line breaks. The elements on either side count as its neighbours."""
    if not text or "\n" not in text:
        return text
    left, right = (
        "" if one is None else "".join(one.itertext()).strip() for one in (before, after)
    )
    return _BREAK.sub("", f"{left[-1:] or '。'}{text}{right[:1] or '。'}")[1:-1]


class JoinLines(Treeprocessor):
    """Removes the line breaks inside running text."""

    def run(self, root: Element) -> None:
        self._join(root, prose=False)

    def _join(self, element: Element, prose: bool) -> None:
        if element.tag in _VERBATIM:
            return
        prose = prose or element.tag in _PROSE
        children: list[Element | None] = [*element, None]
        if prose:
            element.text = _joined(element.text, None, children[0])
        for child, following in zip(element, children[1:], strict=True):
            self._join(child, prose)
            if prose:
                child.tail = _joined(child.tail, child, following)
