"""The peers of the benchmark `learning`. Reads an instance as JSON, and prints a name, an answer and seconds.

Chuffed gets the same statement as statewalk, for a job shop the usual search order too, and the better
time of its two ways to search by activity. A run that does not end within a minute counts as a minute.
CP-SAT gets its own circuit constraint, and one worker. No time includes stating the model.
"""

import json
import re
import subprocess
import sys
import time
from itertools import combinations, product

from ortools.sat.python import cp_model

Rows = list[list[int]]


def job_shop(jobs: Rows, uses_disjunctive: bool) -> list[str]:
    horizon = sum(sum(job[1::2]) for job in jobs)
    lines = [f"var 0..{horizon}: end;"]
    machines: dict[int, list[tuple[str, int]]] = {}
    for number, job in enumerate(jobs):
        ready = "0"
        for machine, duration in zip(job[::2], job[1::2], strict=True):
            start = f"s{number}_{machine}"
            lines += [f"var 0..{horizon}: {start};", f"constraint {start} >= {ready};"]
            machines.setdefault(machine, []).append((start, duration))
            ready = f"{start} + {duration}"
        lines.append(f"constraint end >= {ready};")
    every = ", ".join(start for tasks in machines.values() for start, _ in tasks)
    order = f"int_search([{every}, end], smallest, indomain_min)"
    lines.append(f"solve :: {order} minimize end;")
    for tasks in machines.values():
        if uses_disjunctive:
            starts = ", ".join(start for start, _ in tasks)
            lines.append(
                f"constraint disjunctive([{starts}], {[long for _, long in tasks]});"
            )
            continue
        for (a, a_takes), (b, b_takes) in combinations(tasks, 2):
            lines += [
                f"var 0..1: {a}{b};",
                f"constraint {a} + {a_takes} <= {b} + {horizon} * (1 - {a}{b});",
                f"constraint {b} + {b_takes} <= {a} + {horizon} * {a}{b};",
            ]
    return lines


def nonogram(clues: Rows) -> list[str]:
    side = len(clues) // 2
    lines = [f"array[0..{side * side - 1}] of var 0..1: cells;", "solve satisfy;"]
    for line, clue in enumerate(clues):
        pattern = [0] + [cell for run in clue if run for cell in [1] * run + [0]]
        rows = [(at, 0, at) for at, cell in enumerate(pattern) if not cell]
        rows += [(at, cell, at + 1) for at, cell in enumerate(pattern[1:])]
        table = " | ".join(", ".join(map(str, row)) for row in rows)
        cell = f"{line * side} + at" if line < side else f"at * {side} + {line - side}"
        lines += [
            f"array[0..{side}] of var 0..{len(pattern) - 1}: s{line};",
            f"constraint s{line}[0] = 0 /\\ s{line}[{side}] >= {len(pattern) - 2};",
            f"constraint forall(at in 0..{side - 1})",
            f"(table([s{line}[at], cells[{cell}], s{line}[at + 1]], [| {table} |]));",
        ]
    return lines


def chuffed(lines: list[str], is_count: bool) -> tuple[int, float]:
    model = "\n".join(['include "globals.mzn";', *lines])
    results = []
    for search in (
        ["-f"],
        ["--fzn-flags", "--vsids --restart luby --restart-scale 100"],
    ):
        command = [
            "minizinc",
            "--solver",
            "chuffed",
            "-s",
            "-t",
            "60000",
            "--input-from-stdin",
            *search,
        ]
        command += ["-n", "2"] if is_count else []
        text = subprocess.run(
            command, input=model, capture_output=True, text=True, check=True
        ).stdout
        answer = (
            text.count("----------")
            if is_count
            else int(re.findall(r"objective=(\d+)", text)[-1])
        )
        results.append(
            (max(float(re.findall(r"stat: time=([\d.]+)", text)[-1]), 0.001), answer)
        )
    return min(results)[::-1]


def slitherlink(model: cp_model.CpModel, clues: Rows) -> None:
    side = len(clues) + 1
    arcs = {}
    for y, x in product(range(side), repeat=2):
        for to_y, to_x in ((y, x), (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            if 0 <= to_y < side and 0 <= to_x < side:
                arcs[y * side + x, to_y * side + to_x] = model.new_bool_var("")
    model.add_circuit([(a, b, arc) for (a, b), arc in arcs.items()])
    for y, x in product(range(side - 1), repeat=2):
        corners = [y * side + x + step for step in (0, 1, side + 1, side)]
        sides = zip(corners, corners[1:] + corners[:1], strict=True)
        if clues[y][x] >= 0:
            model.add(sum(arcs[a, b] + arcs[b, a] for a, b in sides) == clues[y][x])


def cp_sat(kind: str, rows: Rows) -> tuple[int, float]:
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    if kind == "loop":
        slitherlink(model, rows)
    else:
        taken = [model.new_bool_var("") for _ in rows[0]]
        model.add(cp_model.LinearExpr.weighted_sum(taken, rows[0]) <= sum(rows[0]) // 2)
        model.maximize(cp_model.LinearExpr.weighted_sum(taken, rows[1]))
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0 if kind == "loop" else 1
    began = time.perf_counter()
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("CP-SAT has no answer")
    return 1 if kind == "loop" else round(
        solver.objective_value
    ), time.perf_counter() - began


def main() -> None:
    kind, rows = sys.argv[1], json.load(sys.stdin)
    if kind == "nonogram":
        print("Chuffed", *chuffed(nonogram(rows), is_count=True))
    elif kind.startswith("shop"):
        print("Chuffed", *chuffed(job_shop(rows, kind == "shop"), is_count=False))
    else:
        print("CP-SAT", *cp_sat(kind, rows))


if __name__ == "__main__":
    main()
