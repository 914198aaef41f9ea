"""Prints the public surface of the installed corefboard as JSON. Run it as a script, under any release."""

import argparse
import contextlib
import enum
import inspect
import io
import json
import os
import re
import sys
from importlib.metadata import distribution
from unittest import mock

import scoring

PROTOCOLS = ("__getitem__", "__iter__", "__len__")


def parameters(function):
    """Each as [name, kind, default]. A default that is not a plain value is only said to exist."""

    def default(value):
        if value is inspect.Parameter.empty:
            return "required"
        return json.dumps(value) if isinstance(value, str | int | float | None) else "optional"

    return [
        [p.name, p.kind.name, default(p.default)] for p in inspect.signature(function).parameters.values()
    ]


def exported(value):
    if isinstance(value, enum.EnumType):
        members = {member.name: member.value for member in value}
        return {"members": members, "attributes": attributes(value)}
    if inspect.isclass(value):
        bases = [base.__name__ for base in value.__mro__ if base.__module__ == "builtins"]
        return {"parameters": parameters(value), "attributes": attributes(value), "bases": bases}
    return {"parameters": parameters(value)} if callable(value) else {"type": type(value).__name__}


def attributes(cls):
    """What the project's own classes define, with the parameters of methods."""
    own = [base for base in cls.__mro__ if base.__module__.startswith("scoring")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    found = {name: getattr(cls, name, None) for name in names if name[0] != "_" or name in PROTOCOLS}
    return {
        name: {"parameters": parameters(value)}
        if inspect.isfunction(value) or inspect.ismethod(value)
        else {}
        for name, value in found.items()
    }


def parser_of(name):
    """The parser that answers `corefboard COMMAND --help`, if any."""
    main = distribution("corefboard").entry_points["corefboard"].load()
    real = argparse.ArgumentParser.print_help
    with (
        mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True, side_effect=real) as spy,
        mock.patch.object(sys, "argv", ["corefboard", name, "--help"]),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.suppress(SystemExit),
    ):
        main()
    return spy.call_args and spy.call_args.args[0]


def command(name):
    parser = parser_of(name)
    if parser is None:
        return None
    shown = [action for action in parser._actions if action.help != argparse.SUPPRESS]
    return {
        "positionals": [action.nargs for action in shown if not action.option_strings],
        "required": sorted(
            action.option_strings[-1] for action in shown if action.option_strings and action.required
        ),
        "flags": {
            flag: {"values": action.nargs, "choices": sorted(map(str, action.choices or ()))}
            for action in shown
            for flag in action.option_strings
        },
    }


def routes(patterns, prefix=""):
    """The site's own, without the names of their parameters."""
    for each in patterns:
        route = prefix + re.sub(r":\w+>", ">", str(each.pattern))
        if not route.startswith(("admin/", "accounts/")):
            yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def main(commands):
    environ = type(os.environ)
    with mock.patch.object(environ, "__getitem__", autospec=True, side_effect=environ.__getitem__) as reads:
        described = {name: command(name) for name in commands}
    variables = {call.args[1] for call in reads.call_args_list}

    from django.urls import get_resolver

    surface = {
        "scoring": {name: exported(getattr(scoring, name)) for name in scoring.__all__},
        "commands": described,
        "routes": sorted(routes(get_resolver().url_patterns)),
        "variables": sorted(v for v in variables if re.match("COREFBOARD_|(DATABASE|REDIS|EMAIL)_URL", v)),
    }
    print(json.dumps(surface, sort_keys=True))


if __name__ == "__main__":
    main(sys.argv[1:])
