"""What a reviewer sees in the .cu. The cases check that it is right; these only guard how it reads."""

import unittest

from workspace import HEADER, Workspace

INTERFACE = "struct Step { virtual int of(int x) const = 0; };\n"


class Readability(Workspace):
    def lines(self, source: str, *words: str) -> list[str]:
        """The statements of the last kernel in the .cu, without indentation."""
        self.text = self.inlay(self.write("a.cpp", HEADER + source), *words).stdout
        kernel = self.text.rpartition("__global__")[2].partition("\n}\n")[0]
        return [line.strip() for line in kernel.splitlines()[1:]]

    def test_comments_spellings_and_pragmas_survive(self) -> None:
        body = [
            "// Four at a time.",
            "#pragma unroll 4",
            "for (int i = 0; i < 1'000; ++i) out[i] = 0xFFu;  // all bits",
            "out[0] = 1e3f * 'a';",
        ]
        self.assertEqual(
            self.lines("INLAY_ENTRY_POINT void k(float* out) {\n" + "\n".join(body) + "\n}\n"), body
        )

    def test_an_inlined_body_has_its_origin_and_another_name_only_on_a_clash(self) -> None:
        source = (
            INTERFACE + "struct Sum : Step { int of(int x) const override {\n"
            "  int total = 0; for (int i = 0; i < x; ++i) total += i; return total; } };\n"
            "INLAY_ENTRY_POINT void k(const Step& step, int* out) {"
            "  for (int i = 0; i < 3; ++i) out[i] = step.of(i); }"
        )
        expected = [
            "for (int i = 0; i < 3; ++i) {",
            "// Sum::of (a.cpp:3)",
            "int total = 0;",
            "for (int j = 0; j < i; ++j) total += j;",
            "out[i] = total;",
            "}",
        ]
        self.assertEqual(self.lines(source), expected)

    def test_an_early_return_becomes_a_branch(self) -> None:
        source = (
            INTERFACE
            + "struct Clip : Step { int of(int x) const override { if (x < 0) return 0; return x; } };\n"
            "INLAY_ENTRY_POINT void k(const Step& step, int n, int* out) {"
            "  int y = step.of(n); *out = y * y; }"
        )
        expected = [
            "// Clip::of (a.cpp:3)",
            "int y;",
            "if (n < 0) {",
            "y = 0;",
            "} else {",
            "y = n;",
            "}",
            "*out = y * y;",
        ]
        self.assertEqual(self.lines(source), expected)

    def test_a_bound_object_passes_only_what_is_read(self) -> None:
        source = (
            "#include <string>\n" + INTERFACE + "struct Scale : Step {\n"
            "  std::string label; int unread; int factor;"
            "  int of(int x) const override { return factor * x; } };\n"
            "INLAY_ENTRY_POINT void k(const Step& step, int* out) { *out = step.of(*out); }"
        )
        self.assertEqual(self.lines(source)[-1], "*out = step.factor * *out;")
        self.assertIn("struct Scale {\n  int factor;\n};", self.text)

    def test_operators_stay_operators(self) -> None:
        source = (
            "struct V { float x, y; V(float x, float y) : x(x), y(y) {}\n"
            "  V operator+(const V& o) const { return V(x + o.x, y + o.y); } };\n"
            "INLAY_ENTRY_POINT void k(V a, V* out) { *out = a + V(1, 2); }"
        )
        self.assertEqual(self.lines(source), ["*out = a + V{1, 2};"])

    def test_library_classes_have_short_names(self) -> None:
        source = (
            "#include <algorithm>\n#include <array>\n"
            "INLAY_ENTRY_POINT void k(int n, int* out) {"
            "  std::array<int, 2> a{1, 2}; *out = std::max(a[n], n); }"
        )
        self.assertEqual(self.lines(source), ["Array a{{1, 2}};", "*out = a.elems[n] < n ? n : a.elems[n];"])

    def test_no_kernel_of_a_wide_count_pays_for_a_narrow_one(self) -> None:
        loop = (
            "INLAY_ENTRY_POINT void k(COUNT n, int* out) {"
            "  inlay::parallel_for(n, [&](COUNT j) { out[2 * j] = 1; }); }"
        )
        self.assertEqual(self.lines(loop, "--", "-DCOUNT=unsigned")[0], "INLAY_FOR(unsigned, j, n) {")
        self.assertIn("cannot overflow", self.text)
        self.assertEqual(self.lines(loop, "--", "-DCOUNT=long")[0], "INLAY_FOR(long, j, n) {")
        self.assertNotIn("cannot overflow", self.text)

    def test_recursion_reads_as_a_loop_with_frames_only_where_needed(self) -> None:
        source = (
            "struct Step { virtual int of(const int& x) const = 0; };\n"
            "struct End : Step { int of(const int& x) const override { return x; } };\n"
            "struct Add : Step { const Step* next; int of(const int& x) const override { return BODY; } };\n"
            "INLAY_ENTRY_POINT void k(const Step& step, int* out) { *out = step.of(1); }"
        )
        for body, has_frames in (("x > 9 ? x : next->of(x * x)", False), ("next->of(x * x) * x", True)):
            self.lines(source, "--bind", "Step=*", "--", f"-DBODY={body}")
            self.assertIn("int of(const Step& first, int x, ObjectGraph graph) {", self.text)
            self.assertNotIn("goto", self.text)
            self.assertEqual("Frame frames[64];" in self.text, has_frames)

    def test_an_optional_is_a_plain_struct(self) -> None:
        source = (
            "#include <optional>\n"
            "std::optional<float> half(int n) { if (n % 2) return {}; return n / 2; }\n"
            "INLAY_ENTRY_POINT void k(int n, float* out) { if (const auto h = half(n)) *out = *h; }"
        )
        self.assertIn("if (h.has_value) *out = h.value;", self.lines(source))
        self.assertIn("struct Optional {\n  float value;\n  bool has_value;\n};", self.text)

    def test_extremes_getters_and_function_objects_leave_no_insides(self) -> None:
        source = (
            "#include <algorithm>\n#include <array>\n"
            "struct Row { float first() const { return cells[0]; } std::array<float, 4> cells; };\n"
            "INLAY_ENTRY_POINT void k(const Row& row, float x, float* out) {"
            "  out[0] = std::max({x, row.first(), 1.f}); out[1] = *std::ranges::min_element(row.cells); }"
        )
        expected = [
            "out[0] = maximum(maximum(x, row.cells.elems[0]), 1.f);",
            "out[1] = *min_element(row.cells.elems, row.cells.elems + 4);",
        ]
        self.assertEqual(self.lines(source), expected)

    def test_a_value_that_a_call_cannot_change_needs_no_temporary(self) -> None:
        source = (
            "int next(int& state) { return state = state * 5 + 1; }\n"
            "INLAY_ENTRY_POINT void k(int* out) { int state = 1; *out = out[1] + next(state); }"
        )
        self.assertEqual(self.lines(source), ["int state = 1;", "*out = out[1] + next(state);"])

    def test_the_types_and_the_kernel_come_before_what_only_functions_need(self) -> None:
        self.lines(
            "#include <cassert>\nstruct Limit { int most; };\n"
            "int checked(Limit limit, int x) { assert(x < limit.most); return x; }\n"
            "INLAY_ENTRY_POINT void k(Limit limit, int* out) { *out = checked(limit, *out); }"
        )
        self.assertLess(self.text.index("struct Limit"), self.text.index("__global__"))
        self.assertLess(self.text.index("__global__"), self.text.index("INLAY_FAIL"))

    def test_a_plain_reduction_is_no_state_machine(self) -> None:
        self.lines(
            "INLAY_ENTRY_POINT int k(int n) { return inlay::parallel_reduce("
            "  n, 0, [](int i) { return i; }, [](int a, int b) { return a + b; }); }"
        )
        self.assertNotIn("due", self.text)
        self.assertNotIn("switch", self.text)

    def test_time_steps_are_the_loop_that_the_user_wrote(self) -> None:
        self.lines(
            "#include <utility>\nINLAY_ENTRY_POINT void k(int n, int* a, int* b) {"
            "  for (int step = 0; step < n; ++step) {"
            "    inlay::parallel_for(n, [&](int i) { b[i] = a[i] + 1; }); std::swap(a, b); } }"
        )
        self.assertIn("    if (!inlay_launch(queue, 1, a, b)) return;\n    swap(a, b);\n", self.text)
        self.assertIn("void k_loop1(int n, int* a, int* b) {", self.text)

    def test_a_packed_kernel_comes_before_its_helpers(self) -> None:
        self.lines(
            "struct Point { float x, y, z; };\n"
            "INLAY_ENTRY_POINT void k(int n, Point* p) {"
            "  inlay::parallel_for(n, [&](int i) { p[i].y += p[i].x * p[i].z; }); }"
        )
        self.assertIn("p_pack.update(p[i]).y += p_pack.read(p[i]).x * p_pack.read(p[i]).z;", self.text)
        self.assertLess(self.text.partition("__global__")[0].count("\n"), 30)

    def test_members_that_a_loop_does_not_use_are_not_stored(self) -> None:
        """Another stream's launch may be writing them."""
        self.lines(
            "struct Point { float x, y, z; };\n"
            "INLAY_ENTRY_POINT void k(int n, Point* p) {"
            "  inlay::parallel_for(n, [&](int i) { p[i].y += p[i].x; }); }"
        )
        self.assertNotIn("inlay_pack", self.text)

    def test_another_entry_point_does_not_keep_a_loop_from_its_packs(self) -> None:
        self.lines(
            "#include <span>\n"
            "INLAY_ENTRY_POINT int j(int x) { int t[2] = {x, 1}; std::span<int> s = t; return s[x]; }\n"
            "INLAY_ENTRY_POINT void k(std::span<int> a) {"
            "  inlay::parallel_for(a.size(), [&](auto i) { a[i] *= 2; }); }",
            "--",
            "-std=c++20",
        )
        self.assertIn("inlay_for_packs<size_t, 4>", self.text)

    def test_a_smart_pointer_does_not_bring_out_an_optionals_insides(self) -> None:
        self.lines(
            "#include <memory>\n#include <optional>\n"
            "struct Hit { float t; std::shared_ptr<int> id; };\n"
            "std::optional<Hit> nearer(const Hit& a, float t) {"
            "  std::optional<Hit> best; if (t > 0) best = Hit{t, a.id}; return best; }\n"
            "INLAY_ENTRY_POINT int k(const Hit& a) { const auto h = nearer(a, 1); return h ? *h->id : 0; }"
        )
        self.assertIn("struct Optional {\n  Hit value;\n  bool has_value;\n};", self.text)
        self.assertIn("if (t > 0) best = Optional{{a.id}, true};", self.text)

    def test_a_sum_in_memory_is_restricted_but_a_lone_store_is_not(self) -> None:
        source = (
            "INLAY_ENTRY_POINT void k(int n, const int* in, int* out) { inlay::parallel_for(n, [&](int i) {"
        )
        self.lines(source + "for (int j = 0; j < n; ++j) out[i] += in[i * n + j]; }); }")
        self.assertIn("(int n, const int* in, int* INLAY_RESTRICT out)", self.text)
        self.lines(source + "out[2 * i] = in[i]; }); }")
        self.assertNotIn("INLAY_RESTRICT", self.text)

    def test_tuples_and_variants_are_flat(self) -> None:
        source = (
            "#include <tuple>\n#include <variant>\nstruct Disc { int r; }; struct Box { int w, h; };\n"
            "std::tuple<int, int, float> split(int x) { return {x / 2, x % 2, 0.5f}; }\n"
            "INLAY_ENTRY_POINT void k(const std::variant<Disc, Box>& shape, int* out) {"
            "  const auto [half, rest, share] = split(std::get<Box>(shape).h); *out = half + rest * share; }"
        )
        self.assertIn("half_rest_share.first + half_rest_share.second", "".join(self.lines(source)))
        self.assertIn("return Tuple{x / 2, x % 2, 0.5f};", self.text)
        self.assertIn("union Alternatives {\n  Disc disc;\n  Box box;\n};", self.text)

    def test_a_constant_needs_no_constexpr_to_be_one(self) -> None:
        source = (
            "#include <limits>\nstruct Range { Range(float a) : low(-a), high(a) {} float low, high; };\n"
            "const Range kAll(std::numeric_limits<float>::infinity());\n"
            "bool has(float x) { return kAll.low < x && x < kAll.high; }\n"
            "INLAY_ENTRY_POINT void k(float x, int* out) { *out = has(x); }"
        )
        self.assertEqual(self.lines(source), ["*out = has(x);"])
        self.assertIn("constexpr Range kAll{-INFINITY, INFINITY};", self.text)

    def test_each_loop_gets_the_form_that_suits_it(self) -> None:
        for count, body, start in (
            ("n, n - 2", "(int y, int x) { out[x * n + y] = 1; }", "INLAY_FOR_2D(int, y, n, x, "),
            ("n, 64 / n", "(int y, int x) { out[x * n + y] = 1; }", "INLAY_FOR_CELLS(int, y, n, x, "),
            ("n, n - 2", "(int y, int x) { out[y * n + x] = 1; }", "inlay_for_packs_2d<int, 4>(n, "),
            ("n", "(int i) { out[i + 1] += i; }", "inlay_for_packs<int, 4>(n, true, inlay_body, out + 1)"),
            ("n", "(int i) { if (in[i] > 0) out[i] = 1; }", "inlay_for_packs<int, 4>"),
            ("n", "(int i) { int& x = out[i]; x *= x; x += in[i]; }", "(n, out != in, inlay_body, out, in)"),
            ("n", "(int i) { if (i % 3 == 0) out[i] = 1; }", "INLAY_FOR(int, i, n)"),
            (
                "9",
                "(int i) { int x = i; for (int s = 0; s < n; ++s) x = x * in[s] % 7; out[i] = x; }",
                "INLAY_FOR_ABREAST(int, i, 9, 0 < n)",
            ),
            (
                "9",
                "(int i) { int x = i; for (int s = 0; s < n; ++s) x = x * x % 7; out[i] = x; }",
                "INLAY_FOR_IN_STEP(int, i, 9, 0 < n)",
            ),
            (
                "9",
                "(int i) { int x = i; for (int s = 0; s < i; ++s) x += n; out[i] = x; }",
                "INLAY_FOR(int, i, 9)",
            ),
        ):
            source = (
                "INLAY_ENTRY_POINT void k(int n, const int* in, int* out) {"
                f"  inlay::parallel_for({count}, [&]{body}); }}"
            )
            self.assertIn(start, "\n".join(self.lines(source)))


if __name__ == "__main__":
    unittest.main()
