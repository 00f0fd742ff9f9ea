#!/usr/bin/env python3
"""Extreme inputs get an answer, or a refusal with its place.

With --all this also runs the slow ones, each in every inline mode, and prints their time and memory.
"""

import os
import re
import subprocess
import sys
import unittest
from collections.abc import Callable
from dataclasses import dataclass

import extremes as make
from workspace import Workspace

IS_THOROUGH = "--all" in sys.argv


@dataclass(frozen=True)
class Trial:
    source: Callable[[int], str]
    size: int
    expected: str  # a pattern for the .cu, or for the error
    is_slow: bool = False


ANSWERS = (
    Trial(make.doubling_calls, 40, r"3 \* \w+ \+ 1"),
    Trial(make.doubling_template, 40, r"3 \* \w+ \+ 1"),
    Trial(make.doubling_interfaces, 40, r"3 \* \w+ \+ .*k"),
    Trial(make.doubling_constants, 40, r"\{\n? *\*out = 7;"),
    Trial(make.terms, 20000, r"= 0(\s+\+\s+x){20000};", is_slow=True),
    Trial(make.products, 20000, r"\*\s+20000;", is_slow=True),
    Trial(make.terms_of_class, 2000, r"__global__", is_slow=True),
    Trial(make.terms_that_call, 2000, r"__global__", is_slow=True),
    Trial(make.constant_terms, 20000, r"= (20000|0(\s+\+\s+1){20000});", is_slow=True),
    Trial(make.conjunction, 20000, r"x != 20000;", is_slow=True),
    Trial(make.early_returns, 20000, r"140000", is_slow=True),
    Trial(make.many_large_calls, 2000, r"(  f\(out\);\n){2000}"),
    # Just inside the limits.
    Trial(make.doubling_instances, 13, r"3 \* \w+ \+ 1", is_slow=True),
    Trial(make.doubling_bound_objects, 13, r"3 \* \w+ \+ .*k", is_slow=True),
    Trial(make.doubling_combinations, 11, r"__global__", is_slow=True),
    Trial(make.doubling_phases, 9, r"k_loop512\(", is_slow=True),
    Trial(make.doubling_pointers, 13, r"__global__", is_slow=True),
    Trial(make.conditionals, 990, r"6930", is_slow=True),
    Trial(make.else_ifs, 990, r"else if \(\*out == 990\)"),
    Trial(make.loops, 990, r"\+\+out\s*\[1\];", is_slow=True),
    Trial(make.chain_of_calls, 1990, r"3 \* .* \+ 1", is_slow=True),
    Trial(make.chain_of_guarded_calls, 990, r" =\s+7;", is_slow=True),
    Trial(make.nested_members, 250, r"\*out = s->v;"),
    Trial(make.nested_bases, 250, r"\*out = .*v;", is_slow=True),
)

REFUSALS = (
    Trial(make.doubling_instances, 40, "the template 'f' has more than 30000 instances"),
    Trial(make.doubling_bound_objects, 40, "'C15' holds more than 50000 members"),
    Trial(make.doubling_combinations, 40, "and its callers need more than 30000 copies"),
    Trial(make.doubling_phases, 40, "to parallel loops would add more than 50000 operations"),
    Trial(make.doubling_ways_to_a_loop, 40, "to parallel loops would add more than 50000 operations"),
    Trial(make.doubling_members, 40, "'S15' holds more than 50000 members"),
    Trial(make.doubling_pointers, 40, "lead along more than 50000 different paths"),
    Trial(make.doubling_name, 40, "this template has more than 50000 parts"),
    Trial(make.doubling_conditions, 40, "'k' has more than 1000000 operations"),
    Trial(make.terms, 30000, "more than 25000 terms in a row"),
    Trial(make.terms_of_class, 20000, "more than 2000 terms with calls"),
    Trial(make.terms_that_call, 20000, "more than 2000 terms with calls"),
    Trial(make.terms, 1000000, "more than 25000 terms in a row|nested too deeply", is_slow=True),
    Trial(make.conditionals, 2000, "nest more than 1000 levels deep"),
    Trial(make.conditionals, 20000, "nest more than 1000 levels deep", is_slow=True),
    Trial(make.complements, 1000000, "nested too deeply to be read"),
    Trial(make.else_ifs, 1100, "nest more than 1000 levels deep"),
    Trial(make.else_ifs, 20000, "more than 10000 scopes are open"),
    Trial(make.loops, 20000, "more than 10000 scopes are open", is_slow=True),
    Trial(make.chain_of_calls, 2100, "the calls from 'f2000' .* more than 2000 levels deep"),
    Trial(make.chain_of_guarded_calls, 20000, "more than 2000 levels deep", is_slow=True),
    Trial(make.nested_members, 300, "'S256' nests members and bases more than 256 levels"),
    Trial(make.nested_bases, 2000, "'S256' nests members and bases more than 256 levels", is_slow=True),
    Trial(make.nested_pointers, 300, "nests pointers and arrays more than 256 levels"),
)


class Limits(Workspace):
    def check(self, trials: tuple[Trial, ...], modes: tuple[str, ...], status: int, start: str) -> None:
        for trial in trials:
            if trial.is_slow and not IS_THOROUGH:
                continue
            self.write("a.cpp", trial.source(trial.size))
            for mode in modes:
                name = f"{trial.source.__name__}({trial.size}), {mode}"
                with self.subTest(name):
                    text = self.transpile(name, mode, status)
                    self.assertTrue(re.search(f"{start}(?:{trial.expected})", text), text[:2000])

    def transpile(self, name: str, mode: str, status: int) -> str:
        command = [os.environ["INLAY"], "a.cpp", f"--inline={mode}"]
        log = self.folder / "log"
        with log.open("w") as file:
            child = subprocess.Popen(command, cwd=self.folder, stdout=file, stderr=file)
            _, result, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(result)
        if IS_THOROUGH:
            print(
                f"{name:45}{usage.ru_utime + usage.ru_stime:6.1f} s{usage.ru_maxrss >> 10:6} MiB", flush=True
            )
        text = log.read_text()
        self.assertEqual(child.returncode, status, text[:2000])
        return text

    def test_answers(self) -> None:
        self.check(ANSWERS, ("none", "bound", "all") if IS_THOROUGH else ("all",), 0, "")

    def test_refusals(self) -> None:
        # They all come before inlining.
        self.check(REFUSALS, ("bound",), 1, r"a\.cpp:\d+:\d+: error: .*")

    def test_a_deep_configuration(self) -> None:
        self.write("a.cpp", make.kernel(""))
        for text, message in (
            ("bindings: {A: " + "[" * 20000 + "]" * 20000 + "}", "expected a name"),
            ("per_thread:\n" + "- " * 20000 + "a", "expected a name"),
            ("bindings: {A: " + "B<" * 20000 + "int" + ">" * 20000 + "}", "'A'"),
        ):
            self.write("inlay.yaml", text)
            refusal = self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr
            self.assertRegex(refusal, rf"inlay\.yaml:\d:\d+: error: .*{message}")


if __name__ == "__main__":
    unittest.main(argv=[word for word in sys.argv if word != "--all"])
