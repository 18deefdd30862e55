"""Reads what a package manifest says of its own project."""

import configparser
import json
import re
import tomllib
from typing import Any
from xml.etree import ElementTree

# In a manifest that is a program: setup.py, a gemspec or a Gradle script.
_ASSIGNED = re.compile(r"""^[ \t]*(?:\w+\.)?description\s*=\s*(["'])([^\n]+?)\1,?$""", re.MULTILINE)
_TOML_TABLES = ("project", "package", "tool.poetry", "workspace.package")


def description_in(path: str, text: str) -> str:
    """Empty if there is none, or the manifest cannot be parsed."""
    try:
        found = _parsed(path.rpartition(".")[2], text)
    except (ValueError, RecursionError, ElementTree.ParseError, configparser.Error):
        return ""
    return found.strip() if isinstance(found, str) else ""


def names_entry(package_json: str) -> bool:
    """Whether it names a module for other packages to import."""
    try:
        data = json.loads(package_json)
    except (ValueError, RecursionError):
        return False
    return any(_value(data, key) for key in ("main", "module", "exports"))


def _parsed(ending: str, text: str) -> object:
    match ending:
        case "json":
            return _value(json.loads(text), "description")
        case "toml":
            data = tomllib.loads(text)
            return next(filter(None, (_value(data, f"{t}.description") for t in _TOML_TABLES)), "")
        case "xml" | "csproj":
            project = ElementTree.fromstring(text)
            return project.findtext("{*}description") or project.findtext("*/{*}Description")
        case "cfg":
            parser = configparser.ConfigParser(interpolation=None)
            parser.read_string(text)
            return parser.get("metadata", "description", fallback="")
    return found[2] if (found := _ASSIGNED.search(text)) else ""


def _value(data: Any, keys: str) -> object:
    for key in keys.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data
