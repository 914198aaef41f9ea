"""Fills in the metadata of the scorer's wheel (scoring/pyproject.toml) from that of the full package."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement


class FromFullPackage(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        full = tomllib.loads(Path(__file__).with_name("pyproject.toml").read_text("utf-8"))["project"]
        requirements = {Requirement(line).name: line for line in full["dependencies"]}
        metadata.update({field: full[field] for field in metadata["dynamic"]})
        metadata["dependencies"] = [requirements[name] for name in self.config["needs"]]
