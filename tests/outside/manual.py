"""The examples of the README and the manual, as a reader would copy them."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from programs import REPOSITORY

PAGES = ["README.md", *sorted(str(page.relative_to(REPOSITORY)) for page in REPOSITORY.glob("docs/**/*.md"))]


@dataclass(frozen=True)
class Example:
    page: str
    language: str
    text: str
    # Whether it stands right under a block of commands, and so is what the last of them prints.
    is_output: bool

    def commands(self) -> Iterator[str]:
        """Each with the lines that continue it."""
        command = ""
        for line in self.text.splitlines(keepends=True):
            command += line
            if is_whole(command):
                if shlex.split(command, comments=True):
                    yield command
                command = ""
        assert not command, command


def is_whole(command: str) -> bool:
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return False
    return not command.rstrip().endswith(("\\", "&&"))


def examples(page: str) -> list[Example]:
    text, found, end_of_commands = (REPOSITORY / page).read_text(), [], None
    for block in re.finditer(r"^```(\w*)\n(.*?)^```\n+", text, re.DOTALL | re.MULTILINE):
        found.append(Example(page, block[1], block[2], block[1] == "json" and block.start() == end_of_commands))
        end_of_commands = block.end() if block[1] == "sh" else None
    return found


def in_language(language: str, page: str | None = None) -> list[Example]:
    pages = [page] if page else PAGES
    return [it for page in pages for it in examples(page) if it.language == language and not it.is_output]
