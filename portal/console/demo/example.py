import secrets

from portal.console.demo import accounting, cloud, console, crr
from portal.core.errors import Refusal
from portal.core.models import Site, User
from portal.core.services.setup import FIRST_USERNAME
from portal.core.services.sites import find_or_add_site

SITE = "EXAMPLE-SITE"
DESCRIPTION = "The demo's example site"


def load_example() -> None:
    """Load the example site. A second call keeps any edits, and brings the logs up to now."""
    if site := Site.objects.filter(description=DESCRIPTION).first():
        accounting.load(site)
        return
    if User.objects.exists() or Site.objects.exclude(name=SITE).exists():
        raise Refusal("This portal is in use. Give the demo a PORTAL_DATA_DIR of its own.")
    site = find_or_add_site(SITE)
    crr.load(site)
    accounting.load(site)
    cloud.load()
    console.load(site)
    site.description = DESCRIPTION  # last, so that a load which is cut short is done again
    site.save()


def new_login() -> tuple[str, str]:
    """Give the demo's user a new password, and return the name and the password."""
    user, _ = User.objects.get_or_create(username=FIRST_USERNAME, defaults={"is_superuser": True})
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save()
    return user.username, password
