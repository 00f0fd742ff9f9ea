"""Files as people save them, and users' text in what inlay writes."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from workspace import HEADER, Workspace

SHAPES = (
    HEADER
    + """struct Form { virtual int größe() const = 0; };
struct Würfel : Form { int größe() const override { return 11; } };
struct Kugel : Form { int größe() const override { return 22; } };
using Gestalt = Form;
/* Misst,
 * in Metern. */
INLAY_ENTRY_POINT void miss(const Form& körper, int* out) {
  // zuerst
  *out = körper.größe();  // 大小
}
"""
)
BINDING = "bindings:\n  Form: Kugel  # größer\n"
EMPTY_KERNEL = "INLAY_ENTRY_POINT void k(int* out) {\n%s\n  *out = 1;\n}\n"


class SavedFiles(Workspace):
    def transpile(self, source: bytes, config: bytes, status: int = 0) -> subprocess.CompletedProcess[str]:
        (self.folder / "a.cpp").write_bytes(source)
        (self.folder / "inlay.yaml").write_bytes(config)
        return self.inlay("a.cpp", "-c", "inlay.yaml", status=status)

    def refusal(self, config: bytes) -> str:
        return self.transpile(SHAPES.encode(), config, status=1).stderr

    def test_line_endings_marks_and_json_change_nothing(self) -> None:
        clean = self.transpile(SHAPES.encode(), BINDING.encode()).stdout
        self.assertIn("*out = 22;  // 大小", clean)
        as_json = {"bindings": {"miss.körper": "Kugel"}, "variants": None, "entry_points": None}
        for source, config in (
            (SHAPES.replace("\n", "\r\n"), BINDING.replace("\n", "\r\n")),
            (SHAPES.replace("\n", "\r"), BINDING.replace("\n", "\r")),
            ("\ufeff" + SHAPES.rstrip(), "\ufeff" + BINDING.rstrip()),
            (SHAPES + "// the end \\", f"---\n{BINDING}---\n"),
            (SHAPES, json.dumps(as_json, separators=(",", ":"))),
            (SHAPES, json.dumps(as_json, indent="\t", ensure_ascii=False)),
        ):
            with self.subTest(config):
                self.assertEqual(self.transpile(source.encode(), config.encode()).stdout, clean)

    def test_empty_files(self) -> None:
        self.assertIn("no entry point", self.transpile(b"", b"", status=1).stderr)
        self.assertIn("'Form' is not bound", self.refusal(b""))

    def test_another_encoding_is_named(self) -> None:
        self.assertIn("inlay.yaml:2:20: error: this is not UTF-8", self.refusal(BINDING.encode("latin-1")))
        self.assertIn("inlay.yaml:1:1: error: this is not UTF-8", self.refusal(BINDING.encode("utf-16")))
        refusal = self.transpile(SHAPES.encode("utf-16"), b"", status=1).stderr
        self.assertEqual(refusal, "a.cpp:1:1: error: this is UTF-16 (LE) text; save it as UTF-8\n")
        self.assertIn("no-break space", self.refusal("bindings:\n  Form:\u00a0Kugel".encode()))

    def test_a_comment_in_another_encoding_leaves_the_output_utf8(self) -> None:
        source = (HEADER + EMPTY_KERNEL % "// café").encode("latin-1")
        self.assertIn("// caf\ufffd\n", self.transpile(source, b"").stdout)

    def test_broken_yaml_is_an_error_wherever_it_stands(self) -> None:
        for key in ("bindings", "variants", "intrinsics", "constants", "per_thread"):
            for value in ("*", "&", "@a", '"A', "[*", "{a: *}"):
                self.assertIn("inlay.yaml:", self.refusal(f"{key}:\n  Form: {value}\n".encode()))
        self.assertIn('write "*" in quotes', self.refusal(b"bindings: {Form: *}"))
        self.assertIn("inlay.yaml:2:3: error", self.refusal(b"bindings:\n  Form: *x\n"))

    def test_nothing_is_said_twice(self) -> None:
        for config, message in (
            ('{"bindings": {"Form": "Kugel",\n"Form": "Würfel"}}', "2:1: error: duplicate key 'Form'"),
            (
                BINDING + "  Gestalt: Würfel",
                "3:3: error: duplicate key: 'Gestalt' is another name for 'Form'",
            ),
            (BINDING + "---\n" + BINDING, "4:1: error: a second YAML document"),
        ):
            self.assertIn(f"inlay.yaml:{message}", self.refusal(config.encode()))


class Comments(Workspace):
    def test_a_comment_ends_with_its_line(self) -> None:
        comments = [
            "/* a \\ */",
            "/* b ??/ */",
            "/* c \\\x01*/",
            "/* d\r*out = 2; */",
            "// e */",
            "// clang-format off",
        ]
        body = "".join(f"{comment}\n*out  +=  1;\n" for comment in comments)
        self.inlay(self.write("a.cpp", HEADER + EMPTY_KERNEL % body), "-o", "a.cu")
        code = run(
            self.folder,
            os.environ["INLAY_HOST_CXX"],
            "-xc++",
            "-E",
            "-P",
            "-trigraphs",
            "-Wall",
            "-Werror",
            "a.cu",
        )
        self.assertEqual(code.count("  *out += 1;\n"), len(comments))
        self.assertNotIn("= 2", code)


class Intrinsics(Workspace):
    def transpile(self, kind: str, text: str, status: int) -> subprocess.CompletedProcess[str]:
        self.write("a.cpp", HEADER + "int f();\nINLAY_ENTRY_POINT void k(int* out) { *out = 2 * f(); }\n")
        self.write("inlay.yaml", json.dumps({"intrinsics": {"f": {kind: text}}}))
        return self.inlay("a.cpp", "-c", "inlay.yaml", status=status)

    def test_names_and_expressions_are_printed(self) -> None:
        self.assertIn("(a::b<c<1>, 2>());", self.transpile("function", "a::b<c<1>, 2>", 0).stdout)
        self.assertIn("(g(';') + 1)", self.transpile("constant", "g(';') + 1", 0).stdout)

    def test_what_would_reach_past_its_place_is_refused(self) -> None:
        for text in ("1 + g", "g h", "g, h", "größe"):
            self.assertIn("is not a name", self.transpile("function", text, 1).stderr, text)
        for text in ("1) + (2", "1; g()", "1 // one", "1 /* one", "1 \\", "1\n#define A", '"1', "1 %:"):
            refusal = self.transpile("constant", text, 1).stderr
            self.assertRegex(refusal, "inlay.yaml:1:.*is not one expression", text)


def run(folder: Path, *command: str | Path, status: int = 0) -> str:
    environment = os.environ | {"INLAY_DEVICE": "cpu", "INLAY_CACHE_SIZE": "0", "MAKEFLAGS": ""}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class FileNames(Workspace):
    def write_depfile(self, names: list[str]) -> list[Path]:
        headers = [self.write(f"{name}/h{number}.hpp", "") for number, name in enumerate(names)]
        self.write("a.cpp", HEADER + EMPTY_KERNEL % "")
        flags = [word for header in headers for word in ("-I", header.parent, "-include", header.name)]
        self.inlay("a.cpp", "-o", "o ut.cu", "--depfile", "out.d", "--", *flags)
        return headers

    def test_make_finds_every_file_of_the_depfile(self) -> None:
        names = ["0=a", "b c#$(d)", "e:f", "g;touch x", "h|i", "j\nk", "l\\ m[1]", "n'\"%*", "-ö\t"]
        headers = self.write_depfile(names)
        self.write("Makefile", "o\\ ut.cu:\n\ttrue\ninclude out.d\n")
        run(self.folder, "make", "--question")
        for header in headers:
            os.utime(header, (2**32, 2**32))
            run(self.folder, "make", "--question", status=1)
            os.utime(header, (0, 0))

    def test_ninja_finds_those_that_it_can_spell(self) -> None:
        headers = self.write_depfile(["0=a", "b c#$(d)", "e:f", "-ö%"])
        self.write("build.ninja", "rule r\n command = true\n depfile = out.d\nbuild o$ ut.cu: r\n")
        run(self.folder, "ninja")
        self.assertIn("no work to do", run(self.folder, "ninja", "-n"))
        os.utime(headers[2], (2**32, 2**32))
        self.assertNotIn("no work to do", run(self.folder, "ninja", "-n"))

    def test_a_name_that_no_include_can_spell(self) -> None:
        for name in ('a"b.cpp', "a\nb.cpp", "a\rb.cpp", "a.cpp\\"):
            source = self.write(name, HEADER + EMPTY_KERNEL % "")
            self.assertRegex(self.inlay(source).stdout, r"\A// Generated by .*\. Do not edit\.\n")
            self.assertIn("no #include can name", self.inlay(source, "--glue", "g.cpp", status=1).stderr)


PROGRAM = """#include <inlay/runtime.hpp>
#include <cstdio>
#include <vector>
#include "größe's $x.hpp"
INLAY_INTRINSIC_FUNCTION("triple") INLAY_INTRINSIC_INCLUDE("-tü ?\\?= $(x)#.cuh") int triple(int);
struct Reihe { const int* werte; int länge; };
INLAY_ENTRY_POINT int summe(const Reihe& reihe, const int* mehr, int größe, int fäktor) {
  return triple(reihe.werte[2] + mehr[größe - 1]) * fäktor;  // C:\\\\ */
}
int main() {
  const int werte[] = {1, 2, 3};
  std::vector<int> values = {1};
  int maß = kMaß;  // größer
  inlay::map(values, [maß  /* , */
                     ](int x) { return x + maß; });
  const int sum = inlay::launch<summe>(Reihe{werte, 3}, &werte[0], 2, 7);
  std::printf("%d %d %d %s", sum, values[0], __LINE__, __FILE__);
} // no line break follows \\"""


