import io

from accounting.reported.importing import import_summaries

CE = "ce01.example.org"
FIELDS = {
    "Site": "EXAMPLE-SITE",
    "Month": 10,
    "Year": 2025,
    "GlobalUserName": "/DC=org/CN=Pilot, One",
    "VO": "atlas",
    "VOGroup": "/atlas",
    "VORole": "Role=pilot",
    "SubmitHost": f"{CE}:8443/cream-lsf-grid",
    "InfrastructureType": "grid",
    "ServiceLevelType": "HEPscore23",
    "ServiceLevel": "10.000",
    "NodeCount": 1,
    "Processors": 1,
    "WallDuration": 3600,
    "CpuDuration": 1800,
    "NumberOfJobs": 1,
}


def record(**fields):
    """That of `one_job`, unless `fields` say otherwise. None leaves a field out."""
    given = (FIELDS | fields).items()
    return "".join(f"{name}: {value}\n" for name, value in given if value is not None) + "%%\n"


def message(*records, header="APEL-summary-job-message: v0.2"):
    return f"{header}\n{''.join(records)}"


def report(*records):
    return import_summaries([("sent.msg", io.BytesIO(message(*records).encode()))])
