"""Reads the manual's pages, and the commands and files in their code blocks."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def prose(page):
    return _BLOCK.sub("", (CHECKOUT / page).read_text("utf-8"))


def blocks(page):
    """The language and the text of each code block."""
    return _BLOCK.findall((CHECKOUT / page).read_text("utf-8"))


def file_name(block):
    """A block that the reader should save begins with a comment that names the file."""
    named = re.match(r"# (\S+\.(?:py|toml))\n", block)
    return named and named[1]


def script(page):
    """A shell script that does what the page tells its reader to do, in the page's order."""
    steps = []
    for language, block in blocks(page):
        if name := file_name(block):
            steps.append(f"cat > {name} <<'END_OF_FILE'\n{block}END_OF_FILE\n")
        elif language == "sh":
            steps.append(block)
    return "".join(steps)
