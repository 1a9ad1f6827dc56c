#!/usr/bin/env python3
"""Fails unless the lowest version that each dependency allows is the one in Cargo.lock.

The locked versions are those that every other step builds and tests, so the floors are tested
without a second build. Run it in the workspace.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

METADATA = ["cargo", "metadata", "--locked", "--all-features", "--format-version", "1"]


def floors(metadata: dict[str, Any]) -> Iterator[tuple[str, str, list[str]]]:
    """Each dependency that users inherit, its requirement, and its locked versions."""
    packages = {package["id"]: package for package in metadata["packages"]}
    resolved = {
        node["id"]: node["dependencies"] for node in metadata["resolve"]["nodes"]
    }
    for member in metadata["workspace_members"]:
        used = [packages[each] for each in resolved[member]]
        for dependency in packages[member]["dependencies"]:
            if dependency["kind"] != "dev":
                name = dependency["name"]
                locked = [
                    it["version"].split("+")[0] for it in used if it["name"] == name
                ]
                yield name, dependency["req"], locked


def main() -> int:
    found = list(floors(json.loads(subprocess.check_output(METADATA))))
    untested = {
        f"{name} allows {requirement}, but only {' and '.join(locked)} is tested"
        for name, requirement, locked in found
        if requirement.removeprefix("^") not in locked
    }
    print(*sorted(untested), f"{len(found)} floors; {len(untested)} untested", sep="\n")
    return 1 if untested or not found else 0


if __name__ == "__main__":
    sys.exit(main())
