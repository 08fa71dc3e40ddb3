"""What MkDocs needs to make a site of pages that are written to be read in the repository."""

import os
import posixpath
import re
import subprocess
import sys
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parent.parent
COMMANDS = "<!-- The site lists every command here. -->"

_LOCAL_LINK = re.compile(r"(?<=\]\()(?![a-z]+:)[^)#\s]+")
_LANGUAGES = {".py": "python", ".java": "java", ".yml": "yaml"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the README as the first page, and a page for each file outside docs/ that is linked."""
    pages = {page.src_uri: page.content_string for page in files.documentation_pages()}
    pages["../README.md"] = (ROOT / "README.md").read_text("utf-8")
    outside = {
        _target(uri, link) for uri, text in pages.items() for link in _LOCAL_LINK.findall(text)
    }
    for target in sorted({*outside, "../README.md"}):
        if target.startswith("../"):
            files.append(File.generated(config, _on_site(target), content=_as_page(target)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if COMMANDS in markdown:
        markdown = markdown.replace(COMMANDS, _commands())
    uri = page.file.src_uri
    if uri.startswith("source/"):
        return markdown
    origin = "../README.md" if uri == "index.md" else uri
    return _LOCAL_LINK.sub(lambda link: _on_site(_target(origin, link[0])), markdown)


def _target(page: str, link: str) -> str:
    """Return a link's file, relative to docs/."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), link)).removeprefix(
        "../docs/"
    )


def _on_site(target: str) -> str:
    if target == "../README.md":
        return "index.md"
    if target.startswith("../"):
        return f"source/{re.sub(r'[^A-Za-z0-9]+', '-', target).strip('-')}.md"
    return target


def _as_page(target: str) -> str:
    path = ROOT / "docs" / target
    text = path.read_text("utf-8")
    if path.suffix == ".md":
        return text
    return f"# {target.removeprefix('../')}\n\n````{_LANGUAGES.get(path.suffix, '')}\n{text}````\n"


def _commands() -> str:
    """Return typer's own Markdown for each command."""
    command = [sys.executable, "-m", "typer", "wekarp.cli", "utils", "docs", "--name", "wekarp"]
    environment = {**os.environ, "PYTHONUTF8": "1"}
    text = subprocess.check_output(command, cwd=ROOT, env=environment, encoding="utf-8")
    text = re.sub(r"(?m)^(\* `[^`]*?) <[^`]*[Pp]ath[^`]*>`", r"\1`", text)  # Python's types.
    return re.sub(r"(?m)^\* `--help`.*\n", "", text[text.index("## `wekarp ") :])
