"""The rows on inlay's machine code, beside that of the hand-written kernel. They need no GPU."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from job import HERE, Job, JobError, Pair, run
from table import NO_BASELINE, NO_TARGET, SAME, Figure, Target, at_most, at_most_more, at_most_times, count
from transpiling import transpile_command
from workloads import CLOSED_SETS, TITLES

SINGLE_BINDINGS = ["pipeline", "ode", "heat"]
PACKED = [
    "pipeline",
    "heat",
]  # their baseline is a kernel with 16-byte accesses, and a scalar one for the rest
INSTRUCTION_BYTES = 16
NOP = 0x918  # the low 12 bits of an instruction
CUDAS_OWN = ("__internal_", "vprintf")  # the slow paths of its mathematics, and its printf
STATE_SPACES = {"const", "global", "local", "param", "shared"}


@dataclass(frozen=True)
class Code:
    """Of a file's kernels. An entry point with phases has a small serial one beside its loop's."""

    instructions: int  # of the longest
    registers: int  # the most
    stack_bytes: int  # the most; a recursive function counts once
    spilled_bytes: int  # the most in one function
    functions: int  # that were not inlined
    indirect_calls: int
    generic_loads: int
    writable_loads: int  # from global memory, and not marked read-only
    stores_in_inner_loops: int  # in a block that multiplies and adds, and jumps to its own start
    float_accesses: tuple[int, ...]  # in global memory: loads of four and of one, then such stores


Measures = dict[str, tuple[Callable[[Code], Figure], Target]]


def _instructions(cubin: Path, kernel: str) -> int:
    """Without the padding at the end. Not every toolkit has cuobjdump, but nvcc needs binutils."""
    section = cubin.with_suffix(".text")
    run(["objcopy", "-I", "elf64-little", "-O", "binary", "-j", f".text.{kernel}", cubin, section])
    code = section.read_bytes()
    if not code:
        raise JobError(f"objcopy found no code for {kernel}")
    opcodes = [code[i] | (code[i + 1] & 0xF) << 8 for i in range(0, len(code), INSTRUCTION_BYTES)]
    while opcodes and opcodes[-1] == NOP:
        opcodes.pop()
    return len(opcodes)


def compile_code(nvcc: Path, source: Path, scratch: Path, *flags: str) -> Code:
    ptx, cubin = scratch / "kernel.ptx", scratch / "kernel.cubin"
    run([nvcc, "-arch=sm_90", *flags, "-x", "cu", "-ptx", source, "-o", ptx])
    report = run([nvcc, "-arch=sm_90", "-cubin", "--resource-usage", ptx, "-o", cubin])
    text = ptx.read_text()

    def reported(pattern: str) -> list[str]:
        found = re.findall(pattern, report.stdout + report.stderr)
        if not found:
            raise JobError(f"ptxas printed nothing like '{pattern}' for {source}")
        return found

    spills = reported(rf"properties for (?!{'|'.join(CUDAS_OWN)}).*\n.* (\d+) bytes spill stores")
    functions = set(re.findall(r"\.func\s+(?:\([^)]*\)\s*)?([\w$]+)", text))
    loads = re.findall(r"\sld(\.\S+)", text)
    return Code(
        instructions=max(_instructions(cubin, kernel) for kernel in reported(r"entry function '(.+?)'")),
        registers=max(map(int, reported(r"Used (\d+) registers"))),
        stack_bytes=max(map(int, reported(r"(\d+) bytes (?:stack frame|cumulative stack size)"))),
        spilled_bytes=max(map(int, spills)),
        functions=sum(not name.startswith(CUDAS_OWN) for name in functions),
        indirect_calls=len(re.findall(r"\.(?:callprototype|calltargets)\b", text)),
        generic_loads=sum(STATE_SPACES.isdisjoint(re.split(r"[.:]", load)) for load in loads),
        writable_loads=sum(".global" in load and ".nc" not in load for load in loads),
        stores_in_inner_loops=sum(
            body.count("st.global")
            for _, body in re.findall(r"(\$L\w+):([^$]*)bra\s+\1;", text)
            if "fma" in body
        ),
        float_accesses=tuple(
            len(re.findall(rf"\s{access}\.global(?:\.nc)?{width}\.f32", text))
            for access in ("ld", "st")
            for width in (r"\.v4", "")
        ),
    )


def _together(*parts: int) -> Figure:
    return Figure(sum(parts), ", ".join(map(str, parts)))


def _measures(workload: str) -> Measures:
    none = at_most(0, "0")
    flat: Measures = {
        "stack bytes, spilled bytes, indirect calls": (
            lambda code: _together(code.stack_bytes, code.spilled_bytes, code.indirect_calls),
            none,
        )
    }
    if workload in PACKED:
        return {
            "loads of 16 bytes": (lambda code: count(code.float_accesses[0]), SAME),
            "loads of 4 bytes": (lambda code: count(code.float_accesses[1]), SAME),
            "stores of 16 bytes": (lambda code: count(code.float_accesses[2]), SAME),
            "stores of 4 bytes": (lambda code: count(code.float_accesses[3]), SAME),
            # With so many, a multiprocessor still holds all the threads that it can.
            "registers": (lambda code: count(code.registers), at_most(32, "≤ 32")),
            **flat,
        }
    if workload in SINGLE_BINDINGS:
        return {
            "instructions": (lambda code: count(code.instructions), at_most_times(1.05)),
            "registers": (lambda code: count(code.registers), at_most_more(2, "2")),
            **flat,
        }
    stack = at_most(512, "≤ 512") if workload == "pathtracer" else NO_TARGET
    # The others also read arrays of numbers, or the frame of their phases.
    writable = none if workload in ("textbook", "solids") else NO_TARGET
    return {
        "other functions, spilled bytes, indirect calls": (
            lambda code: _together(code.functions, code.spilled_bytes, code.indirect_calls),
            none,
        ),
        "registers": (lambda code: count(code.registers), NO_TARGET),
        "stack bytes": (lambda code: count(code.stack_bytes), stack),
        "generic loads": (lambda code: count(code.generic_loads), NO_TARGET),
        "global loads that are not read-only": (lambda code: count(code.writable_loads), writable),
    }


def _compare(inlay: Path | None, nvcc: Path | None, workload: str, scratch: Path) -> list[Pair]:
    assert inlay and nvcc
    generated = scratch / f"{workload}.cu"
    run(transpile_command(inlay, HERE / workload / "inlay.cpp", generated))
    ours = compile_code(nvcc, generated, scratch)
    # A closed set's hand-written kernel is a template, which only hand.cu instantiates.
    by_hand = HERE / workload / ("hand.cu" if workload in CLOSED_SETS + PACKED else "kernel.cuh")
    theirs = compile_code(nvcc, by_hand, scratch, "-std=c++20", f"-I{HERE}")
    return [(figure(ours), figure(theirs)) for figure, _ in _measures(workload).values()]


ALLOCATIONS = ["new", "std::vector", "std::make_unique"]  # by FORM, from 1


def _compare_allocations(inlay: Path | None, nvcc: Path | None, scratch: Path) -> list[Pair]:
    assert inlay and nvcc
    codes = []
    for form in range(len(ALLOCATIONS) + 1):
        generated = scratch / "constant.cu"
        run([*transpile_command(inlay, HERE / "allocation/constant.cpp", generated), f"-DFORM={form}"])
        code = compile_code(nvcc, generated, scratch)
        codes.append(_together(code.instructions, code.registers, code.stack_bytes))
    return [(code, codes[0]) for code in codes[1:]]


def _compare_openmp(inlay: Path | None, nvcc: Path | None, scratch: Path) -> list[Pair]:
    assert inlay and nvcc
    binaries = []
    for flags in ([], ["-DBY_PARALLEL_FOR"]):
        generated = scratch / "step.cu"
        run([*transpile_command(inlay, HERE / "agents/step.cpp", generated), *flags])
        compile_code(nvcc, generated, scratch)
        binaries.append((scratch / "kernel.text").read_bytes())
    return [(count(int(binaries[0] != binaries[1])), NO_BASELINE)]


def _compare_restricted(inlay: Path | None, nvcc: Path | None, scratch: Path) -> list[Pair]:
    assert inlay and nvcc
    generated = scratch / "in_memory.cu"
    run([inlay, HERE / "filter/in_memory.cpp", "-o", generated, "--", "-std=c++20"])
    ours = compile_code(nvcc, generated, scratch, "-DINLAY_RESTRICT=__restrict__")
    theirs = compile_code(nvcc, HERE / "filter/hand.cu", scratch, "-std=c++20", f"-I{HERE}")
    return [
        (count(ours.writable_loads), count(theirs.writable_loads)),
        (count(ours.stores_in_inner_loops), count(theirs.stores_in_inner_loops)),
    ]


def jobs(inlay: Path | None, nvcc: Path | None, scratch: Path) -> list[Job]:
    allocations = Job(
        "code/allocation",
        [
            (f"sm_90, {form} of constant size: instructions, registers, stack bytes", at_most_times(1))
            for form in ALLOCATIONS
        ],
        partial(_compare_allocations, inlay, nvcc, scratch),
        inlay is not None and nvcc is not None,
    )
    openmp = Job(
        "code/openmp",
        [("sm_90, agents: kernels in which OpenMP's loop differs from a parallel_for", at_most(0, "0"))],
        partial(_compare_openmp, inlay, nvcc, scratch),
        inlay is not None and nvcc is not None,
    )
    restricted = Job(
        "code/filter",
        [
            (f"sm_90, filter that sums in memory: {what}", at_most(0, "0"))
            for what in ("global loads that are not read-only", "stores in the inner loop")
        ],
        partial(_compare_restricted, inlay, nvcc, scratch),
        inlay is not None and nvcc is not None,
    )
    return [allocations, openmp, restricted] + [
        Job(
            f"code/{workload}",
            [
                (f"sm_90, {TITLES[workload]}: {what}", target)
                for what, (_, target) in _measures(workload).items()
            ],
            partial(_compare, inlay, nvcc, workload, scratch),
            inlay is not None and nvcc is not None,
        )
        for workload in SINGLE_BINDINGS + CLOSED_SETS
    ]
