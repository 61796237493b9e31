"""Refuses a metadata file that does not render, is faulty, or makes some user data too large."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cloudsched.domain import cloud_config, user_data
from cloudsched.domain.snapshot import Metadata
from cloudsched.domain.templates import MAX_SECONDS, Allowance, render
from cloudsched.models.clouds import Cloud
from cloudsched.models.contextualising import Guest, files_for, variables
from cloudsched.models.groups import Group
from portal.core.errors import Refusal

if TYPE_CHECKING:
    from cloudsched.models.metadata import MetadataFile

# An import's limits grow by these, so that ordinary files and groups pass in any number.
SECONDS_FOR_EACH_FILE = 0.01
SECONDS_FOR_EACH_GROUP = 0.03

_under_way: ContextVar["_Checks | None"] = ContextVar("metadata checks", default=None)


def check(file: "MetadataFile") -> None:
    with checked_together() as checks:
        checks.add(file)


@contextmanager
def checked_together() -> Iterator["_Checks"]:
    """Give all the files of an import one limit, and try each cloud only once, at the end."""
    if outer := _under_way.get():
        yield outer
        return
    token = _under_way.set(checks := _Checks())
    try:
        yield checks
    finally:
        _under_way.reset(token)
    checks.finish()


class _Checks:
    def __init__(self) -> None:
        self.allowance = Allowance()
        self.files: dict[Group, list[MetadataFile]] = defaultdict(list)

    def add(self, file: "MetadataFile") -> None:
        self._try([file], file.cloud or file.group.clouds.first() or _any_cloud(file.group))
        self.files[file.group].append(file)
        self.allowance.seconds += SECONDS_FOR_EACH_FILE

    def finish(self) -> None:
        deadline = time.thread_time() + MAX_SECONDS + len(self.files) * SECONDS_FOR_EACH_GROUP
        for group, new in self.files.items():
            files = _with_stored(group, new)
            clouds = list(group.clouds.all()) or [_any_cloud(group)]
            # The new files come first, so that no other file uses up their time.
            for step in (self._try, partial(self._check_size, files)):
                for cloud in clouds:
                    if time.thread_time() > deadline:
                        raise Refusal(
                            f"Trying every metadata file on every cloud of {group} takes more "
                            f"than {MAX_SECONDS:g} seconds of CPU time. Use fewer or smaller files."
                        )
                    try:
                        step(new, cloud)
                    except Refusal as refusal:
                        place = f"On {cloud}: " if cloud.pk else ""
                        raise Refusal(f"{place}{refusal}") from None

    def _try(self, files: list["MetadataFile"], cloud: Cloud) -> None:
        # With the secrets masked, since a fault's message may quote a value.
        values = variables(cloud, Guest.example(cloud), masked=True)
        for file in files:
            if file.cloud_id in (None, cloud.pk):
                text = render(file.name, file.content, values, self.allowance)
                cloud_config.check(file.name, file.mime_type, text)

    def _check_size(
        self, files: list["MetadataFile"], new: list["MetadataFile"], cloud: Cloud
    ) -> None:
        if files_for(cloud, new):
            rendered = self._those_that_render(files_for(cloud, files), cloud)
            user_data.pack(user_data.gathered(rendered), cloud.cloud_type)

    def _those_that_render(self, files: list[Metadata], cloud: Cloud) -> Iterator[Metadata]:
        values = variables(cloud, Guest.example(cloud))
        for file in files:
            with suppress(Refusal):  # another file's fault must not keep this one from being mended
                yield replace(file, content=render(file.name, file.content, values, self.allowance))


def _any_cloud(group: Group) -> Cloud:
    return Cloud(group=group, name="cloud")


def _with_stored(group: Group, new: list["MetadataFile"]) -> list["MetadataFile"]:
    """The group's files as they will be. The new ones may have been stored by now, or not."""
    edited = {file.pk for file in new}
    stored = [file for file in group.metadata_files.all() if file.pk not in edited]
    return list({(file.cloud_id, file.name): file for file in (*stored, *new)}.values())
