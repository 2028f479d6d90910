"""What `clkit trace` costs a call, a launch, a long program and a real program."""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

ROUNDS = 9
# A whole process varies more than a median of batches does.
REAL_ROUNDS = 40


def run(command: list[str]) -> tuple[str, float]:
    """The command's output, and its wall time in seconds."""
    start = time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return done.stdout, time.perf_counter() - start


def in_turns(*measures: Callable[[], float]) -> list[float]:
    """The median of each measure. The first round only warms the caches."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS + 1)]
    return [median(column) for column in zip(*rounds[1:], strict=True)]


class Benchmark:
    def __init__(self, clkit: str, platform: str, folder: Path) -> None:
        self.report = folder / "report.json"
        self.trace = [clkit, "trace", "--report", str(self.report), "--"]
        self.program = [str(folder / "program"), platform]
        source = str(Path(__file__).with_suffix(".c"))
        flags = shlex.split(os.environ.get("CFLAGS", ""))
        run(["cc", "-O2", "-g", source, "-o", self.program[0], *flags, "-lOpenCL"])

    def figure(self, mode: str, *, traced: bool) -> Callable[[], float]:
        command = [*(self.trace if traced else []), *self.program, mode]
        return lambda: float(run(command)[0])

    def last_report(self) -> Any:
        return json.loads(self.report.read_text())

    def call(self) -> None:
        plain, traced = in_turns(
            self.figure("call", traced=False), self.figure("call", traced=True)
        )
        print(f"call: {plain:.0f} ns plain, {traced - plain:+.0f} ns traced")

    def launch(self) -> None:
        plain, events, traced, long = in_turns(
            self.figure("launch", traced=False),
            self.figure("events", traced=False),
            self.figure("launch", traced=True),
            self.figure("long", traced=True),
        )
        print(
            f"launch: {plain:.0f} ns plain, {events:.0f} ns with an event, "
            f"{traced - events:+.0f} ns more when traced, {long - events:+.0f} ns in long batches"
        )

    def many(self) -> None:
        plain = self.figure("many", traced=False)()
        traced, seconds = run([*self.trace, *self.program, "many"])
        report = self.last_report()
        calls = sum(row["count"] for row in report["calls"])
        print(
            f"{calls} calls: {(float(traced) - plain) / 1000:+.1f} MB of memory, "
            f"{report['processes'][0]['record_bytes'] / calls:.1f} bytes a call, "
            f"summary after {seconds - report['wall_ms'] / 1000:.2f} s"
        )

    def real(self, command: list[str]) -> None:
        def traced() -> float:
            run([*self.trace, *command])
            return float(self.last_report()["wall_ms"]) / 1000

        pairs = [(run(command)[1], traced()) for _ in range(REAL_ROUNDS)]
        plain = median(before for before, _ in pairs)
        growth = median(after / before for before, after in pairs) - 1
        commands = sum(row["launches"] for row in self.last_report()["kernels"])
        print(
            f"{shlex.join(command)[:40]}: {plain:.3f} s plain, "
            f"{growth:+.1%} traced, {commands} launches"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clkit", help="a release build of the command")
    parser.add_argument("platform", help="part of a platform's name, such as NVIDIA")
    parser.add_argument("--real", action="append", help="time only this command line")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.clkit, arguments.platform, Path(folder))
        for command in arguments.real or []:
            benchmark.real(shlex.split(command))
        if not arguments.real:
            benchmark.call()
            benchmark.launch()
            benchmark.many()


if __name__ == "__main__":
    main()
