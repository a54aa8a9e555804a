"""The vars of a run, gathered as dbt would gather them, but without waiting for dbt."""

import os
import re
from pathlib import Path
from typing import Any

import yaml
from jinja2 import TemplateError
from jinja2.sandbox import SandboxedEnvironment

from adlift.mistakes import MistakeError
from adlift.settings import Settings
from adlift.staging.invocation import Invocation, refuse_unknown_vars
from adlift.terminal import one_line

Variables = dict[str, Any]


def read_variables(file: Path, project: Path | None, overrides: str | None) -> Variables:
    """`overrides` is --vars. It wins over the file, and the file over the project's vars."""
    given = _read(file) | _parsed("--vars", overrides or "")
    variables = (_of_project(project) if project else {}) | given
    refuse_unknown_vars(str(file), filter(_is_ours, given))
    if variables.get("adlift_studies") is None:
        problem = 'it has no "adlift_studies"; `adlift init FILE` writes a file to start from'
        raise MistakeError(str(file), problem)
    return {
        name: _with_environment(name, value) if _is_ours(name) else value
        for name, value in variables.items()
    }


def invocation_of(variables: Variables, is_empty: bool = False) -> Invocation:
    """As the dbt project will see the vars. Its `settings` raises their first mistake."""
    ours = {name: value for name, value in variables.items() if _is_ours(name)}
    return Invocation(ours, {}, "", "", "", is_demo=False, is_empty=is_empty, is_sampled=False)


def _is_ours(name: object) -> bool:
    return str(name).startswith("adlift_")


def _of_project(folder: Path) -> Variables:
    found: Variables = {}
    for file in filter(Path.is_file, [folder / "dbt_project.yml", folder / "vars.yml"]):
        variables = _read(file).get("vars") or {}
        found |= variables | (variables.get("adlift") or {})
    return {name: value for name, value in found.items() if name in Settings.model_fields}


def _read(file: Path) -> Variables:
    try:
        return _parsed(str(file), file.read_bytes())
    except FileNotFoundError:
        problem = "there is no such file; `adlift init FILE` writes one to start from"
        raise MistakeError(str(file), problem) from None
    except OSError as error:
        raise MistakeError(str(file), f"cannot read it: {error.strerror}") from None


def _parsed(place: str, text: str | bytes) -> Variables:
    try:
        found = yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise MistakeError(place + line, f"this is not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise MistakeError(place, f"this is not valid YAML: {one_line(error)}") from None
    if not isinstance(found, dict | None):
        raise MistakeError(place, 'expected YAML with keys such as "adlift_studies"')
    return found or {}


def _with_environment(place: str, value: Any) -> Any:
    """As the macro of this name does."""
    if isinstance(value, dict):
        return {key: _with_environment(place, part) for key, part in value.items()}
    if isinstance(value, list):
        return [_with_environment(place, part) for part in value]
    if not isinstance(value, str):
        return value

    def env_var(var: str, default: str | None = None) -> str:
        if var.startswith("DBT_ENV_SECRET"):
            raise MistakeError(place, f"{var} is a secret, which only a profile may use")
        if (found := os.environ.get(var, default)) is None:
            raise MistakeError(place, f"the environment variable {var} is not set")
        return found

    def rendered(call: re.Match[str]) -> str:
        try:
            return SandboxedEnvironment().from_string(call[0]).render(env_var=env_var)
        except (TemplateError, TypeError) as error:
            raise MistakeError(place, f"cannot fill in {call[0]}: {one_line(error)}") from None

    return re.sub("[{]{2} *env_var[(][^{}]*[}]{2}", rendered, value)
