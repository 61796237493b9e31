import pytest

pytest.register_assert_rewrite("tests.accounting.sources.hosts")
