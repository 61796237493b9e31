"""The lines that an operator pastes on a host to install the shipper."""

import json
from urllib.parse import urljoin

from django.conf import settings
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from accounting.models.shippers import Shipper
from accounting.sources.shipper import script
from portal.core.errors import Refusal
from portal.core.models import Change

# Where a grid host keeps the certificates of the IGTF's authorities.
GRID_AUTHORITIES = "/etc/grid-security/certificates"


def is_out_of_date(shipper: Shipper) -> bool:
    """Whether the host's last run was of another shipper than the portal now hands out."""
    return shipper.last_report_at is not None and shipper.checksum != script.checksum()


def issue_token(shipper: Shipper, request: HttpRequest) -> str:
    """Save the shipper with a new token in place of any old one, and give the lines with it."""
    portal_url = settings.PUBLIC_URL if settings.USES_HTTPS else request.build_absolute_uri("/")
    script_url = urljoin(portal_url, reverse("api:shipping-script"))
    if not script.is_private(script_url):
        raise Refusal(
            f"The shipper sends logs only over HTTPS, and the portal's address is {portal_url}. "
            "Put the portal behind an HTTPS proxy, and set PORTAL_PUBLIC_URL."
        )
    is_renewal = shipper.pk is not None
    key = shipper.generate_key()
    shipper.save(update_fields=["digest"] if is_renewal else None)
    if is_renewal:
        Change.record(shipper, {"token": ("the old one", "a new one")})
    its_settings = {
        "url": script_url.removesuffix("script/"),
        "token": key,
        "paths": shipper.patterns,
        "inventory": shipper.sends_inventory,
        "ca": GRID_AUTHORITIES,
    }
    context = {
        "name": f"source-{shipper.source_id}",
        "script_url": script_url,
        "checksum": script.checksum(),
        "settings": json.dumps(its_settings),  # one line, which cannot end a here-document
        "authorities": GRID_AUTHORITIES,
    }
    return render_to_string("accounting/install_shipper.sh", context)
