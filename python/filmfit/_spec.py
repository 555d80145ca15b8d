"""Keywords as the library's spec. The library says which options a task has, and the form of each."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from . import _arguments as arguments
from . import _core

Task = Literal["inspect", "study", "fit", "recipe", "suggest"]


class Option(NamedTuple):
    key: str
    form: str
    is_list: bool
    choices: list[str]


# For the message that refuses anything but text.
EXAMPLES = {"goals": "index>=2.0", "require": "a+b<=100"}


@cache
def options(task: Task) -> list[Option]:
    return [Option(*fields) for fields in json.loads(_core.options(task))]


def spec(task: Task, keywords: Mapping[str, Any], **ready: Any) -> str:
    """The task's options among a function's `keywords`, as JSON. Those that are `ready` need no conversion."""
    given = (option for option in options(task) if keywords.get(option.key) is not None and option.key not in ready)
    fields = ready | {option.key: _converted(option, keywords[option.key]) for option in given}
    return json.dumps({key: value for key, value in fields.items() if value not in (None, [])})


def _converted(option: Option, given: Any) -> Any:
    key = option.key
    match option.form:
        case _ if option.choices:
            return arguments.choice(key, given, option.choices)
        case "switch":
            return arguments.flag(key, given)
        case "whole":
            return arguments.whole(key, given, bits=64 if key == "seed" else 32)
        case "number":
            return arguments.number(key, given)
        case "span":
            return arguments.span(key, given)
        case "rows":
            return given if isinstance(given, str) else [arguments.whole(key, row) for row in arguments.as_list(given)]
        case "character":
            return arguments.character(key, given)
        case "name":
            return arguments.names(key, given) if option.is_list else arguments.name(key, given)
        case "assignment":
            return arguments.assignments(key, given)
        case "text" if option.is_list:
            return arguments.texts(key, given, EXAMPLES.get(key, "…"))
        case _:
            return given if isinstance(given, str) else arguments.whole(key, given)
