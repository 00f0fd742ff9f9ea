"""--line-directives maps the .cu to the sources, and changes nothing else."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from workspace import HEADER, Workspace

# Each number from 1000 up is written once, so it shows where a statement came from.
PART = """struct Part { virtual int get(int x) const = 0; };
struct Steps : Part {
  int get(int x) const override {
    if (x == 1001) return 5;

    do {
      x += 1002;
    } while (x % 1003 != 0);
    return x * 1004;
  }
};
"""
KERNEL = (
    HEADER
    + """#include <part.hpp>
int kept(int x) {
  if (x > 1005) {
    x /= 3;
  }
  // The formatter puts this `else` beside the brace.
  else if (x < 1006)
    x *= x;
  return x;
}
INLAY_ENTRY_POINT void k(const Part& part, int* out, int a_name_so_long_that_it_makes_the_formatter_wrap) {
  inlay::parallel_for(a_name_so_long_that_it_makes_the_formatter_wrap + 1007, [&](int i) {
    out[i] = kept(out[i] * a_name_so_long_that_it_makes_the_formatter_wrap + out[i] * out[i] * out[i]) ^ 1008;
#pragma unroll
    for (int j = 0; j < 2; ++j)
      out[i] += 1009 * out[i];
    out[i] = part.get(out[i]);
  });
}
"""
)

PROGRAM = """#include <inlay/runtime.hpp>
#include <cstdio>
INLAY_SUPPLIED_FUNCTION int formula(int x);
INLAY_INTRINSIC_FUNCTION("__activemask") unsigned activeLanes();
INLAY_ENTRY_POINT void stuck() {
  if (inlay::threadIdx.x == 0) inlay::sync_block();
  else inlay::sync_block();
}
INLAY_ENTRY_POINT int supplied(int x) { return formula(x); }
unsigned lanes() { return activeLanes(); }
INLAY_ENTRY_POINT void split(unsigned* out) {
  if (inlay::threadIdx.x == 0) out[0] = lanes();
  else if (inlay::threadIdx.x == 1) out[1] = lanes();
}
int main() {
  unsigned out[2] = {};
  inlay::launch<split>(inlay::Grid{1, 2}, std::span<unsigned>(out));
  const int product = inlay::launch<supplied>.with(inlay::expression<formula>("x * 7"))(6);
  std::printf("%u %u %d\\n", out[0], out[1], product);
  try {
    inlay::launch<stuck>(inlay::Grid{1, 2});
  } catch (const inlay::Error& error) {
    std::puts(error.what());
  }
}
"""


def mapped(cuda: str) -> list[tuple[str, int, str]]:
    """Each line with the file and the number that a compiler gives it."""
    lines, file, number = [], "", 1
    for line in cuda.splitlines():
        if found := re.fullmatch(r'#line (\d+) "(.*)"', line):
            file, number = found[2], int(found[1])
        else:
            lines.append((file, number, line))
            number += 1
    return lines


def places(name: str, text: str) -> dict[str, tuple[str, int]]:
    lines = enumerate(text.splitlines(), 1)
    return {mark: (name, number) for number, line in lines for mark in re.findall(r"\b10\d\d\b", line)}


class LineDirectives(Workspace):
    def transpile(self, name: str, *words: str) -> str:
        self.write("include/part.hpp", PART)
        self.write(name, KERNEL)
        return self.inlay(name, *words, "--", "-Iinclude").stdout

    def tool(self, *command: str | Path) -> str:
        environment = {**os.environ, "INLAY_DEVICE": "cpu", "INLAY_CACHE_DIR": str(self.folder / "cache")}
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_each_statement_has_its_line_and_the_code_is_the_same(self) -> None:
        expected = places("src/a.cpp", KERNEL) | places("include/part.hpp", PART)
        for mode in ("--inline=bound", "--inline=all", "--inline=none"):
            lines = mapped(self.transpile("src/a.cpp", mode, "--line-directives"))
            found = {mark: (file, n) for file, n, line in lines for mark in re.findall(r"\b10\d\d\b", line)}
            self.assertEqual(found, expected, mode)
            self.assertEqual({file for file, _, _ in lines}, {"", "src/a.cpp", "include/part.hpp"})
            plain = self.transpile("src/a.cpp", mode)
            comments = [line for _, _, line in lines if line.lstrip().startswith("//")]
            self.assertEqual(comments, re.findall(r"^ *//.*", plain, re.MULTILINE))
            self.assertEqual("".join("".join(line for _, _, line in lines).split()), "".join(plain.split()))

    def test_a_name_stays_text(self) -> None:
        cuda = self.transpile('a"\n#error.cpp', "--line-directives")
        self.assertIn('#line 3 "a\\"\\n#error.cpp"\n', cuda)
        self.assertNotIn("\n#error", cuda)

    @unittest.skipUnless("INLAY_NVCC" in os.environ, "needs the CUDA Toolkit")
    def test_cudas_compilers_take_the_lines_and_an_odd_name(self) -> None:
        name = "a b/größe \\n $1.cpp"
        self.write("k.cu", self.transpile(name, "--line-directives"))
        self.tool(os.environ["INLAY_NVRTC_CHECK"], "k.cu")
        self.tool(
            os.environ["INLAY_NVCC"], "-arch=sm_90", "-Werror=all-warnings", "-lineinfo", "-ptx", "k.cu"
        )
        ptx = (self.folder / "k.ptx").read_text()
        files = {
            n: "part" if path.endswith("part.hpp") else path
            for n, path in re.findall(r'\.file\s+(\d+) "(.*)"', ptx)
        }
        self.assertEqual(len(files), 2, files)
        place, found = ("", 0), {}
        for line in ptx.splitlines():
            if loc := re.match(r"\s*\.loc\s+(\d+) (\d+)", line):
                place = ("part" if files[loc[1]] == "part" else "main", int(loc[2]))
            found.update(dict.fromkeys(re.findall(r", (10\d\d)[,;]", line), place))
        expected = places("main", KERNEL) | places("part", PART)
        for mark in ("1002", "1004", "1007", "1008"):
            self.assertEqual(found[mark], expected[mark], mark)

    def test_the_glue_and_the_header_list_tell_of_them(self) -> None:
        self.write("a.cpp", HEADER + "INLAY_ENTRY_POINT int one() { return 1; }\n")
        for options in ([], ["--line-directives"]):
            self.inlay("a.cpp", *options, "-o", "k.cu", "--glue", "glue.cpp", "--headers", "headers.txt")
            self.assertEqual(".mapsLines = true" in (self.folder / "glue.cpp").read_text(), bool(options))
            self.assertEqual("line-directives" in (self.folder / "headers.txt").read_text(), bool(options))

    def test_a_program_runs_with_them(self) -> None:
        self.check_program("--line-directives")

    def test_it_names_the_same_places_without_them(self) -> None:
        self.check_program()

    def check_program(self, *options: str) -> None:
        self.write("a.cpp", PROGRAM)
        self.inlay("a.cpp", *options, "--inline=all", "-o", "k.cu", "--glue", "glue.cpp")
        runtime = Path(os.environ["INLAY_RUNTIME"])
        headers = Path(__file__).resolve().parents[2] / "runtime/include"
        self.tool(
            os.environ["INLAY_HOST_CXX"],
            "-std=c++20",
            f"-I{headers}",
            "glue.cpp",
            runtime,
            f"-Wl,-rpath,{runtime.parent}",
        )
        output = self.tool("./a.out").splitlines()
        self.assertEqual(output[0], "1 2 42")
        self.assertEqual(
            output[2:],
            ["a.cpp:6: thread 0 waits in __syncthreads", "a.cpp:7: thread 1 waits in __syncthreads"],
        )


if __name__ == "__main__":
    unittest.main()
