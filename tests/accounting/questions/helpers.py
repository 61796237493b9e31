import json
from itertools import count

from django.conf import settings

from tests.accounting.corrections.helpers import command, epoch

END = epoch("2026-03-11T10:00")
HEADER = (
    "JobID|User|Submit|Start|End|Elapsed|TotalCPU|Partition|NCPUS|NNodes|NodeList|AllocTRES|"
    "MaxRSS|State"
)
_files = count()


def sacct(job_id, *, hours=10, wait=60, end=END, user="ann", queue="grid", cores=8, **more):
    start, hosts = end - hours * 3600, more.get("hosts", "wn1")
    times = f"{start - wait}|{start}|{end}|{hours // 24}-{hours % 24:02}:00:00|01:00:00"
    used = f"cpu={cores},gres/gpu={more.get('gpus', 0)}|{more.get('memory', '')}"
    return (
        f"{job_id}|{user}|{times}|{queue}|{cores}|{more.get('nodes', 1)}|{hosts}|{used}|COMPLETED"
    )


def record(job_id, end=END, **fields):
    return json.dumps({"LocalJobId": str(job_id), "EndTime": end, "WallDuration": 3600} | fields)


def read(*lines, log_format="slurm", site="EXAMPLE-SITE", options=()):
    path = settings.DATA_DIR / f"log-{next(_files)}"
    header = [HEADER] if log_format == "slurm" and not lines[0].startswith("JobID") else []
    path.write_text("\n".join([*header, *lines, ""]))
    source = "--site", site, "--format", log_format, "--source", log_format
    return command("accounting_ingest", *source, *options, path)[0]


def rows_of(*words):
    return json.loads(command(*words, "--format=json")[0])


def usage(*dimensions):
    return rows_of("accounting_usage", *(f"--by={name}" for name in dimensions or ["site"]))


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]
