import pytest

from outplay.core import sources

FILES = {
    "__init__.py": "",
    "core/__init__.py": "",
    "core/deep.py": "SIZE = 1",
    "game/__init__.py": "",
    "game/model/__init__.py": "from .rules import SIZE",
    "game/model/rules.py": "from outplay.core.deep import SIZE",
}


@pytest.fixture
def digest(tmp_path_factory, monkeypatch):
    def of(source, changes=()):
        root = tmp_path_factory.mktemp("outplay")
        for name, text in (FILES | {"game/solve/search.py": source} | dict(changes)).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        monkeypatch.setattr(sources, "_ROOT", root)
        sources._find.cache_clear()
        return sources.source_digest("outplay.game.solve.search", root / "game/solve/search.py")

    yield of
    sources._find.cache_clear()


@pytest.mark.parametrize(
    "source",
    [
        "from outplay.game.model.rules import SIZE",
        "from outplay.game.model import (  # a (comment)\n    rules as r,\n)",
        "from outplay.game.model import SIZE",
        "from outplay.game.model.rules import *",
        "from outplay.game import model",
        "import math, outplay.game.model.rules as rules",
        "import math; import \\\n    outplay.game.model.rules",
        "from ..model import rules",
        "try:\n    from ..model.rules import SIZE\nexcept ImportError:\n    pass",
        "if TYPE_CHECKING:\n    pass\nelse:\n    from ..model import rules",
        "def first():\n    pass\nfrom ..model import rules\ndef last():\n    pass",
        "from ..model import rules\nTEXT = '''import\nclass of 1999'''",
    ],
)
def test_the_digest_follows_every_form_of_import_to_any_depth(digest, source):
    assert digest(source) == digest(source)
    assert digest(source) != digest(source, {"core/deep.py": "SIZE = 2"})


@pytest.mark.parametrize(
    "source",
    [
        "def plot():\n    from outplay.core import deep",
        "if TYPE_CHECKING:\n    from outplay.core import deep",
        "import core.deep",
    ],
)
def test_what_no_kernel_can_see_is_left_out(digest, source):
    assert digest(source) == digest(source, {"core/deep.py": "SIZE = 2"})


def test_a_module_without_a_source_has_no_digest(tmp_path):
    assert sources.source_digest("frozen", tmp_path / "frozen.py") is None
