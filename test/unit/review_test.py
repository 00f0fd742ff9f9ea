"""--check, --list, --init, --entry, help and colour."""

import os
import pty
import re
import subprocess
import unittest

from workspace import HEADER, Workspace

CURVES = (
    HEADER
    + """struct Curve { virtual int at(int x) const = 0; };
struct Line : Curve { int at(int x) const override { return 11 * x; } };
namespace more { struct Square : Curve { int at(int x) const override { return x * x; } }; }
INLAY_ENTRY_POINT void shape(const Curve& curve, int* out) { *out = curve.at(*out); }
"""
)
ONE = HEADER + "INLAY_ENTRY_POINT void one(int* out) { *out = 1; }\n"


class Check(Workspace):
    def test_a_stale_file_gets_a_diff_and_nothing_is_written(self) -> None:
        self.write("a.cpp", ONE)
        self.inlay("a.cpp", "-o", "./-k 1.cu")
        command = ("a.cpp", "-o", "./-k 1.cu", "--check", "--glue", "glue.cpp", "--depfile", "k.d")
        done = self.inlay(*command)
        self.assertEqual(done.stdout + done.stderr, "")

        self.write("a.cpp", ONE.replace("= 1", "= 2"))
        done = self.inlay(*command, status=1)
        self.assertIn("'./-k 1.cu' is stale", done.stderr)
        self.assertTrue(done.stdout.startswith("--- ./-k 1.cu\n"), done.stdout)
        self.assertIn("\n-  *out = 1;\n+  *out = 2;\n", done.stdout)
        self.assertIn("*out = 1;", (self.folder / "-k 1.cu").read_text())
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["-k 1.cu", "a.cpp"])

    def test_a_missing_file_and_other_line_endings_are_named(self) -> None:
        self.write("a.cpp", ONE)
        self.assertIn("cannot read 'k.cu'", self.inlay("a.cpp", "-o", "k.cu", "--check", status=1).stderr)
        self.assertFalse((self.folder / "k.cu").exists())
        self.write("k.cu", self.inlay("a.cpp").stdout.replace("\n", "\r\n"))
        self.assertIn("only its line endings", self.inlay("a.cpp", "-o", "k.cu", "--check", status=1).stderr)


class List(Workspace):
    def test_it_needs_no_binding_and_spans_the_sources(self) -> None:
        self.write(
            "a.cpp",
            CURVES + "template <class T> INLAY_ENTRY_POINT void idle(T* out) {}\n"
            "struct Lonely { virtual void f() = 0; };\n"
            "int twice(int x) { return 2 * x; }\n"
            "INLAY_ENTRY_POINT void apply(int (*f)(int), int* out) { *out = f(1); }\n"
            "auto* taken = &twice;\n",
        )
        self.write(
            "b.cpp",
            "struct Curve { virtual int at(int x) const = 0; };\n"
            "struct Flat : Curve { int at(int) const override { return 0; } };\n",
        )
        self.assertEqual(
            self.inlay("a.cpp", "b.cpp", "--list").stdout,
            """Entry points:
  shape(const Curve &curve, int *out)  a.cpp:5
  apply(int (*f)(int), int *out)  a.cpp:9
  idle(T *out)  a.cpp:6  (a template: launch it, or list an instance under 'entry_points')

Interfaces and their implementations:
  Curve  a.cpp:2
    Line  a.cpp:3
    more::Square  a.cpp:4
    Flat  b.cpp:2
  Lonely  a.cpp:7  (no implementation in the sources)

Function types and what the sources convert to them:
  int (int)
    twice  a.cpp:8
""",
        )


