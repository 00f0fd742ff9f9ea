"""The rows that compare inlay's machine code with that of the hand-written kernel. They need no GPU."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from job import HERE, Job, JobError, Pair, run
from table import Figure, at_most, at_most_more, at_most_times, count
from transpiling import transpile_command
from workloads import TITLES

SINGLE_BINDINGS = ["pipeline", "ode", "heat"]
INSTRUCTION_BYTES = 16
NOP = 0x918  # the low 12 bits of an instruction


@dataclass(frozen=True)
class Code:
    """Of a file's kernels. An entry point with phases has a small serial one beside its loop's."""

    instructions: int  # of the longest
    registers: int  # the most
    stack_bytes: int
    spilled_bytes: int
    indirect_calls: int


def _code_sections(cubin: bytes) -> Iterator[bytes]:
    """Reads the ELF headers itself, since not every toolkit has cuobjdump."""
    (table,) = struct.unpack_from("<Q", cubin, 0x28)
    entry_size, entries = struct.unpack_from("<HH", cubin, 0x3A)
    for index in range(entries):
        flags, _, offset, size = struct.unpack_from("<QQQQ", cubin, table + index * entry_size + 8)
        if flags & 4:  # SHF_EXECINSTR
            yield cubin[offset : offset + size]


def _instructions(code: bytes) -> int:
    """Without the padding at the end."""
    opcodes = [code[i] | (code[i + 1] & 0xF) << 8 for i in range(0, len(code), INSTRUCTION_BYTES)]
    while opcodes and opcodes[-1] == NOP:
        opcodes.pop()
    return len(opcodes)


def compile_code(nvcc: Path, source: Path, scratch: Path) -> Code:
    ptx, cubin = scratch / "kernel.ptx", scratch / "kernel.cubin"
    run([nvcc, "-arch=sm_90", f"-I{HERE}", "-x", "cu", "-ptx", source, "-o", ptx])
    report = run([nvcc, "-arch=sm_90", "-cubin", "--resource-usage", ptx, "-o", cubin])

    def most(pattern: str) -> int:
        numbers = re.findall(pattern, report.stdout + report.stderr)
        if not numbers:
            raise JobError(f"ptxas printed nothing like '{pattern}' for {source}")
        return max(map(int, numbers))

    return Code(
        instructions=max(map(_instructions, _code_sections(cubin.read_bytes()))),
        registers=most(r"Used (\d+) registers"),
        stack_bytes=most(r"(\d+) bytes stack frame"),
        spilled_bytes=most(r"(\d+) bytes spill stores"),
        indirect_calls=len(re.findall(r"\.(?:callprototype|calltargets)\b", ptx.read_text())),
    )


def _compare(inlay: Path | None, nvcc: Path | None, workload: str, scratch: Path) -> list[Pair]:
    assert inlay and nvcc
    generated = scratch / f"{workload}.cu"
    run(transpile_command(inlay, HERE / workload / "inlay.cpp", generated))
    ours = compile_code(nvcc, generated, scratch)
    theirs = compile_code(nvcc, HERE / workload / "kernel.cuh", scratch)

    def overhead(code: Code) -> Figure:
        parts = (code.stack_bytes, code.spilled_bytes, code.indirect_calls)
        return Figure(sum(parts), ", ".join(map(str, parts)))

    return [
        (count(ours.instructions), count(theirs.instructions)),
        (count(ours.registers), count(theirs.registers)),
        (overhead(ours), overhead(theirs)),
    ]


def jobs(inlay: Path | None, nvcc: Path | None, scratch: Path) -> list[Job]:
    targets = {
        "instructions": at_most_times(1.05),
        "registers": at_most_more(2, "2"),
        "stack bytes, spilled bytes, indirect calls": at_most(0, "0"),
    }
    return [
        Job(
            f"code/{workload}",
            [(f"sm_90, {TITLES[workload]}: {what}", target) for what, target in targets.items()],
            partial(_compare, inlay, nvcc, workload, scratch),
            inlay is not None and nvcc is not None,
        )
        for workload in SINGLE_BINDINGS
    ]
