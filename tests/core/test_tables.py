import json
from decimal import Decimal

import pytest

from portal.core.tables import as_csv, as_json, as_table


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    assert "".join(as_csv(["a"], [{"a": text}])) == f"a\r\n'{text}\r\n"


def test_a_negative_number_stays_a_number():
    assert "".join(as_csv(["a", "b"], [{"a": -1, "b": None}])) == "a,b\r\n-1,\r\n"


@pytest.mark.parametrize("rows", [[], [{"a": Decimal("1.5")}, {"a": None}]])
def test_json_is_one_array(rows):
    assert json.loads("".join(as_json(["a"], rows))) == rows


def test_a_table_sends_the_terminal_no_commands():
    assert "".join(as_table(["a", "b"], [{"a": "\x1b[2J", "b": 1}])) == "a        b\n\\x1b[2J  1\n"
