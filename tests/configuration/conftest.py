import textwrap

import pytest

from portal.configuration.applying import apply_configuration


@pytest.fixture
def apply(db, tmp_path):
    """Apply this text as the command does, with relative paths under `tmp_path`."""

    def run(text, **options):
        data = textwrap.dedent(text).lstrip("\n").encode()
        return apply_configuration("site.yaml", data, folder=tmp_path, **options)

    return run
