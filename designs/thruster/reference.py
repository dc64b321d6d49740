"""The thruster in software: prints the thrust of each step in hexadecimal, as the design gives it.

Usage: reference.py SEED STEPS
"""

import sys
from collections.abc import Iterator
from itertools import accumulate

IONS, NODES, CELL = 512, 64, 1024
LENGTH = (NODES - 1) * CELL
ELECTRONS, APPLIED = IONS * CELL // NODES, 3000


def deposit(places: list[int]) -> list[int]:
    charge = [0] * NODES
    for node, offset in (divmod(x, CELL) for x in places):
        charge[node] += CELL - offset
        charge[node + 1] += offset
    return charge


def solve(charge: list[int]) -> list[int]:
    enclosed = list(accumulate(ions - ELECTRONS for ions in charge))
    mean = sum(enclosed) // NODES
    return [(inside - mean) // 128 + APPLIED for inside in enclosed]


def gather(field: list[int], x: int) -> int:
    node, offset = divmod(x, CELL)
    return (field[node] * (CELL - offset) + field[node + 1] * offset) // CELL


def thrusts(seed: int, steps: int) -> Iterator[int]:
    places = [(seed + 20251 * (ion + 1)) % 32768 for ion in range(IONS)]
    speeds = [0] * IONS
    for _ in range(steps):
        field, thrust = solve(deposit(places)), 0
        for ion in range(IONS):
            v = speeds[ion] + gather(field, places[ion]) // 8
            x = places[ion] + v
            if x >= LENGTH:
                thrust, x, v = thrust + v, 16 * ion, 0
            places[ion], speeds[ion] = (x, v) if x >= 0 else (0, 0)
        yield thrust


if __name__ == "__main__":
    for thrust in thrusts(int(sys.argv[1]), int(sys.argv[2])):
        print(f"{thrust:08x}")
