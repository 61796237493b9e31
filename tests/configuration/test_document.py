import pytest
from hypothesis import given
from hypothesis import strategies as st

from portal.configuration import document
from portal.configuration.document import write_document
from portal.core.errors import Refusal
from portal.core.yaml_guard import read_yaml

ALIASES_OF_ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 10)
)


def read_document(data):
    return read_yaml(data, document.MAX_BYTES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_an_editor_saves_it(encoding, line_end):
    text = "---\n# A comment\n\nname: Zürich\n".replace("\n", line_end)
    assert read_document(text.encode(encoding)).content == {"name": (4, "Zürich")}


def test_own_fields_beat_merged_ones_and_the_first_merge_beats_the_second():
    text = b"a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}"
    assert read_document(text).plain()["c"] == {"x": "3", "y": "1", "z": "2"}


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (b"# nothing", "The file is empty."),
        (b"a: 1\nb: 2\na: 3", "line 3: a is there twice. See line 1."),
        (b"a:\n\tb: 1", "line 2, column 1: This is not one YAML document"),
        (b"a: 1\n---\nb: 2", "line 2, column 1: This is not one YAML document"),
        (b"pattern: *prd", "put quotes around a value"),
        (b"a: !vault text", "line 1: A tag means nothing here."),
        (b"[a]: 1", "line 1: A key must be a plain name."),
        (b"<<: text", "Only fields can be merged"),
        pytest.param(b"<<: [" + b"{a: 1}," * 1001 + b"]", "more than 1,000 mappings", id="merges"),
        (b"%YAML 1.1\n%TAG ! long\n---\na: 1", "line 2: A %TAG directive"),
        ("%TAG ! long\n---\na: 1".encode("utf-16"), "line 1: A %TAG directive"),
        ("a: Zürich".encode("latin-1"), "Save the file as UTF-8."),
        pytest.param(b"[" * 21 + b"]" * 21, "nested more than 20 levels", id="deep"),
        (b"a: &a [*a]", "nested more than 20 levels"),
        pytest.param(ALIASES_OF_ALIASES.encode(), "With its aliases written out", id="aliases"),
        pytest.param(b"#" * (document.MAX_BYTES + 1), "larger than 4 MB", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, fault):
    with pytest.raises(Refusal) as refusal:
        read_document(data)
    assert fault in str(refusal.value)


@given(st.text() | st.text("a \n\t\r#:-~\x85\u2028") | st.sampled_from(["null", "no", "<<", "="]))
def test_any_text_is_read_as_it_was_written(text):
    assert read_document(write_document({"a": [text]}).encode()).plain() == {"a": [text]}


TIDY = """\
sites:
  - name: A
    description: "One site"
    benchmarks:
      - {type: HEPscore23, level: 10}
      - {type: HEPscore23, level: 20, nodes: "gen3-*"}
    publishing_settings:
      exclude_vos: [ops, dteam]
      first_month: '2026-01'
  - name: B
    description: "Another"
"""


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        (3, 'site"', "site"),
        (6, '-*"', "-*"),
        (9, "-01'", "-01"),
        (11, 'Another"', "Another"),
        (5, "10}", "10"),
        (6, '"}', '"'),
        (8, "dteam]", "dteam"),
        (1, "sites:", "sites"),
        (2, "name: A", "name A"),
        (3, 'description: "One', 'description "One'),
        (4, "benchmarks:", "benchmarks"),
        (7, "settings:", "settings"),
        (8, "vos: [ops, dteam]", "vos [ops]"),
        (10, "name: B", "name:B"),
        (3, '    description: "One', '     description: "One'),
        (11, "Another", "Z\xfcrich"),
    ],
)
def test_a_typo_is_reported_in_its_own_line(line, right, wrong):
    with pytest.raises(Refusal, match=rf"^line {line}\b"):
        read_document(TIDY.replace(right, wrong).encode("latin-1"))
