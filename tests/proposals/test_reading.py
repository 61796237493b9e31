import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounting.domain.inventory import Partition
from accounting.inventory.domain import reading
from portal.core.errors import Refusal
from tests.proposals.inventories import read
from tests.proposals.printed import ad, node, partition

SLURM = node("wn1") + node("wn2", more="Reason=bad disk [root@2026-03-01T10:00:00]") + partition()
CONDOR = ad("wn1") + ad("wn2")


def facts(farm):
    return farm.system, [each._replace(seen_at=0) for each in farm.nodes], farm.partitions


@pytest.mark.parametrize(
    ("state", "counts"),
    [
        *(
            (state, True)
            for state in ("DOWN*+DRAIN", "UNKNOWN", "IDLE+POWERED_DOWN", "MIXED+CLOUD")
        ),
        ("IDLE+CLOUD+POWERING_UP", True),
        *((state, False) for state in ("FUTURE", "FUTURE+DYNAMIC_FUTURE", "IDLE+CLOUD+POWER")),
        ("IDLE+CLOUD+POWERED_DOWN", False),
    ],
)
def test_which_of_slurms_nodes_count(state, counts):
    assert read(node("wn1", 1) + node("wn2", 2, state)).cores == 1 + 2 * counts


@pytest.mark.parametrize("field", ["Reason", "Comment", "Extra"])
def test_free_text_says_nothing_about_a_node(field):
    old = node(more=f"{field}=see CPUEfctv=1 State=FUTURE NodeName=x").replace("CPUEfctv=8 ", "")
    assert read(old).cores == 128


def test_a_node_and_its_partitions():
    farm = read(
        partition("short", "00:30:30", "MaxMemPerCPU=4096") + partition("any", "UNLIMITED"),
        node(partitions="short,any", gres="mps:100,gpu:a100:2(S:0-1)"),
        partition("big", memory="MaxMemPerNode=8000"),
    )
    [wn1] = farm.nodes
    assert wn1[3:8] == (16384, True, "Linux 5.14.0-503.el9.x86_64", "24.05.4", ("short", "any"))
    assert farm.partitions == [
        Partition("short", 30.5, 4096),
        Partition("any", 0, 0),
        Partition("big", 2880, None),
    ]


def test_a_machine_counts_once_and_a_schedulers_vm_not_at_all():
    farm = read(
        ad("wn1", 2) + ad("WN1", 8) + ad("wn1", 8, DynamicSlot="true") + ad("wn2", 16, TotalGPUs=2),
        ad("vm1", cs_host_id='"7"') + ad("vm2", group_name='"atlas"', cloud_name='"north"'),
        ad("schedd", MyType='"Scheduler"'),
    )
    assert [(n.name, n.cores, n.has_gpus) for n in farm.nodes] == [
        ("wn1", 8, False),
        ("wn2", 16, True),
    ]


@pytest.mark.parametrize("text", [SLURM, CONDOR])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("bad disk", "d\xe9faut").encode("latin-1"),
        lambda text: text.rstrip(),
        lambda text: f"Our farm in March\n=====\n\n{text}\n\n",
        lambda text: f"[root@ce ~]# /usr/bin/scontrol -o show nodes\n{text}$ condor_status -long\n",
        lambda text: text + text,
    ],
)
def test_a_file_as_it_is_really_saved_gives_the_same(text, saved):
    assert facts(read(saved(text))) == facts(read(text))


def test_slurms_output_without_the_option_o_gives_the_same():
    text = re.sub(r" +(CPUAlloc|OS|RealMemory|State|Reason|MaxTime)=", r"\n   \1=", SLURM)
    assert facts(read(text.replace("10:00:00]", "10:00:00]\n   and a second line"))) == facts(
        read(SLURM)
    )


@pytest.mark.parametrize(
    ("texts", "fault"),
    [
        ([""], "file1: It is empty."),
        ([SLURM, "\n"], "file2: It is empty."),
        (["slurm_load_node error: Unable to contact"], "file1: line 1: 'slurm_load_node error"),
        ([node() + "slurm_load_partitions error: x"], "line 2: 'slurm_load_partitions error"),
        ([partition()], "has no node that counts"),
        ([ad(cs_host_id=7)], "has no node that counts"),
        ([node() + node("wn2")[:60]], "line 2: The record that starts here has no State"),
        ([node()[3:] + node("wn2")], "line 1: 'eName=wn1"),
        ([node() + node("wn2")[3:]], "line 2: 'eName=wn2"),
        ([node().strip() + " " + node("wn2")], "line 1: "),
        ([node() + node("wn2").replace("=8 ", "=eight ")], "line 2: CPUEfctv is 'eight'"),
        ([node(cores=10**6)], "line 1: CPUEfctv is 1e+06, which is not from 0 to 100,000."),
        ([node("w\0n")], "line 1: 'w\\x00n' is not a name."),
        ([node() + partition(time="soon")], "line 2: MaxTime is 'soon'"),
        ([node(), node(cores=16)], "file2: line 1: wn1 is there with 8 and with 16 cores."),
        ([SLURM, CONDOR], "file2: This is the inventory of another batch system"),
        ([CONDOR + 'Machine = "wn3"'], "line 17: The record that starts here has no TotalCpus"),
        ([CONDOR.replace("\n\n", "\n")], "line 8: CondorVersion is there twice."),
        ([ad(ApelScaling="1e7")], "line 1: The host factor"),
        (["Name OpSys Arch\nslot1@wn1 LINUX X86_64"], "line 1: 'Name OpSys Arch' is not something"),
        pytest.param(["x" * 2_000_000], "line 1: A line may have 1,000,000", id="long line"),
    ],
)
def test_a_bad_inventory_names_its_line(texts, fault):
    with pytest.raises(Refusal) as refusal:
        read(*texts)
    assert fault in str(refusal.value)


@pytest.mark.parametrize("limit", ["MAX_NODES", "MAX_PARTITIONS", "MAX_LINES", "MAX_CHARACTERS"])
def test_an_inventory_has_limits(limit, monkeypatch):
    monkeypatch.setattr(reading, limit, 1)
    with pytest.raises(Refusal, match=r"line \d: An inventory may have"):
        read(SLURM + partition("long"))


@given(
    st.sampled_from([SLURM, CONDOR]), st.integers(0, 800), st.integers(0, 9), st.text(max_size=4)
)
def test_any_damage_is_read_or_refused(text, start, length, insertion):
    try:
        outcome = read(text[:start] + insertion + text[start + length :]).cores
    except Refusal as refusal:
        outcome = refusal.faults
    assert outcome
