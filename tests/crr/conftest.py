import json

import pytest

from crr.models import Resource
from crr.services.importing import import_file
from crr.services.sources import Source
from tests.crr.files import CLEAN, CONDOR


@pytest.fixture
def load(db, run_tasks):
    """Import a file and let the worker publish it."""

    def load(data, **options):
        report = import_file(Source("crr.json", data), **options)
        run_tasks()
        return report

    return load


@pytest.fixture
def resource(load):
    load(CLEAN)
    return Resource.objects.get(name=CONDOR)


@pytest.fixture
def downloaded(client, run_tasks):
    """A site's resources as the world sees them, once the worker has done what is owed."""

    def download(site="EXAMPLE-SITE"):
        run_tasks()
        return json.loads(client.get(f"/crr/{site}.json").content)["computingresources"]

    return download
