"""Settings of the docs site. Build it with `sphinx-build -E -W docs build/site`.

The pages are plain Markdown, to be read in the repository too. `_for_the_site` adapts them as they are read.
"""

import re
from functools import partial
from pathlib import Path

from sphinx.application import Sphinx

from coplay.version import VERSION

project = "coplay"
release = VERSION
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4

autodoc_member_order = "bysource"
autodoc_default_options = {"members": True}
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"
default_role = "literal"  # Docstrings put names between single backticks, as Markdown does.

html_theme = "furo"
html_title = "coplay"
html_show_copyright = False
html_copy_source = False

_ROOT = Path(__file__).resolve().parents[1]
_FROM_THE_ROOT = {"index": "README.md", "contributing": "CONTRIBUTING.md", "changelog": "CHANGELOG.md"}
"""The pages that begin with a file of the repository's top folder."""


def _for_the_site(app: Sphinx, page: str, source: list[str]) -> None:
    text = source[0]
    if name := _FROM_THE_ROOT.get(page):
        app.env.note_dependency(_ROOT / name)
        own = re.sub(r"\]\((?!https?:|#)", "](../", (_ROOT / name).read_text("utf-8"))
        text = f"{own.replace('](../docs/', '](')}\n{text}"
    for known, name in _FROM_THE_ROOT.items():
        text = re.sub(rf"\]\((?:\.\./)+{re.escape(name)}", f"](/{known}.md", text)
    text = re.sub(r"\[([^\]]+)\]\((\.\./[^)#]+)\)", partial(_outside, Path(app.env.doc2path(page))), text)
    text = re.sub(r'^```(\w+) title="(.+)"$', r"```{code-block} \1\n:caption: \2\n", text, flags=re.MULTILINE)
    source[0] = text.replace("```console\n", "```sh\n")  # Our blocks hold commands, with no prompt or output.


def _outside(page: Path, link: re.Match[str]) -> str:
    """A link to a file of the repository becomes a download. A folder cannot be one, and is only named."""
    target = (page.parent / link[2]).resolve()
    if target.is_relative_to(_ROOT / "docs") or not target.exists():
        return link[0]
    return f"`{target.relative_to(_ROOT).as_posix()}/`" if target.is_dir() else f"[{link[1]}](path:{link[2]})"


def setup(app: Sphinx) -> None:
    app.connect("source-read", _for_the_site)
