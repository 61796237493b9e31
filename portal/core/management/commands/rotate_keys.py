from argparse import ArgumentParser
from typing import Any

from cryptography.fernet import Fernet

from portal.core.management.base import PortalCommand
from portal.core.services.keys import reencrypt_secrets


class Command(PortalCommand):
    help = "Encrypt every stored secret with the first key, so that the others can be removed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--generate", action="store_true", help="print a new key and change nothing"
        )

    def handle(self, *, generate: bool, **_: Any) -> str:
        if generate:
            return Fernet.generate_key().decode()
        return f"Secrets encrypted with the first key: {reencrypt_secrets()}."
