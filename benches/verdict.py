"""Times whole verdicts of `kerf split` beside an earlier Kerf and plain Verilator, and prints the ratios in wall time.

Each design is halved from a cold cache by both programs. One block of middling size then gets a further register,
and the new program runs again on its cache. Plain Verilator builds the unsplit design under Kerf's test bench with
its own defaults, and runs it for as many cycles as the unsplit run had.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

BOARD = """format: 1
fpgas: [{name: a, part: xcu250, host: true}, {name: b, part: xcu250}]
links: [{between: [a, b], lanes: 4, line_rate: 25.78125 Gb/s, latency: 500 ns}]
"""
PLAIN = """--binary -j 0 --timescale 1ns/1ps -Wno-fatal -Wno-ZERODLY -Wno-BLKANDNBLK
    --unroll-count 600 --unroll-stmts 1000000"""
ENDLESS = 1 << 40


def timed(command: list[str], folder: Path, cache: str = "off") -> float:
    environment = {**os.environ, "KERF_CACHE": cache, "OBJCACHE": ""}
    start = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return time.monotonic() - start


@dataclass(frozen=True)
class Verdict:
    seconds: float
    words: int
    cycles: int


@dataclass(frozen=True)
class Design:
    """A folder of Verilog, in a copy of what lies round it."""

    folder: Path
    top: str
    work: Path

    def split(self, kerf: Path, name: str) -> Verdict:
        flags = f"--top {self.top} --board board.yaml --fpgas 2 --allow-slowdown --fill-missing --out {name}"
        seconds = timed([str(kerf), "split", str(self.folder), *flags.split()], self.work, f"{name}-cache")
        simulation = json.loads((self.work / name / "report.json").read_text())["simulation"]
        if not simulation["equal"]:
            raise SystemExit(f"{kerf} did not find {self.folder} equal")
        return Verdict(seconds, simulation["words_compared"], simulation["unsplit"]["cycles"] or 0)

    def change_a_block(self, kerf: Path) -> None:
        inspect = [str(kerf), "inspect", str(self.folder), "--top", self.top, "--fill-missing", "--json"]
        blocks: list[dict[str, Any]] = json.loads(subprocess.check_output(inspect))["blocks"]
        sizes = {block["module"]: block["resources"]["lut"] for block in blocks if block["kind"] == "block"}
        module = sorted(sizes, key=lambda name: (sizes[name], name))[len(sizes) // 2]
        body = re.compile(rb"(\bmodule\s+" + re.escape(module).encode() + rb"\b.*?)(\bendmodule\b)", re.DOTALL)
        changed = 0
        for file in self.folder.rglob("*v"):
            if file.suffix in (".v", ".sv"):
                text, count = body.subn(rb"\1reg added_register = 0;\n\2", file.read_bytes())
                changed += count
                file.write_bytes(text)
        if not changed:
            raise SystemExit(f"{module} is not in {self.folder}")

    def plain(self, name: str, cycles: int) -> float:
        out = self.work / name
        cells = [str(file) for file in sorted(out.glob("sim/bench/kerf_*"))]
        sources = ["sim/bench/unsplit_bench.sv", *cells, "-f", "sim/original/files.f"]
        build = timed(["verilator", *PLAIN.split(), "--top-module", "kerf_bench", *sources], out)
        limits = [f"+most={cycles}", *(f"+{limit}={ENDLESS}" for limit in ("patience", "settle", "tail", "enough"))]
        return build + timed(["obj_dir/Vkerf_bench", *limits], out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kerf", type=Path, required=True)
    parser.add_argument("--earlier", type=Path, required=True)
    parser.add_argument("--no-plain", action="store_true", help="leave plain Verilator out")
    parser.add_argument("designs", nargs="+", metavar="PROJECT:FOLDER=TOP", help="FOLDER is a path inside PROJECT")
    arguments = parser.parse_args()
    kerf, earlier = arguments.kerf.resolve(), arguments.earlier.resolve()

    print("| Design | Words, earlier and now | Seconds | Of the earlier Kerf | After a change | Of plain Verilator |")
    print("| --- | --- | --- | --- | --- | --- |")
    columns: list[list[float]] = []
    for entry in arguments.designs:
        project, folder, top = re.split("[:=]", entry)
        with tempfile.TemporaryDirectory() as work:
            shutil.copytree(project, Path(work, "project"))
            Path(work, "board.yaml").write_text(BOARD)
            design = Design(Path(work, "project", folder), top, Path(work))
            before, cold = design.split(earlier, "earlier"), design.split(kerf, "now")
            design.change_a_block(kerf)
            ratios = [cold.seconds / before.seconds, design.split(kerf, "now").seconds / cold.seconds]
            ratios += [] if arguments.no_plain else [cold.seconds / design.plain("now", cold.cycles)]
        columns.append(ratios)
        figures = " | ".join(f"{ratio:.2f}" for ratio in ratios)
        words = f"{before.words:,} and {cold.words:,}"
        print(f"| `{Path(project).name}` | {words} | {cold.seconds:.0f} | {figures} |", flush=True)
    means = " | ".join(f"{geometric_mean(column):.2f}" for column in zip(*columns, strict=True))
    print(f"| Geometric mean | | | {means} |")


if __name__ == "__main__":
    main()
