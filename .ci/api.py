#!/usr/bin/env python3
"""Fails if a crate's public API has lost or changed anything: api.py OLD.json NEW.json

The files are rustdoc's JSON. Signatures must stay exactly as they were, so a change that breaks no
caller, such as a looser bound, must be listed in api-accepted.txt with its reason.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Item = dict[str, Any]
Ids = Iterable[int | None]

# Auto traits that a program cannot name on stable Rust.
UNSTABLE = {"Freeze", "UnsafeUnpin", "StructuralPartialEq"}


def plain(node: Any) -> Any:
    """A type or signature without what callers cannot see: ids, private paths, parameters' names."""
    if isinstance(node, list):
        return [plain(part) for part in node]
    if not isinstance(node, dict):
        return node
    node = {key: value for key, value in node.items() if key != "id"}
    if "path" in node:
        node["path"] = node["path"].split("::")[-1]
    if "is_c_variadic" in node:
        node["inputs"] = [kind for _, kind in node["inputs"]]
    return {key: plain(value) for key, value in node.items()}


class Api:
    """`facts` has an entry for each thing that a program may rely on, by its public path."""

    def __init__(self, file: str) -> None:
        crate = json.loads(Path(file).read_text())
        self.index: dict[str, Item] = crate["index"]
        self.facts: dict[str, object] = {}
        [root] = self.items([crate["root"]])
        self.add(root["name"], root)

    def items(self, ids: Ids) -> list[Item]:
        return [self.index[str(id)] for id in ids if str(id) in self.index]

    def add_all(self, path: str, ids: Ids) -> None:
        for item in self.items(ids):
            self.add(f"{path}::{item['name'] or item['inner']['use']['name']}", item)

    def add(self, path: str, item: Item) -> None:
        [(kind, inner)] = item["inner"].items()
        is_open = "non_exhaustive" in json.dumps(item["attrs"])
        if kind == "use" and self.items([inner["id"]]):
            self.add(path, *self.items([inner["id"]]))
            return
        self.facts[path] = kind
        if kind == "module":
            self.add_all(path, inner["items"])
        elif kind in ("struct", "variant"):
            shape = inner["kind"] if isinstance(inner["kind"], dict) else {"tuple": []}
            [fields] = shape.values()
            ids = fields["fields"] if isinstance(fields, dict) else fields
            self.add_all(path, ids)
            is_open |= (
                fields["has_stripped_fields"]
                if isinstance(fields, dict)
                else None in ids
            )
            self.close(f"{path}: every field", is_open, self.items(ids))
        elif kind == "enum":
            self.add_all(path, inner["variants"])
            self.close(f"{path}: every variant", is_open, self.items(inner["variants"]))
        elif kind == "trait":
            self.add_all(path, inner["items"])
            self.facts[f"{path}: supertraits"] = plain(inner["bounds"])
            self.close(
                f"{path}: required items",
                False,
                filter(is_required, self.items(inner["items"])),
            )
        elif kind != "use":
            self.facts[path] = plain(
                {key: part for key, part in inner.items() if key != "has_body"}
            )
        if kind in ("struct", "enum"):
            self.facts[f"{path}: generics"] = plain(inner["generics"])
            self.add_impls(path, inner["impls"])

    def close(self, name: str, is_open: bool, members: Iterable[Item]) -> None:
        """Where a program may list all the members, none may be added."""
        if not is_open:
            self.facts[name] = sorted(member["name"] for member in members)

    def add_impls(self, path: str, ids: Ids) -> None:
        for block in (item["inner"]["impl"] for item in self.items(ids)):
            if block["trait"] is None:
                self.add_all(path, block["items"])
            elif not block["is_negative"] and not block["blanket_impl"]:
                name = plain(block["trait"])["path"]
                if name not in UNSTABLE:
                    self.facts[f"{path}: impl {name}"] = True


def is_required(item: Item) -> bool:
    [(kind, inner)] = item["inner"].items()
    return not inner[
        {"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]
    ]


def main() -> int:
    old, new = (Api(file).facts for file in sys.argv[1:])
    lines = Path(__file__).with_name("api-accepted.txt").read_text().splitlines()
    accepted = {line for line in lines if not line.startswith("#")}
    differences = [
        f"{'changed' if name in new else 'removed'} {name}"
        for name, fact in old.items()
        if new.get(name) != fact
    ]
    breaks = [line for line in differences if line not in accepted]
    print(
        *breaks,
        f"{len(old)} facts of the release were compared; {len(breaks)} no longer hold",
        sep="\n",
    )
    return 1 if breaks or not old else 0


if __name__ == "__main__":
    sys.exit(main())
