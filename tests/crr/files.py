"""CRR files for tests."""

import json
from pathlib import Path

from tests.cases import expected_of

CASES = Path(__file__).parent / "cases"
CLEAN = (CASES / "clean" / "input.json").read_bytes()
CONDOR, GPU = "EXAMPLE-SITE-condor-arc", "EXAMPLE-SITE-lsf-gpu"


def cases_with(key):
    expected = {case: expected_of(case, "document", "refused_naming") for case in CASES.iterdir()}
    return {case.name: value[key] for case, value in sorted(expected.items()) if key in value}


def file_of(**resources):
    bodies = {name: {"site": "EXAMPLE-SITE"} | body for name, body in resources.items()}
    return json.dumps({"computingresources": bodies}).encode()


def one_resource(members):
    """A file whose one resource has these members, written out as a person would type them."""
    return f'{{"computingresources": {{"farm": {{"site": "EXAMPLE-SITE",\n{members}}}}}}}'.encode()
