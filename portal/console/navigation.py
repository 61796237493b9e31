"""The sidebar. An entry with several pages shows them as tabs, which keeps the sidebar short."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse


class Page(NamedTuple):
    title: str
    model: str  # as "app_label.model_name"; whoever may view it sees this page
    view: str = "changelist"

    @property
    def url_name(self) -> str:
        return f"{self.model.replace('.', '_')}_{self.view}"


class Entry(NamedTuple):
    title: str
    icon: str
    pages: tuple[Page, ...]


def entry(title: str, icon: str, *pages: tuple[str, ...]) -> Entry:
    return Entry(title, icon, tuple(Page(*page) for page in pages))


# fmt: off
SECTIONS = {
    "": [
        entry("Findings", "rule", ("Findings", "console.finding"),
              ("Log source links", "console.sourcelink"), ("Cloud links", "console.cloudlink")),
        entry("Sites", "domain", ("Sites", "core.site"), ("VOs", "core.vo")),
        entry("Pledges", "handshake", ("Report", "federations.pledge", "report"),
              ("Site pledges", "federations.pledge"), ("Federations", "federations.federation"),
              ("Federation pledges", "federations.federationpledge"),
              ("Collected sites", "federations.collectedsite")),
    ],
    "CRR": [
        entry("Resources", "dns", ("Resources", "crr.resource"), ("Shares", "crr.share"),
              ("Access points", "crr.accesspoint"), ("Proposal", "crr.resource", "propose")),
        entry("Published documents", "public", ("Documents", "crr.publication"),
              ("Revisions", "crr.revision")),
    ],
    "Accounting": [
        entry("Usage", "bar_chart", ("Report", "accounting.dailyusage", "report"),
              ("Summaries", "accounting.summary"), ("By day", "accounting.dailyusage"),
              ("Reported", "accounting.reportedsummary"),
              ("Comparison", "accounting.reportedsummary", "compare")),
        entry("Jobs", "list_alt", ("Jobs", "accounting.job"), ("CE records", "accounting.cerecord"),
              ("Batch accounts", "accounting.account"), ("Grid identities", "accounting.identity"),
              ("Erasures", "accounting.erasure")),
        entry("Logs", "description", ("Sources", "accounting.logsource"),
              ("Shippers", "accounting.shipper"),
              ("Files", "accounting.logfile"), ("Rejected records", "accounting.rejectedrecord"),
              ("Forgotten jobs", "accounting.forgetting")),
        entry("Benchmarks and rules", "tune", ("Benchmarks", "accounting.benchmark"),
              ("Mapping rules", "accounting.mappingrule"),
              ("Power ratings", "accounting.powerrating"),
              ("Energy factors", "accounting.energyfactors"),
              ("Retention", "accounting.retention")),
        entry("APEL", "send", ("Months", "accounting.month"),
              ("Approval", "accounting.month", "approval"),
              ("Publications", "accounting.publication"), ("Messages", "accounting.outboxmessage"),
              ("Settings", "accounting.publishingsettings"),
              ("Submit hosts", "accounting.submithostsettings"), ("Broker", "accounting.broker"),
              ("Change-over", "accounting.publishingsettings", "change_over")),
    ],
    "Clouds": [
        entry("Groups", "workspaces", ("Groups", "cloudsched.group"),
              ("Aliases", "cloudsched.alias"), ("Metadata files", "cloudsched.metadatafile"),
              ("Jobs", "cloudsched.jobrow")),
        entry("Clouds", "cloud", ("Clouds", "cloudsched.cloud"), ("Flavors", "cloudsched.flavor"),
              ("VMs", "cloudsched.vm"), ("Polls", "cloudsched.poll")),
        entry("Available flavors", "memory", ("Views", "cloudsched.group", "available_resources")),
        entry("Plan", "rocket_launch", ("Plan", "cloudsched.group", "plan")),
        entry("VM lives", "timeline", ("VM lives", "cloudsched.vmlife"),
              ("VM hours", "cloudsched.vmhours")),
    ],
    "Portal": [
        entry("Tasks", "schedule", ("Runs", "core.taskrun"), ("Schedules", "core.schedule")),
        entry("Configuration file", "code", ("Configuration file", "core.site", "configuration")),
        entry("Change log", "history", ("Changes", "core.change")),
        entry("Users and tokens", "key", ("Users", "core.user"), ("Roles", "core.role"),
              ("API tokens", "core.token")),
    ],
}
# fmt: on
ENTRIES = [entry for entries in SECTIONS.values() for entry in entries]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    current = _current_entry(request)
    sections = {
        title: [
            _item(entry.title, pages[0].url_name, entry is current) | {"icon": entry.icon}
            for entry in entries
            if (pages := _allowed(request, entry))
        ]
        for title, entries in SECTIONS.items()
    }
    dashboard = _item("Dashboard", "index", _url_name(request) == "index")
    sections[""].insert(0, dashboard | {"icon": "dashboard"})
    return [{"title": title, "items": items} for title, items in sections.items()]


def tabs(request: HttpRequest) -> list[dict[str, Any]]:
    entry = _current_entry(request)
    pages = _allowed(request, entry) if entry else []
    here = next((page for page in pages if page.url_name == _url_name(request)), None)
    if here is None or len(pages) == 1:
        return []
    items = [_item(page.title, page.url_name, page is here) for page in pages]
    return [{"models": [here.model, {"name": here.model, "detail": True}], "items": items}]


def _current_entry(request: HttpRequest) -> Entry | None:
    """The entry that lists this very page, or else the first that lists its model."""
    name = _url_name(request)
    pages = [(page, entry) for entry in ENTRIES for page in entry.pages]
    exact = [entry for page, entry in pages if page.url_name == name]
    alike = [entry for page, entry in pages if name.startswith(page._replace(view="").url_name)]
    return next(iter(exact + alike), None)


def _allowed(request: HttpRequest, entry: Entry) -> list[Page]:
    return [
        page for page in entry.pages if request.user.has_perm(page.model.replace(".", ".view_"))
    ]


def _item(title: str, url_name: str, is_active: bool) -> dict[str, Any]:
    link = reverse(f"admin:{url_name}")
    return {"title": title, "link": link, "active": is_active, "has_permission": True}


def _url_name(request: HttpRequest) -> str:
    return (request.resolver_match and request.resolver_match.url_name) or ""
