"""--explain says what the .cu does, and why."""

import re
import unittest
from pathlib import Path

from workspace import HEADER, Workspace

PARTS = (
    HEADER
    + """struct Part { virtual int get(int x) const = 0; };
struct Add : Part { int by; int idle; int get(int x) const override { return x + by; } };
struct Negate : Part { int get(int x) const override { return -x; } };
"""
)


class Explain(Workspace):
    def explain(self, source: str, config: str = "", *words: str) -> str:
        """Also checks that the functions which it calls kept are those of the .cu."""
        self.write("a.cpp", source)
        self.write("inlay.yaml", config)
        text = self.inlay("a.cpp", "-c", "inlay.yaml", "--explain", "-o", "k.cu", *words).stdout
        self.cuda = (self.folder / "k.cu").read_text()
        defined = re.findall(
            r"^__device__ (?:inline|__noinline__) (?!.*inlay_pack<).*?([\w:~]+)\(", self.cuda, re.MULTILINE
        )
        helpers = {
            "tagOf",
            "untagged",
            "uploaded",
            *(name for name in defined if name.startswith("inlay_")),
        }
        self.assertEqual(set(re.findall(r"kept as (\S+)", text)), set(defined) - helpers)
        self.assertNotIn("inlay adds", text)
        return text

    def assert_lines(self, text: str, *lines: str) -> None:
        for line in lines:
            self.assertIn(line, [found.strip() for found in text.splitlines()])

    def test_each_loop_of_the_launch_test_gets_what_its_comment_says(self) -> None:
        source = Path(__file__).resolve().parent.parent / "launch/conflicts_test.cpp"
        text = self.inlay(source, "-c", source.with_name("conflicts.yaml"), "--explain").stdout
        lines = source.read_text().splitlines()
        loops = re.findall(
            r"^ +conflicts_test.cpp:(\d+): .*?(proved|atomic|checked|declared)", text, re.MULTILINE
        )
        self.assertGreater(len(loops), 30)
        for number, verdict in loops:
            comment = re.search(r"// (proved|atomic|checked|declared).*", "\n".join(lines[int(number) - 1 :]))
            self.assertIn(verdict, comment[0] if comment else "", f"line {number}")

    def test_only_the_reductions_that_are_marked_so_run_in_order(self) -> None:
        source = Path(__file__).resolve().parent.parent / "launch/groupings_test.cpp"
        remarks = re.findall(r"groupings_test.cpp:(\d+):\d+: remark", self.inlay(source).stderr)
        lines = enumerate(source.read_text().splitlines(), 1)
        self.assertEqual(set(map(int, remarks)), {number for number, line in lines if "// in order" in line})

    def test_says_how_a_list_of_objects_is_taken(self) -> None:
        classes = (
            "#include <inlay/inlay.hpp>\n#include <span>\n"
            "struct Cell { int x; virtual void grow() { ++x; } };\n"
            "struct Fast : Cell { void grow() override { x *= 2; } };\n"
            "INLAY_ENTRY_POINT void k(std::span<Cell* const> cells) {\n"
        )
        for body, verdict in [
            ("cells[i]->grow();", "is taken class by class"),
            (
                "Fast own; own.x = 1; own.grow(); cells[i]->x += own.x; cells[i]->grow();",
                "is also made or copied",
            ),
        ]:
            loop = f"inlay::parallel_for(cells.size(), [&](std::size_t i) {{ {body} }});\n}}\n"
            self.write("a.cpp", classes + loop)
            self.assertIn(verdict, self.inlay("a.cpp", "--bind=Cell=*", "--explain").stdout)

    def test_each_chain_of_calls_has_its_own_binding(self) -> None:
        text = self.explain(
            PARTS + "int use(const Part& part, int x) { return part.get(x); }\n"
            "struct Three { Part* a; Part* b; Part* c; Part* unused; };\n"
            "INLAY_ENTRY_POINT void k(const Three& t, int* out) {\n"
            "  out[0] = use(*t.a, out[0]);\n  out[1] = use(*t.b, out[1]);\n  out[2] = use(*t.c, out[2]);\n"
            "  Add own;\n  own.by = 1;\n  out[3] = use(own, out[3]);\n}\n",
            "bindings:\n  Part: Add\n  Three::b: Add\n",
            "--bind=k.t.c=Add",
        )
        get = "Add::get at a.cpp:5: inlined (a virtual function)"
        self.assertEqual(
            text,
            f"""kernel k: entry point k (a.cpp:7)
  runs on one thread
  calls:
    use at a.cpp:8: kept as use (an ordinary call)
      {get}; bound by 'Part' (inlay.yaml:2)
    use at a.cpp:9: kept as use (an ordinary call)
      {get}; bound by 'Three::b' (inlay.yaml:3)
    use at a.cpp:10: kept as use (an ordinary call)
      {get}; bound by 'k.t.c' (--bind=k.t.c=Add)
    use at a.cpp:13: kept as use (an ordinary call)
      {get}; no binding: device code makes the object
  data:
    t: uploaded member by member
    t.a = Add: uploaded member by member; bound by 'Part' (inlay.yaml:2)
    t.a.by: uploaded
    t.a.idle: not uploaded: the kernel does not use it
    t.b = Add: uploaded member by member; bound by 'Three::b' (inlay.yaml:3)
    t.b.by: uploaded
    t.b.idle: not uploaded: the kernel does not use it
    t.c = Add: uploaded member by member; bound by 'k.t.c' (--bind=k.t.c=Add)
    t.c.by: uploaded
    t.c.idle: not uploaded: the kernel does not use it
    t.unused: not uploaded: the kernel does not use it
    out: uploaded, and copied back
""",
        )
        self.assertNotIn("idle", self.cuda)

    def test_the_fate_of_a_call_follows_the_mode(self) -> None:
        source = PARTS + (
            "int twice(int x) { return 2 * x; }\n"
            "INLAY_ENTRY_POINT int k(const Part& p, int x) {\n  twice(x);\n  return twice(p.get(x));\n}\n"
        )
        bound = "; bound by 'Part' (inlay.yaml:1)"
        self.assert_lines(
            self.explain(source, "bindings: {Part: Negate}", "--inline=none"),
            "Negate::get at a.cpp:8: kept as get (--inline=none)" + bound,
            "twice at a.cpp:8: kept as twice (--inline=none)",
            "p = Negate: checked at each launch, not uploaded" + bound,
        )
        self.assert_lines(
            self.explain(source, "bindings: {Part: Negate}", "--inline=all"),
            "twice at a.cpp:7: inlined, and no code of its own is left",
            "twice at a.cpp:8: inlined (--inline=all)",
        )

    def test_one_function_may_be_inlined_here_and_kept_there(self) -> None:
        text = self.explain(
            PARTS + "struct Guard { int* n; ~Guard() { ++*n; } };\n"
            "struct Long : Part { int get(int x) const override { while (x > 9) x /= 3; return x; } };\n"
            "int hold(Guard, int x) { return x; }\n"
            "INLAY_ENTRY_POINT void k(const Part& p, int* out) {\n"
            "  out[0] = p.get(out[0]);\n  out[1] = hold(Guard{out}, p.get(out[1]));\n}\n",
            "bindings: {Part: Long}",
        )
        self.assertRegex(text, r"Long::get at a.cpp:9: inlined \(")
        self.assertRegex(text, r"Long::get at a.cpp:10: kept as get \(inlining it here would change when")
        self.assertRegex(text, r"hold at a.cpp:10: kept as hold \(it takes by value an object with")
        self.assertIn("kept as Guard::~Guard", text)

    def test_a_recursive_set_is_spelled_out_once(self) -> None:
        source = PARTS + (
            "struct Both : Part {\n  Part *left, *right;\n"
            "  int get(int x) const override { return left->get(x) + right->get(x); }\n};\n"
            "INLAY_ENTRY_POINT int k(const Part& p) { return p.get(1); }\n"
        )
        config = 'bindings: {Part: "*"}\nrecursion_limit: 5'
        bound = "bound by 'Part' (inlay.yaml:1)"
        self.assertEqual(
            self.explain(source, config),
            f"""kernel k: entry point k (a.cpp:9)
  runs on one thread
  calls:
    switch for Part::get at a.cpp:9: kept as get (it is recursive); {bound}
      case Add::get: inlined (a virtual function)
      case Negate::get: inlined (a virtual function)
      case Both::get: inlined (its recursion becomes a loop)
        switch for Part::get at a.cpp:7: a jump back to the start of get; {bound}
  data:
    p = [Add, Negate, Both]: uploaded; {bound}
    Add::by: uploaded
    Add::idle: not uploaded: the kernel does not use it
    Both::left = the same list as p: uploaded; {bound}
    Both::right = the same list as p: uploaded; {bound}
""",
        )
        self.assert_lines(
            self.explain(source, config, "--inline=none"),
            "runs on one thread; recurses at most 5 deep",
            "case Both::get: kept as Both_get (it is recursive)",
            f"switch for Part::get at a.cpp:7: kept as Part_get (it is recursive); {bound}; "
            "its calls are above",
        )

    def test_a_cycle_of_functions_is_one_function(self) -> None:
        text = self.explain(
            HEADER + "int odd(int n);\n"
            "int even(int n) { return n <= 0 ? 1 : odd(n - 1) * even(n - 3); }\n"
            "int odd(int n) { return n <= 0 ? 0 : even(n - 1) - odd(n - 2); }\n"
            "INLAY_ENTRY_POINT int k(int n) { return even(n); }\n"
        )
        self.assert_lines(
            text,
            "odd at a.cpp:3: inlined (its recursion becomes a loop)",
            "even at a.cpp:4: a jump back to the start of even",
            "odd at a.cpp:4: a jump within the loop of even",
        )

    def test_variants_constants_and_phases(self) -> None:
        text = self.explain(
            PARTS + "INLAY_ENTRY_POINT void k(const Part& p, int* out) {\n"
            "  inlay::parallel_for(4, [&](int i) { out[i] = p.get(i); });\n"
            "  inlay::parallel_for(4, [&](int i) { out[i + 4] = out[3 - i]; });\n}\n",
            "bindings: {Part: Negate}\nvariants:\n  fast:\n"
            "    bindings: {Part: Add}\n    constants: {Add::by: 7}\n",
        )
        self.assert_lines(
            text[text.index("kernel k_fast") :],
            "kernel k_fast: entry point k (a.cpp:5), variant 'fast'",
            "runs on one thread, in phases between the kernels k_fast_loop1, k_fast_loop2",
            "Add::get at a.cpp:6: inlined (a virtual function); bound by 'Part' (inlay.yaml:4)",
            "inlay::parallel_for at a.cpp:7: runs in parallel; in k_fast_loop2",
            "p.by = 7: checked at each launch, not uploaded; fixed by 'Add::by' (inlay.yaml:5)",
        )

    def test_a_variant_adds_no_kernel_for_a_set_that_it_leaves_alone(self) -> None:
        text = self.explain(
            PARTS + "struct Node { virtual int of() const { return 1; } };\n"
            "struct Link : Node { const Node* next; int of() const override { return next->of() + 1; } };\n"
            "const Node* root;\n"
            "INLAY_ENTRY_POINT int walk(const Node& node) { return node.of() + root->of(); }\n"
            "INLAY_ENTRY_POINT int get(const Part& p) { return p.get(1); }\n",
            'bindings: {Part: Negate, Node: "*"}\nvariants: {other: {bindings: {Part: Add}}}\n',
        )
        self.assertEqual(re.findall(r"^kernel (\w+)", text, re.MULTILINE), ["walk", "get", "get_other"])

    def test_function_pointers_and_the_only_implementation(self) -> None:
        text = self.explain(
            HEADER + "struct I { virtual int f(int x) const = 0; };\n"
            "struct Only : I { int f(int x) const override { return x * x; } };\n"
            "int up(int x) { return x + 1; }\n"
            "INLAY_ENTRY_POINT int k(const I& i, int (*g)(int), int x) { return g(i.f(x)); }\n",
            "bindings: {k.g: up}",
        )
        self.assert_lines(
            text,
            "Only::f at a.cpp:5: inlined (a virtual function); no binding: the only implementation of I",
            "up at a.cpp:5: inlined (a callable); bound by 'k.g' (inlay.yaml:1)",
        )

    def test_a_set_of_callables_names_each_function(self) -> None:
        text = self.explain(
            HEADER + "#include <functional>\n"
            "int up(int x) { return x + 1; }\nint down(int x) { return x - 1; }\n"
            "struct Times { int by; int operator()(int x) const { return by * x; } };\n"
            "INLAY_ENTRY_POINT int k(const std::function<int(int)>& g) { return g(1); }\n",
            "bindings:\n  k.g: [Times, up, down]",
        )
        self.assertEqual(
            text.partition("data:\n")[2],
            "    g = [Times, up, down]: uploaded; bound by 'k.g' (inlay.yaml:2)\n"
            "    each Times: uploaded whole\n",
        )
        self.assert_lines(text, "case up: inlined (a callable)", "case down: inlined (a callable)")

    def test_calls_that_double_at_each_level_stay_short(self) -> None:
        levels = "".join(f"int f{i + 1}(int* x) {{ return f{i}(x) ^ f{i}(x + 1); }}\n" for i in range(40))
        text = self.explain(
            HEADER
            + "int f0(int* x) { return *x; }\n"
            + levels
            + "INLAY_ENTRY_POINT int k(int* x) { return f40(x); }\n"
        )
        self.assertLess(len(text.splitlines()), 100)

    def test_without_an_output_file_it_stands_in_the_place_of_the_cu(self) -> None:
        self.write("a.cpp", HEADER + "INLAY_ENTRY_POINT int k() { return 1; }\n")
        self.assertEqual(
            self.inlay("a.cpp", "--explain").stdout,
            "kernel k: entry point k (a.cpp:2)\n  runs on one thread\n",
        )


if __name__ == "__main__":
    unittest.main()
