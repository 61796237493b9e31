import pytest

from portal.console.services.proposals import Proposal
from tests.federations.helpers import found
from tests.proposals.inventories import keep
from tests.proposals.printed import node


@pytest.fixture
def farm(site, slurm, run_tasks):
    keep(slurm, node(cores=100))
    Proposal(site).apply()
    run_tasks()
    return site.resources.get()


def drift():
    return " ".join(finding.evidence for finding in found("capacity_drift"))


def test_a_delivery_is_found_after_three_days_and_its_button_mends_it(
    farm, slurm, wait, admin_client
):
    wait(days=10)
    for cores in (120, 140, 140):
        keep(slurm, node(cores=cores))
        assert drift() == ""
        wait(hours=23)
    assert drift() == ""
    wait(hours=4)
    assert "number_logical_cpus is 100, and the inventory gives 140." in drift()
    assert "capacity_HS06 is 1,000, and the inventory gives 1,400." in drift()
    page = admin_client.get(found("capacity_drift")[0].fix_url)
    page.context["proposal"].apply()
    assert drift() == ""


@pytest.mark.parametrize(
    ("cores", "is_found"), [(105, False), (106, True), (96, False), (95, True)]
)
def test_five_per_cent_are_tolerated(farm, slurm, wait, cores, is_found):
    keep(slurm, node(cores=cores))
    wait(days=4)
    assert bool(drift()) == is_found


def test_a_day_of_agreement_starts_the_three_days_again(farm, slurm, wait):
    for cores in (50, 50, 100, 50, 50):
        keep(slurm, node(cores=cores))
        wait(days=1)
    assert drift() == ""


def test_a_figure_that_is_declared_ahead_has_three_days_too(farm, wait, run_tasks):
    wait(days=10)
    for cores in (200, 300):
        farm.store(number_logical_cpus=cores)
        run_tasks()
        assert drift() == ""
        wait(days=2)
    assert "number_logical_cpus is 300" in drift()


def test_the_capacity_follows_todays_benchmarks(farm, site, wait):
    wait(days=4)
    assert drift() == ""
    site.benchmarks.update(level=12)
    assert drift().startswith("capacity_HS06 is 1,000, and the inventory gives 1,200.")
    site.benchmarks.all().delete()
    assert drift() == ""