class Init(Workspace):
    def init(self, source: str) -> list[str]:
        """The settings that it writes, which must be enough."""
        self.write("a.cpp", source)
        self.assertNotIn("warning", self.inlay("a.cpp", "--init").stderr)
        self.cuda = self.inlay("a.cpp", "-c", "inlay.yaml").stdout
        self.yaml = (self.folder / "inlay.yaml").read_text()
        lines = (line.partition("#")[0].strip() for line in self.yaml.splitlines())
        return [line for line in lines if line]

    def test_what_kernels_use_is_bound_to_all_its_classes(self) -> None:
        settings = self.init(
            CURVES + "template <class A, class B> struct Pair { virtual int f() const = 0; };\n"
            "struct Only : Pair<int, char> { int f() const override { return 5; } };\n"
            "struct Idle { virtual void f() {} };\nstruct Idler : Idle {};\n"
            "int up(int x) { return x + 1; }\nint down(int x) { return x - 1; }\n"
            "int (*both[])(int) = {up, down};\n"
            "INLAY_ENTRY_POINT int k(const Pair<int, char>& p, const Line& line, int (*f)(int)) {\n"
            "  return f(p.f() + line.at(1));\n}\n"
        )
        self.assertEqual(
            settings, ["bindings:", 'Curve: "*"', "Line: Line", '"Pair<int, char>": Only', 'int (int): "*"']
        )
        self.assertIn('# Idle: "*"', self.yaml)
        self.assertIn("// curve = [Line, more::Square]", self.cuda)

    def test_a_class_that_the_device_cannot_run_is_left_out(self) -> None:
        settings = self.init(
            CURVES
            + "int elsewhere();\nstruct Far : Curve { int at(int) const override { return elsewhere(); } };\n"
        )
        self.assertEqual(settings, ["bindings:", "Curve: [Line, more::Square]"])
        self.assertRegex(self.yaml, "# Far is left out: .*'elsewhere'")

    def test_rand_gets_a_replacement(self) -> None:
        settings = self.init(
            HEADER + "#include <cstdlib>\nINLAY_ENTRY_POINT int k() { return std::rand() % 6; }\n"
        )
        self.assertEqual(settings, ["bindings:", "replace:", "rand: inlay::random_int"])

    def test_classes_that_cannot_be_in_a_set_become_variants(self) -> None:
        settings = self.init(
            HEADER + "struct Count { virtual int of(int n) const = 0; };\n"
            "struct Up : Count { int of(int n) const override { return n + 1; } };\n"
            "struct Down : Count { int of(int n) const override { return n - 1; } };\n"
            'INLAY_INTRINSIC_FUNCTION("__isGlobal") bool isGlobal(const Count* count);\n'
            "INLAY_ENTRY_POINT int k(const Count& count) { return count.of(isGlobal(&count)); }\n"
        )
        self.assertEqual(settings, ["bindings:", "Count: Down", "variants:", "Up:", "bindings:", "Count: Up"])
        self.assertEqual(self.cuda.count("__global__"), 2)

    def test_a_chain_of_one_class_becomes_a_set(self) -> None:
        settings = self.init(
            HEADER
            + "struct Node { virtual int size() const { return to ? 1 + to->size() : 1; } Node* to; };\n"
            "INLAY_ENTRY_POINT int k(const Node& node) { return node.size(); }\n"
        )
        self.assertEqual(settings, ["bindings:", "Node: [Node]"])

    def test_it_warns_of_what_no_binding_can_mend(self) -> None:
        self.write("a.cpp", CURVES + "int far();\nINLAY_ENTRY_POINT int k() { return far(); }\n")
        done = self.inlay("a.cpp", "--init", "-o", "-")
        self.assertIn('Curve: "*"', done.stdout)
        self.assertIn("not yet enough: 'far' has no body", done.stderr)
        self.assertFalse((self.folder / "inlay.yaml").exists())

    def test_it_overwrites_nothing_and_follows_no_link(self) -> None:
        self.write("a.cpp", CURVES)
        mine = self.write("inlay.yaml", "mine")
        (self.folder / "link.yaml").symlink_to("elsewhere")
        for words in ([], ["-o", "inlay.yaml"], ["-c", "inlay.yaml"], ["-o", "link.yaml"]):
            self.assertIn("overwrites nothing", self.inlay("a.cpp", "--init", *words, status=1).stderr)
        self.assertEqual(mine.read_text(), "mine")
        self.assertFalse((self.folder / "elsewhere").exists())

    def test_a_source_that_does_not_parse_gives_no_file(self) -> None:
        self.write("a.cpp", "int x = ;\n")
        self.assertIn("a.cpp:1:9: error", self.inlay("a.cpp", "--init", status=1).stderr)
        self.assertFalse((self.folder / "inlay.yaml").exists())


