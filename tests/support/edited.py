"""A copy of `scaling_py` as an author might change it. The tests share one, and so its cache."""

import shutil

from tests.support.sites import ROOT

OLD, NEW = "1.8172", "1.9999"
DEMOS = {
    "early_label": "from scaling_py import fmt\nTEXT = fmt(1.75e11)",
    "early_runs": "from scaling_py.fit import epoch\nTEXT = str(sum(epoch.runs().loss))[:8]",
    "early_numpy": "import numpy\nTEXT = str(numpy.arange(5).sum())",
}
DEMO = """
from scaling_py import Readout, Slider, demo

@demo(x=Slider(1, 0, 9))
def {name}(x):
    return Readout("early", x, TEXT)
"""


def edited_package(folder):
    """The environment of a build in which Epoch's E is `NEW`, and which has the `DEMOS`."""
    package = shutil.copytree(ROOT / "scaling_py", folder / "scaling_py")
    law = package / "laws/chinchilla.py"
    law.write_text(law.read_text("utf-8").replace(f"E={OLD}", f"E={NEW}"), "utf-8")
    for name, head in DEMOS.items():
        (package / f"demos/{name}.py").write_text(head + DEMO.format(name=name), "utf-8")
    return {"PYTHONPATH": str(folder)}
