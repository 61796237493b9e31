from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from portal.core.locks import exclusive

pytestmark = [pytest.mark.postgresql, pytest.mark.django_db]


def is_free_elsewhere(name):
    def attempt():
        with exclusive(name, wait=False) as held:
            pass
        connection.close()
        return held

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(attempt).result()


def test_a_lock_keeps_others_from_that_name_only():
    with exclusive("one"):
        assert not is_free_elsewhere("one")
        assert is_free_elsewhere("two")
    assert is_free_elsewhere("one")


def test_an_error_releases_the_lock():
    with pytest.raises(KeyError), exclusive("one"):
        raise KeyError
    assert is_free_elsewhere("one")
