from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.utils import timezone

from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.models import Token, User
from portal.core.validation import validate


class Command(PortalCommand):
    help = "Make an API token and print its key, which cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", help="the user whose permissions the token has")
        parser.add_argument("--label", default="command line", help="what will use it")
        parser.add_argument("--days", type=int, help="days until it expires (default: never)")
        parser.add_argument("--read-only", action="store_true")

    def handle(
        self, *, username: str, label: str, days: int | None, read_only: bool, **_: Any
    ) -> str:
        user = User.objects.filter(username=username).first()
        if user is None:
            raise Refusal(f'There is no user "{username}". Add one in the admin first.')
        if days is not None and not 0 < days <= 36_500:
            raise Refusal("--days must be from 1 to 36500.")
        token = Token(user=user, label=label, is_read_only=read_only)
        token.expires_at = timezone.now() + timedelta(days=days) if days else None
        key = token.generate_key()
        validate(token, "Token")
        token.save()
        return key