class Program(Workspace):
    def test_it_builds_and_runs_whatever_its_names(self) -> None:
        home = "-a b'$HOME`x`#;*\\ö"
        source = self.write(f"{home}/-m ain.cpp", "\ufeff" + PROGRAM.replace("\n", "\r\n"))
        self.write(f"{home}/größe's $x.hpp", "\ufeffconstexpr int kMaß = 40;\r\n")
        self.write(f"{home}/-tü ??= $(x)#.cuh", "\ufeff__device__ int triple(int x) { return 3 * x; }\r\n")
        config = {
            "extents": {"Reihe::werte": "1  // and the rest\n+ länge - 1", "summe.mehr": "größe // \\"},
            "variants": {'prä"zise */ ??/\n#error \\': {"constants": {"summe.fäktor": 7}}},
            "constants": {"summe.fäktor": 1},
        }
        path = self.write(f'{home}/"\n.yaml', json.dumps(config))
        self.inlay(
            f"./{source.relative_to(self.folder)}", "-c", path, "-o", './-"??=\\', "--glue", "glue.cpp"
        )
        runtime = Path(os.environ["INLAY_RUNTIME"])
        include = Path(os.environ["INLAY"]).parent.parent / "include"
        run(
            self.folder,
            os.environ["INLAY_HOST_CXX"],
            "-std=c++20",
            "-I",
            include,
            "glue.cpp",
            runtime,
            f"-Wl,-rpath,{runtime.parent}",
        )
        self.assertEqual(run(self.folder, "./a.out"), f"105 41 17 {self.folder}/./{home}/-m ain.cpp")


if __name__ == "__main__":
    unittest.main()
