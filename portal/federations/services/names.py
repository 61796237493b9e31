from portal.core.errors import Refusal
from portal.federations.models import Federation


def find_federation(name: str) -> Federation:
    """The federation of this name, in any letter case."""
    if federation := Federation.objects.filter(name__iexact=name).first():
        return federation
    known = ", ".join(Federation.objects.values_list("name", flat=True))
    others = f"These are known: {known}." if known else "None has been added yet."
    raise Refusal(f'There is no federation "{name}". {others}')
