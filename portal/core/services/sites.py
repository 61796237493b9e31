"""Finding the site that a command, a file or a request means."""

from django.db.models import QuerySet

from portal.core.actor import current_user
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to_actor
from portal.core.validation import validate


def find_site(name: str | None) -> Site:
    """The site of this name, in any letter case; with no name, the only site."""
    sites = list(Site.objects.all())
    matches = [site for site in sites if not name or site.name.lower() == name.lower()]
    if len(matches) == 1:
        return matches[0]
    if not sites:
        raise Refusal("There is no site yet. Import a CRR file or read some logs first.")
    problem = f'There is no site "{name}"' if name else "There are several sites"
    raise Refusal(f"{problem}. Name one with --site: {', '.join(site.name for site in sites)}.")


def default_site() -> Site | None:
    """The site behind /crr.json: the one marked as the default, or else the first."""
    return sites_by_claim_to_default().first()


def sites_by_claim_to_default() -> QuerySet[Site]:
    return Site.objects.order_by("-is_default", "pk")


def find_or_draft_site(name: str) -> Site:
    """The site of this name, or an unsaved one, as far as the acting user may have either."""
    validate(Site(name=name), f'Site "{name}"', constraints=False)
    user = current_user()
    site = visible_to_actor(Site.objects.all()).filter(name__iexact=name).first()
    if not site and user and not user.has_perm("core.add_site"):
        raise Refusal(f'Site "{name}" is not one of your sites, and you may not add one.')
    return site or Site(name=name)


def find_or_add_site(name: str) -> Site:
    """The site of this name, which is made if it is new."""
    site = find_or_draft_site(name)
    if site.pk:
        return site
    return Site.objects.get_or_create(name__iexact=name, defaults={"name": name})[0]
