"""Options, compile databases and outputs."""

import json
import unittest

from workspace import HEADER, Workspace

ANSWER = HEADER + "INLAY_ENTRY_POINT void answer(int* out) { *out = ANSWER; }\n"


class Usage(Workspace):
    def test_wrong_usage_exits_with_2(self) -> None:
        self.write("a.cpp", ANSWER)
        for words in ([], ["a.cpp", "--inline=some"], ["a.cpp", "--bind", "A"], ["a.cpp", "--what"]):
            self.inlay(*words, status=2)

    def test_a_missing_input_is_named(self) -> None:
        self.write("a.cpp", ANSWER)
        self.assertIn("'gone.cpp'", self.inlay("gone.cpp", status=1).stderr)
        self.assertIn(
            "'gone.yaml'", self.inlay("a.cpp", "-c", "gone.yaml", "--", "-DANSWER=1", status=1).stderr
        )

    def test_bind_wins_over_the_file(self) -> None:
        self.write("inlay.yaml", "bindings: {I: A}\n")
        self.write(
            "a.cpp",
            HEADER + "struct I { virtual int f() const = 0; };\n"
            "struct A : I { int f() const override { return 11; } };\n"
            "struct B : I { int f() const override { return 22; } };\n"
            "INLAY_ENTRY_POINT void k(const I& i, int* out) { *out = i.f(); }\n",
        )
        self.assertIn("*out = 11;", self.inlay("a.cpp", "-c", "inlay.yaml").stdout)
        self.assertIn("*out = 22;", self.inlay("--bind", "I=B", "a.cpp", "-c", "inlay.yaml").stdout)


class StaticAssertions(Workspace):
    def test_floats_are_not_reduced_into_an_integer(self) -> None:
        self.write(
            "a.cpp",
            HEADER + "INLAY_ENTRY_POINT float k(int n) {\n"
            "  const auto add = [](auto a, auto b) { return a + b; };\n"
            "  return inlay::parallel_reduce(n, START, [](int) { return 0.5f; }, add);\n}\n",
        )
        self.inlay("a.cpp", "--", "-DSTART=0.0f")
        refusal = self.inlay("a.cpp", "--", "-DSTART=0", status=1).stderr
        self.assertIn("would lose every fraction", refusal)
        self.assertIn("a.cpp:4:", refusal)


class Database(Workspace):
    def database(self, *commands: str) -> None:
        self.write("src/a.cpp", ANSWER)
        build = str(self.folder / "build")
        entries = [{"directory": build, "file": "../src/a.cpp", "command": command} for command in commands]
        self.write("build/compile_commands.json", json.dumps(entries))

    def test_flags_that_only_gcc_knows_are_dropped(self) -> None:
        self.write("build/flags.rsp", "-Iinclude -include pch.hpp")
        self.write("build/include/pch.hpp", "#define ANSWER 42\n")
        self.write("build/include/pch.hpp.gch", "gpch+014 not for Clang")
        self.database(
            "g++ -fmodules-ts -fmodule-mapper=a.map -fdeps-format=p1689r5 -fno-canonical-system-headers "
            "-Werror -Wlogical-op -MD -MF a.d @flags.rsp -o a.o -c ../src/a.cpp"
        )
        self.assertIn("*out = 42;", self.inlay("src/a.cpp", "-p", "build").stdout)

    def test_clangs_precompiled_header_is_read_as_text(self) -> None:
        self.write("build/pch.hpp", "#define ANSWER 42\n")
        self.database(
            "c++ -Xclang -include-pch -Xclang pch.pch -Xclang -include -Xclang pch.hpp -c ../src/a.cpp"
        )
        self.assertIn("*out = 42;", self.inlay("src/a.cpp", "-p", "build").stdout)

    def test_flags_after_the_dashes_are_added(self) -> None:
        self.database("g++ -DANSWER=MORE -c ../src/a.cpp")
        self.assertIn("*out = 43;", self.inlay("src/a.cpp", "-p", "build", "--", "-DMORE=43").stdout)

    def test_a_duplicate_entry_counts_once(self) -> None:
        self.database("g++ -DANSWER=1 -c ../src/a.cpp", "g++ -DANSWER=2 -c ../src/a.cpp")
        text = self.inlay("src/a.cpp", "-p", "build").stdout
        self.assertEqual(text.count("__global__"), 1)
        self.assertIn("*out = 1;", text)

    def test_a_wrong_database_or_an_unlisted_file_is_an_error(self) -> None:
        self.database("g++ -DANSWER=1 -c ../src/a.cpp")
        self.write("src/b.cpp", ANSWER)
        self.assertIn(
            "cannot read 'src/compile_commands.json'", self.inlay("src/a.cpp", "-p", "src", status=1).stderr
        )
        self.assertIn("'src/b.cpp' is not listed", self.inlay("src/b.cpp", "-p", "build", status=1).stderr)


class Outputs(Workspace):
    def test_the_depfile_escapes_what_make_would_read(self) -> None:
        self.write("a b#c$d/answer.hpp", "#define ANSWER 1\n")
        self.write("a.cpp", '#include "answer.hpp"\n' + ANSWER)
        self.inlay("a.cpp", "-o", "o ut.cu", "--depfile", "out.d", "--", "-I", "a b#c$d")
        text = (self.folder / "out.d").read_text()
        self.assertTrue(text.startswith("o\\ ut.cu:"), text)
        self.assertIn("/a\\ b\\#c$$d/answer.hpp", text)

    def test_one_output_that_cannot_be_written_keeps_the_others(self) -> None:
        self.write("a.cpp", ANSWER)
        old = self.write("out.cu", "old")
        done = self.inlay("a.cpp", "-o", "out.cu", "--glue", "gone/glue.cpp", "--", "-DANSWER=1", status=1)
        self.assertIn("cannot write 'gone/glue.cpp'", done.stderr)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.cpp", "out.cu"])

    def test_a_source_is_never_overwritten(self) -> None:
        source = self.write("a.cpp", ANSWER)
        self.inlay("a.cpp", "-o", "a.cpp", "--", "-DANSWER=1", status=1)
        self.assertEqual(source.read_text(), ANSWER)

    def test_the_text_depends_on_neither_the_folder_nor_the_line_endings(self) -> None:
        text = HEADER + "INLAY_ENTRY_POINT void k(int* out) {\n  // größer\n  *out = 1;\n}\n"
        here = self.inlay(self.write("a.cpp", text)).stdout
        there = self.inlay(self.write("else where/a.cpp", "\ufeff" + text.replace("\n", "\r\n"))).stdout
        self.assertIn("// größer", here)
        self.assertEqual(here, there)


if __name__ == "__main__":
    unittest.main()
