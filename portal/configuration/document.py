"""The file's YAML: its size, and how it is written."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import yaml

from portal.core.yaml_guard import TAG

MAX_BYTES = 4_000_000
MEDIA_TYPE = "application/yaml"


def write_document(content: Mapping[str, Any]) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Unquoted, YAML would read these three as line breaks.
        style = '"' if set(text) & set("\x85\u2028\u2029") else "|" if "\n" in text else None
        return self.represent_scalar(f"{TAG}str", text, style)

    def represent_decimal(self, number: Decimal) -> yaml.ScalarNode:
        text = f"{number:f}"
        return self.represent_scalar(f"{TAG}float" if "." in text else f"{TAG}int", text)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(Decimal, _Dumper.represent_decimal)
