"""Of many sources, inlay parses those that a kernel needs, and gives what it would with all of them."""

import json
import shutil
import unittest

from workspace import HEADER, Workspace

SHAPE = "#pragma once\nstruct Shape { virtual ~Shape() = default; virtual int area() const = 0; };\n"
MAIN = HEADER + '#include "shape.hpp"\nINLAY_ENTRY_POINT int f(const Shape& s) { return s.area(); }\n'


def shape(name: str, body: str) -> str:
    return f'#include "shape.hpp"\nstruct {name} : Shape {{ int area() const override {{ {body} }} }};\n'


class Project(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.sources: dict[str, str] = {}
        self.write("shape.hpp", SHAPE)
        self.add(
            **{f"other{i}": f'#include "shape.hpp"\nint other{i}() {{ return {i}; }}\n' for i in range(4)}
        )

    def add(self, **texts: str) -> None:
        """Main comes first. The database lists them all."""
        for name, text in texts.items():
            self.sources[name] = self.write(name + ".cpp", text).name
        self.files = sorted(self.sources.values(), key=lambda file: file != "main.cpp")
        entries = [{"directory": str(self.folder), "file": f, "command": f"c++ -c {f}"} for f in self.files]
        self.write("compile_commands.json", json.dumps(entries))

    def parsed(self, *options: str) -> set[str]:
        """The sources that the .cu names. It must be the same with an index and without."""
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        text = self.inlay(*self.files, *options).stdout
        self.assertEqual(self.inlay(*self.files, *options, "-j1").stdout, text)
        self.text = text
        return set(text.split(" from ")[1].split(". Do not")[0].replace(".cpp", "").split(", "))

    def test_follows_calls_through_several_sources(self) -> None:
        self.add(
            main=HEADER + "int a();\nINLAY_ENTRY_POINT int f() { return a(); }\n",
            a="extern const int kTable[];\nint b(int);\nint a() { return b(1) + kTable[1]; }\n",
            b="int b(int x) { return x * 4711; }\nint other0();\nint unused() { return other0(); }\n",
            table="extern const int kTable[] = {1, 815};\n",
        )
        self.assertEqual(self.parsed(), {"main", "a", "b", "table"})
        self.assertRegex(self.text, "(?s)815.*4711")

    def test_takes_only_the_classes_that_are_bound(self) -> None:
        self.add(main=MAIN, one=shape("One", "return 4711;"), two=shape("Two", "return 815;"))
        self.assertEqual(self.parsed("--bind=Shape=Two"), {"main", "two"})
        self.assertEqual(self.parsed("--bind=Shape=*"), {"main", "one", "two"})
        self.assertRegex(self.inlay(*self.files, status=1).stderr, "(?s)could be 'One'.*could be 'Two'")
        self.assertIn("did you mean 'Two'", self.inlay(*self.files, "--bind=Shape=Twoo", status=1).stderr)

    def test_finds_what_is_converted_to_a_function_elsewhere(self) -> None:
        self.add(
            main=HEADER + "INLAY_ENTRY_POINT int f(int (*op)(int)) { return op(1); }\n",
            ops="int scale(int x) { return x * 4711; }\nint (*chosen())(int) { return scale; }\n",
        )
        self.assertEqual(self.parsed(), {"main", "ops"})

    def test_a_global_that_another_source_writes_is_no_constant(self) -> None:
        self.add(main=HEADER + "int gain = 4711;\nINLAY_ENTRY_POINT int f() { return gain; }\n")
        self.parsed()
        self.assertIn("4711", self.text)
        self.add(writer="extern int gain;\nvoid set() { gain = 2; }\n")
        self.assertEqual(self.parsed(), {"main", "writer"})
        self.assertNotIn("4711", self.text)

    def test_needs_no_body_that_is_replaced(self) -> None:
        self.add(
            main=HEADER + "int slow();\nINLAY_ENTRY_POINT int f() { return slow(); }\n",
            slow="int slow() { return 1; }\n",
            fast="namespace mine { int fast() { return 4711; } }\n",
        )
        self.write("inlay.yaml", "replace: {slow: mine::fast}\n")
        self.assertEqual(self.parsed("-c", "inlay.yaml"), {"main", "fast"})

    def test_a_name_may_be_known_to_one_source_but_not_differ_in_two(self) -> None:
        self.write(
            "one.hpp", "namespace v { struct One : Shape { int area() const override { return 4711; } }; }"
        )
        self.add(
            main=MAIN + '#include "one.hpp"\nINLAY_ENTRY_POINT int g(int n) { return n; }\n',
            alias='#include "shape.hpp"\n#include "one.hpp"\nnamespace u { using namespace v; }\n',
            first="static const int kN = 815;\n",
        )
        self.write("inlay.yaml", "bindings: {Shape: u::One}\nconstants: {g.n: kN}\n")
        self.assertEqual(self.parsed("-c", "inlay.yaml"), {"main", "alias", "first"})
        self.add(second="static const int kN = 2;\n")
        self.assertIn("different values", self.inlay(*self.files, "-c", "inlay.yaml", status=1).stderr)

    def test_proposes_no_extent_for_a_pointer_that_another_source_sets(self) -> None:
        self.write("row.hpp", "struct Row { int n; int* p; Row(int k) : n(k), p(new int[k]) {} };\n")
        self.add(
            main=HEADER + '#include "row.hpp"\nINLAY_ENTRY_POINT int f(const Row& r) { return r.p[1]; }\n'
        )
        self.assertIn("Row::p: n ", self.inlay(*self.files, status=1).stderr)
        self.add(setter='#include "row.hpp"\nvoid set(Row& row) { row.p = new int[1]; }\n')
        self.assertIn("Row::p: TODO", self.inlay(*self.files, status=1).stderr)

    def test_the_index_notices_edits_and_survives_damage(self) -> None:
        self.write("extra.hpp", "")
        self.add(main=MAIN, one=shape("One", "return 4711;"), late='#include "extra.hpp"\n')
        options = [*self.files, "--bind=Shape=*"]
        self.assertNotIn("815", self.inlay(*options).stdout)
        self.write("extra.hpp", shape("Late", "return 815;"))
        text = self.inlay(*options).stdout
        self.assertIn("815", text)
        for entry in (self.folder / "cache/index").glob("llvmcache-*"):
            entry.write_bytes(entry.read_bytes()[:-3])
        self.assertEqual(self.inlay(*options).stdout, text)
        self.assertEqual(self.inlay(*options, "--index", "/dev/null/index").stdout, text)
        self.inlay(*options, "-o", "k.cu", "--depfile", "k.d")
        self.assertIn("other3.cpp", (self.folder / "k.d").read_text())

    def test_takes_a_whole_database(self) -> None:
        self.add(main=MAIN, one=shape("One", "return 4711;"), broken="int broken() { return missing; }\n")
        self.assertIn("4711", self.inlay("-p", ".").stdout)
        self.assertIn("4711", self.inlay("main.cpp", "--bodies-from", ".").stdout)
        self.assertIn("undeclared identifier 'missing'", self.inlay(*self.files, status=1).stderr)
        self.add(one=shape("One", "int lost(); return lost();"))
        self.assertRegex(
            self.inlay("-p", ".", status=1).stderr, "(?s)'lost' has no body.*rejects.*broken.cpp"
        )

    def test_lists_the_classes_of_sources_that_no_kernel_needs(self) -> None:
        self.add(main=HEADER, one=shape("One", "return 1;"), two=shape("Two", "return 2;"))
        self.assertRegex(self.inlay("-p", ".", "--list").stdout, r"  Shape .*\n    One .*\n    Two .*\n$")

    def test_two_programs_in_one_database_are_not_mixed_up(self) -> None:
        self.add(
            main=HEADER + "int helper();\nINLAY_ENTRY_POINT int f() { return helper(); }\n",
            first="int helper() { return 4711; }\n",
            second="int helper() { return 815; }\n",
            weak="[[gnu::weak]] int helper() { return 33; }\n",
        )
        self.assertIn("'helper' is defined in two sources", self.inlay("-p", ".", status=1).stderr)
        self.assertIn("815", self.inlay("main.cpp", "weak.cpp", "second.cpp", "--bodies-from", ".").stdout)

    def test_the_glue_of_all_sources_makes_a_program(self) -> None:
        self.write("far.hpp", 'INLAY_INTRINSIC_FUNCTION("abs") int far(int);\n')
        self.add(
            main="#include <inlay/runtime.hpp>\n" + MAIN + "const Shape& make();\n"
            "int main() { return inlay::launch<f>(make()); }\n",
            one=shape("One", "return 42;") + "const Shape& make() { static One one; return one; }\n",
            nasty="#define size ,\n",
            caller=HEADER + '#include "far.hpp"\nint caller() { return far(1); }\n',
        )
        glue = [file.replace(".cpp", ".glue.cpp") for file in self.files]
        self.inlay(*self.files, "-o", "k.cu", *(f"--glue={file}" for file in glue))
        self.run_here(self.build(*glue), status=42)


if __name__ == "__main__":
    unittest.main()
