"""A VM's user data: its metadata files, rendered and in order, as gzipped MIME multipart."""

import base64
import gzip
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

from cloudsched.domain import cloud_config
from cloudsched.domain.snapshot import Metadata
from cloudsched.domain.templates import Allowance, render
from portal.core.errors import Refusal
from portal.core.text import printable

NOVA_MAX_BYTES = 65_535 // 4 * 3  # Nova counts the base64
EC2_MAX_BYTES = 16_384
MAX_CHARACTERS = 4_000_000


def rendered(files: Iterable[Metadata], variables: Mapping[str, object]) -> list[Metadata]:
    allowance = Allowance()
    return gathered(
        replace(file, content=render(file.name, file.content, variables, allowance))
        for file in files
    )


def gathered(files: Iterable[Metadata]) -> list[Metadata]:
    """Take a VM's files as they are rendered, and stop once they are too long together."""
    taken, length = [], 0
    for file in files:
        if (length := length + len(file.content)) > MAX_CHARACTERS:
            raise Refusal(
                f"The user data is too large: with {file.name}, it has more than "
                f"{MAX_CHARACTERS:,} characters."
            )
        taken.append(file)
    return taken


def pack(files: Sequence[Metadata], cloud_type: str) -> bytes:
    """Join and compress the files, or refuse them if this type of cloud takes less."""
    if not files:
        return b""
    message = MIMEMultipart()
    for file in files:
        subtype = printable(file.mime_type).removeprefix("text/")
        part = MIMEText(file.content, subtype, "us-ascii" if file.content.isascii() else "utf-8")
        part.add_header("Content-Disposition", "attachment", filename=printable(file.name))
        if not cloud_config.has_merge_rule(file.content):
            part.add_header("Merge-Type", cloud_config.MERGE_RULE)
        message.attach(part)
    packed = gzip.compress(message.as_bytes(), mtime=0)
    is_ec2 = cloud_type == "amazon"
    if len(packed) > (EC2_MAX_BYTES if is_ec2 else NOVA_MAX_BYTES):
        largest = max(files, key=lambda file: len(gzip.compress(file.content.encode())))
        size = (
            f"{len(packed):,} bytes, and EC2 takes {EC2_MAX_BYTES:,} (16 KB)"
            if is_ec2
            else f"{len(base64.b64encode(packed)):,} bytes of base64, and Nova takes 65,535"
        )
        raise Refusal(
            f"The user data is too large: compressed, it is {size}. "
            f"Its largest file is {largest.name}."
        )
    return packed


def packed_secret(text: str) -> str:
    """A worker's certificate or key as cloudscheduler hands it on: gzipped, then in base64."""
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode() if text else ""
