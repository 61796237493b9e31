"""Making a database ready to serve."""

import secrets

from django.core.management import call_command

from portal.core.locks import exclusive
from portal.core.models import User

FIRST_USERNAME = "admin"
MIGRATION_LOCK = "migrate"


def migrate() -> None:
    """Migrate the database. Any number of processes may call this at once."""
    with exclusive(MIGRATION_LOCK):
        call_command("migrate", interactive=False, verbosity=0)


def create_first_administrator() -> str | None:
    """If there is no user yet, make one and return the generated password."""
    with exclusive("first administrator"):
        if User.objects.exists():
            return None
        password = secrets.token_urlsafe(15)
        User.objects.create_superuser(FIRST_USERNAME, password=password)
        return password
