import pytest

pytest.register_assert_rewrite("tests.web.pages", "tests.web.routes")
