"""The user's own dbt project: where it is, and its target."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from adlift.terminal import CommandError, one_line

DBT_OPTIONS = {
    "project_dir": "the folder of dbt_project.yml",
    "profiles_dir": "the folder of profiles.yml",
    "profile": "a profile other than the project's",
    "target": "a target other than the profile's default",
    "vars": "YAML, such as 'adlift_only: spring_mail'",
}
# From here on dbt's words quote the profile, and so perhaps a password.
_QUOTING = re.compile(r"(?<= invalid):.*| -{5,}.*")


@dataclass(frozen=True)
class UserProject:
    folder: Path
    options: dict[str, str]
    """Those of DBT_OPTIONS that the user gave."""

    @cached_property
    def profile(self) -> Any:
        # dbt takes seconds to import, and mistakes in the settings are found without it.
        from click import ClickException
        from dbt.cli.flags import Flags
        from dbt.cli.types import Command
        from dbt.config.runtime import load_profile
        from dbt.flags import set_flags
        from dbt_common.context import set_invocation_context
        from dbt_common.exceptions import DbtBaseException

        set_invocation_context(os.environ)
        try:
            flags = Flags.from_dict(Command.RUN, self.options | {"project_dir": str(self.folder)})
            set_flags(flags)  # type: ignore[no-untyped-call]
            return load_profile(str(self.folder), flags.VARS, flags.PROFILE, flags.TARGET)
        except ClickException as error:
            raise CommandError(
                f"dbt cannot find a project and its profile ({one_line(error)}); call adlift "
                "where you call dbt, or give --project-dir and --profiles-dir"
            ) from error
        except DbtBaseException as error:
            cause = _QUOTING.sub("; dbt debug shows more", one_line(error))
            raise CommandError(f"dbt cannot load the profile: {cause}") from None

    @property
    def arguments(self) -> list[str]:
        """For a call of dbt, but for the vars."""
        options = self.options | {"project_dir": str(self.folder)}
        return [f"{flag(name)}={value}" for name, value in options.items() if name != "vars"]


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def find_project(options: dict[str, str]) -> UserProject | None:
    """As dbt finds it. None if there is none, and no option asks for one."""
    named = options.get("project_dir") or next(
        filter(None, map(os.getenv, ["DBT_ENGINE_PROJECT_DIR", "DBT_PROJECT_DIR"])), None
    )
    folders = [Path(named).resolve()] if named else [Path.cwd(), *Path.cwd().parents]
    for folder in folders:
        if (folder / "dbt_project.yml").is_file():
            return UserProject(folder, options)
    if named or options.keys() - {"vars"}:
        raise CommandError(
            f'"{folders[0]}" is not a dbt project; call adlift in yours, or give --project-dir'
        )
    return None
