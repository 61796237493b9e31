from datetime import timedelta

from portal.console.models import Finding
from portal.console.services.alerts import send_alerts
from portal.console.services.findings import refresh_findings
from portal.console.services.vos import register_declared_vos
from portal.core.background import Queue, task
from portal.core.text import counted


# Not on the poll queue, where clouds that hang would delay the alert about them.
@task("console.check", Queue.QUICK, every=timedelta(minutes=1), time_limit=timedelta(minutes=5))
def check() -> str:
    """Look for findings, and send the new serious ones."""
    register_declared_vos()
    refresh_findings(in_full=True)
    alerts = send_alerts()
    findings = Finding.objects.needing_attention().count()
    return f"{counted(findings, 'finding')}; {counted(alerts, 'alert')} sent."
