"""Write docs/limits.md and docs/python.md from the code. A test keeps them current."""

import dataclasses
import inspect
import pkgutil
import re
import textwrap
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import outplay
from outplay.cli import GAMES
from outplay.errors import Limit

DOCS = Path(__file__).resolve().parent.parent / "docs"
PUBLIC = [
    "outplay",
    *(f"outplay.{game}{part}" for game in GAMES for part in ("", ".io", ".plot")),
    *(f"outplay.{part}" for part in ("puzzles", "io", "text", "errors")),
]

SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)

LIMITS_INTRODUCTION = """\
# Limits

Input past one of these limits is refused at once: exit status 2, or `LimitError` in Python.
Some counts are known only later, and are refused once they are: what a workbook or a saved result
holds, and what a schedule reaches or a search meets as it goes.

A problem within the limits that is too hard to finish returns at its time limit, with
[honest bounds](results.md). [Performance](performance.md#limits) measures both promises.
`make docs` writes this page from the code.
"""

PYTHON_INTRODUCTION = """\
# Python reference

These are the public names: programs written against them keep working in later releases.
Functions take plain Python and NumPy values, and a `pathlib.Path` for a table, layer, grid or
picture. Number parameters also take text such as `"2/3"`. Each game has its readers in `GAME.io`
and its figures in `GAME.plot`. Every answer is a [`Result`](#class-result), which can be saved,
drawn and verified, and shows as a table in a notebook. [Results](results.md) explains the statuses,
and the `time_limit`, `workers` and `control` that searches take.
`make docs` writes this page from the code.
"""


def limits_page() -> str:
    groups = {"Every command": ("core", "files")} | {game: (game,) for game in GAMES}
    seen: set[Limit] = set()
    parts = [LIMITS_INTRODUCTION]
    for title, packages in (groups | {"The workbench and rooms": ("web",)}).items():
        found = dict.fromkeys(limit for package in packages for limit in limits_in(package))
        rows = [
            f"| {limit.what} | {figure(limit.most)} |\n" for limit in found if limit not in seen
        ]
        seen.update(found)
        parts.append(
            f"## {title[0].upper()}{title[1:]}\n\n| what | at most |\n|---|--:|\n{''.join(rows)}"
        )
    return "\n".join(parts)


def figure(most: int) -> str:
    power = len(str(most)) - 1
    return f"10<sup>{power}</sup>" if power > 9 and most == 10**power else f"{most:,}"


def limits_in(package: str) -> list[Limit]:
    modules = pkgutil.walk_packages(
        import_module(f"outplay.{package}").__path__, f"outplay.{package}."
    )
    ordered = sorted(modules, key=lambda module: not module.name.endswith(".limits"))
    values = (value for module in ordered for value in vars(import_module(module.name)).values())
    return [value for value in values if isinstance(value, Limit)]


def python_page() -> str:
    parts = [PYTHON_INTRODUCTION]
    seen = set()
    for package in map(import_module, PUBLIC):
        named = (getattr(package, name) for name in package.__all__)
        members = [member for member in named if id(member) not in seen]
        seen.update(map(id, members))
        parts.append(f"## {package.__name__}\n")
        parts += [function_entry(member) for member in members if inspect.isfunction(member)]
        parts += [class_entry(member) for member in members if inspect.isclass(member)]
    return "\n".join(parts)


def call(function) -> str:
    """A function's parameters and their defaults, without the annotations."""
    signature = inspect.signature(function)
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    text = str(signature.replace(parameters=bare, return_annotation=signature.empty))[1:-1]
    text = re.sub(r"<function .*? at 0x\w+>", "...", text)
    return re.sub(r"Fraction\((\d+), (\d+)\)", r"\1/\2", text)


def function_entry(function) -> str:
    signature = textwrap.fill(
        f"{function.__name__}({call(function)})", 96, subsequent_indent="    "
    )
    return f"### {function.__name__}\n\n```text\n{signature}\n```\n\n{prose(function)}"


def class_entry(cls) -> str:
    lines = [f"### class {cls.__name__}\n", prose(cls)]
    if dataclasses.is_dataclass(cls) or hasattr(cls, "_fields"):
        names = getattr(cls, "_fields", None) or [field.name for field in dataclasses.fields(cls)]
        shared = ("read", "seconds", "stop_reason") if cls.__name__ not in outplay.__all__ else ()
        if public := [f"`{name}`" for name in names if name[0] != "_" and name not in shared]:
            lines.append(textwrap.fill(f"Fields: {', '.join(public)}.", 100) + "\n")
    elif inspect.isfunction(vars(cls).get("__init__")):
        lines.append(f"Made as `{cls.__name__}({call(cls.__init__)})`.\n")
    public = {name for module in map(import_module, PUBLIC) for name in module.__all__}
    hidden = takewhile(lambda base: base.__name__ not in public, cls.__mro__[1:])
    ours = [base for base in (cls, *hidden) if base.__module__.startswith("outplay.")]
    own = {name: member for base in reversed(ours) for name, member in vars(base).items()}
    members = [member_line(name, member) for name, member in own.items() if name[0] != "_"]
    return "\n".join(filter(None, [*lines, "".join(members)]))


def member_line(name: str, member) -> str:
    function = getattr(member, "__func__", member)
    described = getattr(member, "fget", None) or getattr(member, "func", None) or function
    if name == "to_dict" or not inspect.isfunction(described):
        return ""
    shown = f"{name}({call(function)})" if described is function else name
    summary = " ".join(SECTION.split(inspect.getdoc(described) or "")[0].split())
    return f"- `{shown}`{': ' if summary else ''}{summary}\n"


def prose(member) -> str:
    text = inspect.cleandoc(member.__doc__ or "")
    if not text or text.startswith(f"{member.__name__}("):
        return ""
    opening, *parts = SECTION.split(text)
    sections = map(section, parts[::2], parts[1::2])
    return "\n\n".join([opening.strip(), *sections]) + "\n"


def section(title: str, body: str) -> str:
    """A section of a docstring in SciPy's style, as Markdown."""
    if title == "Examples":
        return f"```python\n{body.strip()}\n```"
    if title not in ("Parameters", "Attributes", "Returns", "Yields", "Raises"):
        return f"{title}: {' '.join(re.sub(r'[.]{2} .[0-9]+. ', '', body).split())}"
    items = (item.partition("\n") for item in re.split(r"\n(?=\S)", body.strip()))
    lead = "" if title in ("Parameters", "Attributes") else f"{title} "
    return "\n".join(
        f"- {lead}`{name}` {' '.join(text.split())}".rstrip() for name, _, text in items
    )


PAGES = {"limits.md": limits_page, "python.md": python_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (DOCS / file).write_text(page(), encoding="utf-8")
