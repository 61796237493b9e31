"""Short settings that would take minutes to read."""

from io import BytesIO

import pytest
from django.core.exceptions import ValidationError

from accounting.apel.domain.config import ConfigFile
from accounting.models import LogSource
from portal.core.errors import Refusal


@pytest.mark.parametrize(
    ("lines", "cause"),
    [("a" + " " * 99_000 + "b", "line 2: over 500 spaces"), ("a\r" * 1000, "over 1,000 lines")],
    ids=["spaces", "lines"],
)
def test_an_apel_file_that_is_slow_to_parse_is_refused(lines, cause):
    with pytest.raises(Refusal, match=cause):
        ConfigFile("client.cfg", BytesIO(f"[unloader]\n{lines}".encode()))


def test_a_path_may_descend_only_twice(site, settings, tmp_path):
    settings.LOG_FOLDERS = [str(tmp_path)]
    source = LogSource(site=site, name="batch", format="lsf", paths=f"{tmp_path}/**/lsf/**/*")
    source.full_clean()
    source.paths += "/**/*"
    with pytest.raises(ValidationError, match="more than 2 times"):
        source.full_clean()
