"""The options that the tasks declare, as keywords; and their notes, as warnings."""

import functools
import inspect
import os
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _core

Function = TypeVar("Function", bound=Callable[..., Any])

#: Each has the options that say how to read such input.
READING = ("graph", "labels", "features")
TASKS = _core.TASKS


class GraphPredictWarning(UserWarning):
    """A reason to doubt a result. The command line prints the same after "Warning:".

    Attributes:
        kind: Which reason, such as "NoBetterThanGuessing" or "LabelsInNoEdge".
    """

    kind = ""


class Declared(NamedTuple):
    name: str
    kind: str
    is_list: bool
    default: str | None
    choices: list[str]
    help: str


@functools.cache
def declared(*groups: str) -> dict[str, Declared]:
    return {it[0]: Declared(*it) for group in groups for it in _core.declared(group)}


def taken(options: dict[str, Any], group: str) -> dict[str, Any]:
    """Removes the options of a group, and returns those that are given."""
    found = {name: options.pop(name) for name in options.keys() & declared(group).keys()}
    return {name: value for name, value in found.items() if value is not None}


def given(options: Mapping[str, Any], *groups: str) -> "_core.Keywords":
    """The options as a command would get them. Ids of nodes stay an array."""
    keywords, known = {}, declared(*groups)
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"there is no option {name}=; use one of {', '.join(known)}")
        if value is not None and (known[name].kind != "Flag" or value):
            keywords[name] = texts(known[name], value)
    return keywords


def texts(option: Declared, value: Any) -> Any:
    if option.kind in ("Node", "Nodes") and isinstance(value, np.ndarray):
        return value
    if option.choices == ["yes", "no"] and not isinstance(value, str):
        return ["yes" if value else "no"]
    values = [value]
    if option.is_list:
        values = re.split(r"\s*,\s*", value) if isinstance(value, str) else [*np.ravel(value)]
    if option.kind == "Whole" and not all(hasattr(each, "__index__") for each in values):
        raise TypeError(f"{option.name} is {value!r}, but must be a whole number")
    return [os.fspath(each) if isinstance(each, os.PathLike) else str(each) for each in values]


def respelled(message: str) -> str:
    """A message with each option of the command line as a keyword. Quoted text is left alone."""

    def keyword(found: re.Match[str]) -> str:
        name, space, word = (found[1] or "").replace("-", "_"), found[2] or "", found[3] or ""
        option = declared(*READING, *TASKS).get(name)
        if option is None:
            return f"{name}={space}{word}" if name in READING else found[0]
        if message.startswith(":", found.end()) and not word:
            return name
        if option.kind == "Flag":
            return f"{name}=True{space}{word}"
        if word in ("yes", "no"):
            return f"{name}={word == 'yes'}"
        if word.startswith("'") or (word[:1].isdigit() and option.kind != "Text"):
            return f"{name}={word}"
        is_value = word == "label" or word[-1:].isdigit() or word in choices_of(name)
        return f'{name}="{word}"' if is_value else f"{name}={space}{word}"

    return re.sub(
        r""""(?:\\.|[^"])*"|(?<![\w/-])--([a-z-]+)(?:( )('[^']*'|\w[\w.-]*\w|\w))?""",
        keyword,
        message,
    )


def choices_of(name: str) -> list[str]:
    groups = (declared(group) for group in (*READING, *TASKS))
    return [choice for group in groups if name in group for choice in group[name].choices]


def noted(notes: "_core.Notes") -> list[str]:
    """The lines of a summary. Each warning among them is issued at the caller's line."""
    lines = []
    for text, kind in notes:
        line = respelled(text) if "--" in text else text
        lines.append(line if kind is None else f"Warning: {line}")
        if kind is not None:
            warning, frame, level = GraphPredictWarning(line), inspect.currentframe(), 1
            while frame and frame.f_globals.get("__package__") == __package__:
                frame, level = frame.f_back, level + 1
            warning.kind = kind
            warnings.warn(warning, stacklevel=level)
    return lines


def with_options(*groups: str, extra: tuple[str, ...] = ()) -> Callable[[Function], Function]:
    """Spells out a function's `**options` in its signature and its docstring."""

    def decorate(function: Function) -> Function:
        signature, lines = inspect.signature(function), ["\n    Options:"]
        parameters = dict(signature.parameters)
        del parameters["options"]
        for name, kind, _, default, choices, about in declared(*groups).values():
            value = {"Whole": int, "Number": float}.get(kind, str)(default) if default else None
            added = inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=False if kind == "Flag" else value
            )
            parameters.setdefault(name, added)
            listed = f" ({', '.join(choices)})" if choices and choices != ["yes", "no"] else ""
            lines.append(f"        {name}: {respelled(about)}{listed}")
        for name in extra:
            parameters.setdefault(
                name,
                inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, default=0 if name == "seed" else None
                ),
            )
        vars(function)["__signature__"] = signature.replace(parameters=[*parameters.values()])
        function.__doc__ = (function.__doc__ or "") + "\n".join(lines)
        return function

    return decorate
