"""Reads the `client.cfg` and `parser.cfg` of a site that ran APEL's own client."""

import configparser
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from io import StringIO
from typing import IO

from accounting.apel.domain.ini_limits import check_ini
from accounting.domain import message_formats as formats
from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.records import BenchmarkType, ServiceLevel
from portal.core.errors import Refusal
from portal.core.text import not_text

MAX_BYTES = 100_000
_BENCHMARKS = {benchmark.lower(): benchmark for benchmark in BenchmarkType}


def read_text(name: str, file: IO[bytes]) -> str:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Refusal(f"{name}: over {MAX_BYTES:,} bytes, so not an APEL configuration file.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(f"{name}, {not_text(error)}.") from None
    if "\0" in text:  # which no database stores
        raise Refusal(f"{name}: not a text file, since it holds a null character.")
    return text


class ConfigFile:
    """An INI file whose faults name the file, the section and the option."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name = name
        text = read_text(name, file)
        check_ini(name, lines := StringIO(text, newline=None).readlines())
        self._parser = configparser.ConfigParser(
            interpolation=None, inline_comment_prefixes=(";", "#")
        )
        # The parser's own messages quote the line, which may hold the database's password.
        try:
            self._parser.read_file(lines)
        except configparser.MissingSectionHeaderError as error:
            raise Refusal(f"{name}, line {error.lineno}: text before any [section].") from None
        except configparser.ParsingError as error:
            raise Refusal(f"{name}, line {error.errors[0][0]}: not `option = value`.") from None
        except (configparser.DuplicateOptionError, configparser.DuplicateSectionError) as error:
            raise Refusal(f"{name}, line {error.lineno}: given twice.") from None

    def require(self, section: str, usual_name: str) -> None:
        if not self._parser.has_section(section):
            raise Refusal(f"{self.name}: no [{section}] section. Is this APEL's {usual_name}?")

    def fault(self, section: str, option: str, cause: str) -> Refusal:
        return Refusal(f"{self.name}, [{section}] {option}: {cause}")

    def text(self, section: str, option: str) -> str:
        return self._parser.get(section, option, fallback="")

    def flag(self, section: str, option: str, *, default: bool = False) -> bool:
        try:
            return self._parser.getboolean(section, option, fallback=default)
        except ValueError:
            raise self.fault(section, option, "must be true or false.") from None


@dataclass(frozen=True)
class ApelConfig:
    site: str
    format: formats.Format
    local_jobs: bool
    include_vos: str
    exclude_vos: str
    withhold_dns: bool
    # By submit host.
    benchmarks: dict[str, ServiceLevel]
    scale_by_host_factor: bool
    batch_system: str
    log_patterns: list[str]
    # What the files do that the portal will not, for the operator to act on.
    notes: list[str]


def read_config(client: ConfigFile, parser: ConfigFile) -> ApelConfig:
    client.require("unloader", "client.cfg")
    parser.require("batch", "parser.cfg")
    batch_system = parser.text("batch", "type").lower()
    return ApelConfig(
        site=_site(client, parser),
        format=_format(client),
        local_jobs=client.flag("joiner", "local_jobs"),
        include_vos=client.text("unloader", "include_vos"),
        exclude_vos=client.text("unloader", "exclude_vos"),
        withhold_dns=client.flag("unloader", "withhold_dns"),
        benchmarks=_benchmarks(client),
        scale_by_host_factor=batch_system == "lsf" and parser.flag("batch", "scale_host_factor"),
        batch_system=batch_system,
        log_patterns=[
            _log_pattern(parser, section)
            for section in ("batch", "blah")
            if parser.flag(section, "enabled")
        ],
        notes=_notes(client, parser),
    )


def _site(client: ConfigFile, parser: ConfigFile) -> str:
    ours, theirs = client.text("spec_updater", "site_name"), parser.text("site_info", "site_name")
    if not (ours or theirs):
        raise parser.fault("site_info", "site_name", "is empty. Give the site's GOCDB name.")
    if ours and theirs and ours.lower() != theirs.lower():
        raise parser.fault("site_info", "site_name", f"is {theirs}, but {client.name} has {ours}.")
    return theirs or ours


def _format(client: ConfigFile) -> formats.Format:
    """Choose the summaries that this client would send, even if it sends job records."""
    newest = client.flag("unloader", "dict_benchmark_type")
    return formats.SUMMARIES_V04 if newest else formats.SUMMARIES_V02


def _benchmarks(client: ConfigFile) -> dict[str, ServiceLevel]:
    benchmarks: dict[str, ServiceLevel] = {}
    number = 1
    # APEL too stops at the first number that is missing.
    while spec := client.text("spec_updater", option := f"manual_spec{number}"):
        host, *level = (part.strip() for part in spec.split(","))
        if not host or len(level) != 2:
            raise client.fault("spec_updater", option, "must be `submit host,type,level`.")
        service_level = _service_level(client, option, *level)
        # Of several lines for one CE, APEL goes by the first.
        if host.lower() not in map(str.lower, benchmarks):
            benchmarks[host] = service_level
        number += 1
    if level_text := client.text("spec_updater", "spec_value"):
        type_text = client.text("spec_updater", "spec_type")
        benchmarks[LOCAL_SUBMIT_HOST] = _service_level(
            client, "spec_type and spec_value", type_text, level_text
        )
    return benchmarks


def _service_level(client: ConfigFile, option: str, benchmark: str, level: str) -> ServiceLevel:
    try:
        return ServiceLevel(_BENCHMARKS[benchmark.lower()], Decimal(level))
    except KeyError:
        cause = f"{benchmark!r} is not one of {', '.join(BenchmarkType)}."
    except InvalidOperation:
        cause = f"{level!r} is not a number."
    raise client.fault("spec_updater", option, cause)


def _log_pattern(parser: ConfigFile, section: str) -> str:
    if not (path := parser.text(section, "dir")):
        raise parser.fault(section, "dir", "is empty. Name the folder that holds the logs.")
    subfolders = "**/" if parser.flag(section, "subdirs") else ""
    return f"{path.rstrip('/')}/{subfolders}{parser.text(section, 'filename_prefix')}*"


def _notes(client: ConfigFile, parser: ConfigFile) -> list[str]:
    notes = []
    if client.flag("spec_updater", "enabled"):
        notes.append(
            "APEL read benchmarks from the BDII, which the portal does not. "
            "Add one for each submit host that has no manual_spec."
        )
    if parser.text("batch", "type").lower() == "slurm":
        notes.append("Slurm's times have no zone. Set the log source's time zone if it is not UTC.")
    if parser.text("batch", "type").lower() == "sge":
        notes.append(
            "APEL multiplied Grid Engine's times by each node's cputmult and wallmult. Those are "
            "not taken over. If you set them, give those nodes benchmarks of their own."
        )
    if not client.flag("unloader", "send_summaries"):
        notes.append(
            "APEL's client sent job records. The import chooses summaries instead, since job "
            "records cannot be corrected without a ticket to APEL. A month that the portal has "
            "published keeps its format."
        )
    for section in ("batch", "blah"):
        if parser.text(section, "filename_pattern") and not parser.text(section, "filename_prefix"):
            notes.append(
                f"[{section}] filename_pattern is a regular expression and was not taken over. "
                "Check which files the log source reads."
            )
    return notes