class Entry(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.write(
            "a.cpp",
            CURVES + "namespace n { INLAY_ENTRY_POINT void one(int* out) { *out = 1; } }\n"
            "template <int N> INLAY_ENTRY_POINT void fill(int* out) { *out = N; }\n"
            "template void fill<2>(int*);\ntemplate void fill<3>(int*);\n",
        )

    def kernels(self, *words: str) -> list[str]:
        return re.findall(r"__global__ void (\w+)", self.inlay("a.cpp", *words).stdout)

    def test_the_others_need_no_binding(self) -> None:
        self.assertEqual(self.kernels("--entry", "one", "--entry", "fill<3>"), ["one", "fill"])
        self.assertEqual(self.kernels("--entry", "fill"), ["fill_2", "fill_3"])

    def test_the_others_may_keep_their_paths(self) -> None:
        self.assertEqual(self.kernels("--entry", "n::one", "--bind", "shape.curve=Line"), ["one"])

    def test_an_unknown_name_is_an_error(self) -> None:
        done = self.inlay("a.cpp", "--entry", "shap", "--entry", "::one", status=1)
        self.assertIn("no entry point is named 'shap'; did you mean 'shape'?", done.stderr)
        self.assertIn("no entry point is named '::one'", done.stderr)
        self.assertEqual(done.stdout, "")


class Help(Workspace):
    def test_the_version_is_the_one_in_the_output(self) -> None:
        version = self.inlay("--version").stdout.strip()
        self.assertRegex(version, r"^inlay \d+\.\d+\.\d+$")
        self.assertIn(f"Generated by {version} ", self.inlay(self.write("a.cpp", ONE)).stdout)

    def test_the_examples_are_valid_usage(self) -> None:
        examples = re.findall(r"^ +inlay (.*?)(?:  |$)", self.inlay("--help").stdout, re.MULTILINE)
        self.assertGreater(len(examples), 4)
        for example in examples:
            self.assertIn("cannot read", self.inlay(*example.split(), status=1).stderr)

    def test_options_that_do_not_go_together_are_wrong_usage(self) -> None:
        for words in ("--check", "--list --init", "--list -o k.cu", "--init -c a -o b", "--color=blue"):
            self.inlay("a.cpp", *words.split(), status=2)


class Colour(Workspace):
    def on_terminal(self, source: str, **variables: str) -> str:
        self.write("a.cpp", source)
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        screen, terminal = pty.openpty()
        try:
            command = [os.environ["INLAY"], "a.cpp"]
            subprocess.run(command, cwd=self.folder, env=environment, stderr=terminal, check=False)
            return os.read(screen, 4096).decode()
        finally:
            os.close(screen)
            os.close(terminal)

    def test_inlays_errors_and_clangs_have_it_only_where_it_is_wanted(self) -> None:
        for source in (CURVES, "int x = ;\n"):
            self.assertIn("1;31merror: ", self.on_terminal(source))
            for plain in (
                self.on_terminal(source, NO_COLOR="1"),
                self.on_terminal(source, TERM="dumb"),
                self.inlay("a.cpp", status=1).stderr,
            ):
                self.assertIn(": error: ", plain)
                self.assertNotIn("\033", plain)
            self.assertIn("1;31merror: ", self.inlay("a.cpp", "--color=always", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
