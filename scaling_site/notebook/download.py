"""The `.ipynb` that a reader downloads: one language's prose around the code, with no outputs."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from scaling_site.markup import inline
from scaling_site.markup.document import TOKEN, Document

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def _portable(markdown: str, document: Document) -> str:
    """`markdown` with its numbers filled in, and without what only this site understands."""

    def source(token: re.Match[str]) -> str:
        item = document.items[int(token[1])]
        if item.kind == "expression":
            return inline.expression(item, document).plain
        return inline.filled_tex(item.source, document)

    text = re.sub(r"(?m)^(#+ .*?) *\{#[^}]*\}$", r"\1", document.tokenise(markdown, 1))
    text = re.sub(r"\[([^][]*)\]\([^():]*\.md(?:#[^()]*)?\)", r"\1", text)
    return TOKEN.sub(source, text).strip()


def ipynb(prose: Sequence[str], code: Sequence[str], document: Document) -> str:
    """A notebook that alternates `prose` and `code`, starting and ending with prose."""
    scratch = replace(document, items=[], problems=[])
    cells: list[dict[str, object]] = []
    for before, source in zip(prose, [*code, ""], strict=True):
        if text := _portable(before, scratch):
            cells.append({"cell_type": "markdown", "source": text})
        if source:
            cells.append(
                {"cell_type": "code", "source": source, "execution_count": None, "outputs": []}
            )
    numbered = [{"id": f"cell-{i}", "metadata": {}, **cell} for i, cell in enumerate(cells)]
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": _METADATA, "cells": numbered}
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"
