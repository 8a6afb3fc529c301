"""The docs' examples run, their links lead somewhere, and their generated parts are current."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from fairness.cli.main import main
from fairness.findings import ADVISORY
from scripts.write_reference import generated_files

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
QUOTED = re.compile(r"^```text\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    """Each Python block as text, and each evenodds command as its arguments."""
    for language, code in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield code
        else:
            lines = code.replace("\\\n", " ").splitlines()
            commands = (line for line in lines if line.startswith("evenodds "))
            yield from (shlex.split(line, comments=True)[1:] for line in commands)


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_examples_run_in_page_order(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names, said = {}, ""
    for example in examples(page):
        if isinstance(example, str):
            exec(compile(example, page.name, "exec"), names)
            continue
        capsys.readouterr()
        status = main(example[:-2] if ">" in example else example)
        printed = capsys.readouterr()
        assert status == 0, f"{shlex.join(example)}\n{printed.err}"
        said += printed.out
    for quoted in QUOTED.findall(page.read_text(encoding="utf-8")):
        assert " ".join(quoted.split()) in " ".join(said.split())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_their_headings(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_generated_parts_are_current():
    files = generated_files()
    stale = [path.name for path in files if path.read_text(encoding="utf-8") != files[path]]
    assert files and not stale, "Run: python -m scripts.write_reference"


def test_every_advisory_warning_is_explained():
    page = (ROOT / "docs" / "findings.md").read_text(encoding="utf-8")
    assert {code for code in ADVISORY if f"`{code}`" not in page} == set()
