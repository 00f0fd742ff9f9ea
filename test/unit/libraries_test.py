"""Unedited libraries: sources without glue, older standards and odd declarations."""

import os
import re
import unittest

from workspace import Workspace


class Libraries(Workspace):
    def test_init_warns_of_what_the_glue_cannot_name(self) -> None:
        self.write(
            "library.hpp",
            """#include <functional>
struct Model { std::function<int(int)> rule; int (*hook)(char); int* data; int run() const; };
int twice(int x);
Model makeModel();
""",
        )
        library = """#include "library.hpp"
int twice(int x) { return 2 * x; }
%s int widen(char c) { return c; }
int Model::run() const { return rule(hook(3)) + data[1]; }
Model makeModel() { return {twice, widen, new int[2]{0, 10}}; }
"""
        self.write("library.cpp", library % "static")
        self.write("library.txt", "library.cpp --\n")
        main = """#include <inlay/runtime.hpp>
#include "library.hpp"
int main() { return inlay::launch<&Model::run>(makeModel()); }
"""
        self.write("a.cpp", main)
        words = ["a.cpp", "--library", "library.txt"]
        warnings = self.inlay(*words, "--init", "--entry", "Model::run", "-o", "-").stderr
        self.assertRegex(warnings, r"library.cpp:3:\d+: warning: the host glue cannot name 'widen'")
        self.assertEqual(warnings.count("warning:"), 2, warnings)
        self.write("library.cpp", library % "")
        self.write("a.cpp", main + "int widen(char);\n")
        text = self.inlay(*words, "--init", "--entry", "Model::run", "-o", "-").stdout
        self.write("inlay.yaml", text.replace("TODO", "2"))
        self.inlay(*words, "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp", "library.cpp"), status=16)

    def test_a_set_has_the_functions_that_a_listed_source_can_name(self) -> None:
        self.write(
            "library.hpp",
            "#include <functional>\nextern std::function<double(double)> rule;\n"
            "void choose(int);\ndouble apply(double);\n",
        )
        self.write(
            "library.cpp",
            """#include <cmath>
#include "library.hpp"
static double hidden(double x) { return x; }
std::function<double(double)> rule;
void choose(int which) { if (which == 2) rule = ::sqrt; else rule = which == 0 ? ::sqrt : hidden; }
double apply(double x) { return rule(x); }
""",
        )
        self.write("library.txt", "library.cpp --\n")
        self.write("inlay.yaml", 'entry_points: [apply]\nbindings: {"std::function<double(double)>": "*"}\n')
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cmath>
#include <cstdio>
#include "library.hpp"
int main() {
  choose(0);
  double root = inlay::launch<apply>(16.0);
  choose(2);
  root += inlay::launch<apply>(9.0);
  choose(1);
  try { inlay::launch<apply>(1.0); } catch (const inlay::Error& error) { std::puts(error.what()); }
  return int(root);
}
""",
        )
        words = ["a.cpp", "--library", "library.txt", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp"]
        self.assertRegex(self.inlay(*words).stderr, "^library.cpp:3:.* warning: .*'hidden', so a launch")
        self.assertIn(
            "no listed source", self.run_here(self.build("glue.cpp", "library.cpp"), status=7).stdout
        )

    def test_a_library_may_follow_an_older_standard(self) -> None:
        self.write(
            "old.cpp",
            """#include <chrono>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>
#include "old.hpp"
std::function<double(double)> rule = static_cast<double (*)(double)>(std::abs);
int Old::operator()(std::vector<int>& values) const {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < int(values.size()); ++i) {
    std::vector<int> own(2, sorted.at(i) + hashed.at(i));
    std::unique_ptr<int> one(new int(rand() >= 0));
    sum += values[i] = own[1] + *one + int(rule(-10));
  }
  std::chrono::system_clock::time_point late{std::chrono::nanoseconds(values[0])}, early;
  return sum + int((late - early).count());
}
""",
        )
        self.write(
            "old.hpp",
            """#include <functional>
#include <map>
#include <unordered_map>
#include <vector>
extern std::function<double(double)> rule;
struct Old {
  std::map<int, int> sorted;
  std::unordered_map<int, int> hashed;
  int operator()(std::vector<int>&) const;
};
""",
        )
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cmath>
#include "old.hpp"
int main() {
  std::vector<int> values(2);
  return inlay::launch<&Old::operator()>(Old{{{0, 1}, {1, 2}}, {{0, 3}, {1, 4}}}, values);
}
""",
        )
        self.write("plain.cpp", "")
        self.assertEqual(
            self.inlay("old.cpp", "--list", "--", "-std=c++98", status=1).stderr.count("error"), 1
        )
        self.run_here(os.environ["INLAY_HOST_CXX"], "-std=c++11", "-c", "old.cpp")
        for standard in ("-std=c++11", "-std=c++14"):
            done = self.inlay("old.cpp", "--init", "--entry", "Old::operator()", "-o", "-", "--", standard)
            self.assertEqual(done.stderr, "")
            self.write("inlay.yaml", done.stdout)
            self.write("library.txt", f"old.cpp -- {standard}\n")
            self.assertIn("std::abs", self.inlay("plain.cpp", "--library", "library.txt", "--list").stdout)
            self.inlay(
                "a.cpp", "--library", "library.txt", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp"
            )
            self.run_here(self.build("glue.cpp", "old.o"), status=47)

    def test_an_argument_for_an_ellipsis_may_still_fail(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <vector>
int first(int x, ...) { return x; }
INLAY_ENTRY_POINT int f(const std::vector<int>& v) { return first(3, v.at(1)); }
int main() {
  try { return inlay::launch<f>(std::vector<int>(1)); } catch (const inlay::Error&) {}
  return 10 + inlay::launch<f>(std::vector<int>(2));
}
""",
        )
        self.inlay("a.cpp", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=13)

    def test_an_ellipsis_keeps_its_effects_in_every_kind_of_call(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdarg>
#include <cstdio>
void print(const char* text, ...) { va_list all; va_start(all, text); std::vprintf(text, all); va_end(all); }
void quiet(const char*) {}
void nothing(...) {}
int move(int& at, int by) { return at += by; }
struct Base { int start; Base(int start, ...) : start(start) {} };
struct Part : Base {
  explicit Part(int& i) : Base(1, i += 2) {}
  int pick(int x, ...) const { return start + x; }
};
struct Hooks { void (*log)(const char*, ...) = print; };
INLAY_ENTRY_POINT int f(const Hooks& hooks, int i) {
  hooks.log("%d", i++);
  nothing(i *= 2);
  const Base base(3, i += 1);
  Part parts[2] = {Part(i), Part(i)};
  parts[1].start = 20;
  int at = 0;
  const auto pick = &Part::pick;
  i += parts[at].pick(0, move(at, 1));
  i += (parts[at].*pick)(0, move(at, -1));
  return i + base.start + at;
}
int main() { const Hooks hooks; return inlay::verify<f>(hooks, 1) ? inlay::launch<f>(hooks, 1) : 0; }
""",
        )
        self.write("inlay.yaml", "replace: {print: quiet}\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=9 + 1 + 20 + 3)

    def test_an_intrinsic_that_another_source_marks_gets_all_its_arguments(self) -> None:
        self.write("sum.cuh", "template <class... T> __device__ int add(T... x) { return (x + ...); }\n")
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
int total(int x, ...);
INLAY_ENTRY_POINT int f(int x) { return total(x, 2, 4); }
int main() { return inlay::launch<f>(1); }
""",
        )
        self.write(
            "b.cpp",
            """#include <inlay/inlay.hpp>
INLAY_INTRINSIC_FUNCTION("add") INLAY_INTRINSIC_INCLUDE("sum.cuh") int total(int, ...) { return 0; }
""",
        )
        self.inlay("a.cpp", "b.cpp", "-o", "k.cu", "--glue", "a.glue.cpp", "--glue", "b.glue.cpp")
        self.run_here(self.build("a.glue.cpp", "b.glue.cpp"), status=7)

    def test_glue_for_what_a_library_declares_in_its_own_way(self) -> None:
        self.write(
            "world.hpp",
            """#include <functional>
#include <vector>
struct MC4 {
  explicit MC4(int k) { add = [k](int x) { return x + k; }; }
  std::function<int(int)> add;
  const char* tag = "abc";
  struct { std::vector<int> ids = {4}; } index;
};
int draw();
""",
        )
        self.write("draw.cpp", "#include <cstdlib>\nint draw() { return rand() >= 0; }\n")
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include "world.hpp"
INLAY_ENTRY_POINT int f(const MC4& w, const decltype(MC4::index)& index) {
  return w.add(index.ids[0]) + draw() + (w.tag[2] == 'c');
}
int main() { const MC4 w(30); return inlay::launch<f>(inlay::Resident(w), w.index); }
""",
        )
        self.write("inlay.yaml", "replace: {rand: inlay::random_int}\n")
        words = [
            "a.cpp",
            "draw.cpp",
            "-c",
            "inlay.yaml",
            "-o",
            "k.cu",
            "--glue",
            "a.glue.cpp",
            "--glue",
            "b.glue.cpp",
        ]
        extent = re.findall("of a C string, (.*)", self.inlay(*words, status=1).stderr)[0]
        self.write("inlay.yaml", f"replace: {{rand: inlay::random_int}}\nextents: {{MC4::tag: {extent}}}\n")
        self.inlay(*words)
        self.run_here(self.build("a.glue.cpp", "b.glue.cpp"), status=36)

    def test_init_takes_over_the_c_librarys_random_numbers(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdlib>
#include <ctime>
INLAY_ENTRY_POINT int f(int seed) {
  srand(time(nullptr)), srandom(seed++), srand48(1);
  return seed + (rand() != random()) + (lrand48() >= 0) + (drand48() < 1);
}
int main() { return inlay::launch<f>(10); }
""",
        )
        self.assertNotIn("warning", self.inlay("a.cpp", "--init").stderr)
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=14)

    def test_a_launch_advises_no_binding_to_a_bound_member_function(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <functional>
struct A { int get(int x) const { return x; } };
int twice(int x) { return 2 * x; }
INLAY_ENTRY_POINT int f(const std::function<int(int)>& g) { return g(1); }
int main() {
  const A a;
  return inlay::launch<f>(std::function<int(int)>(std::bind(&A::get, &a, std::placeholders::_1)));
}
""",
        )
        self.inlay("a.cpp", "--bind", "std::function<int(int)>=[twice]", "-o", "k.cu", "--glue", "glue.cpp")
        error = self.run_here(self.build("glue.cpp"), status=-6).stderr
        self.assertIn("pass a lambda that calls the member", error)
        self.assertNotIn("configuration", error)

    def test_a_launch_says_what_to_do_about_a_function_that_is_bound_to_null(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdio>
struct Model { double (*scale)() = nullptr; };
double two() { return 2; }
INLAY_ENTRY_POINT double f(const Model& model) { return model.scale ? model.scale() : 1; }
int main() {
  const Model model{two};
  try { return int(inlay::launch<f>(model)); } catch (const inlay::Error& e) { std::puts(e.what()); }
}
""",
        )
        self.write("inlay.yaml", "bindings: {Model::scale: null}\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.assertIn("take its binding to null out", self.run_here(self.build("glue.cpp")).stdout)
        self.inlay("a.cpp", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=2)

    def test_a_loop_that_stays_serial_gets_one_remark(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/inlay.hpp>
#include <vector>
INLAY_ENTRY_POINT void f(std::vector<int>& v) {
  int last = 0;
#pragma omp parallel for firstprivate(last)
  for (unsigned i = 0; i < v.size(); ++i) v[i] = last += v[i];
}
""",
        )
        remarks = self.inlay("a.cpp").stderr
        self.assertEqual((remarks.count("remark:"), remarks.count("this loop, since")), (1, 1), remarks)

    def test_warns_of_a_flag_that_a_listed_source_has_lost(self) -> None:
        self.write("a.cpp", "struct A { int f() { register int x = 1; return x; } };\n")
        self.write("b.cpp", "")
        self.write(
            "library.txt",
            "a.cpp b.cpp -- -DORDER=2 -DKEPT -Dlib_EXPORTS -O2 -fPIC -fopenmp -ffast-math -fwrapv\n",
        )
        words = ["a.cpp", "--library", "library.txt", "--list", "--", "-DKEPT"]
        self.assertEqual(
            re.findall(r"warning: .* without the (\S+)", self.inlay(*words).stderr),
            ["-DORDER=2", "-ffast-math", "-fopenmp", "-fwrapv"],
        )


if __name__ == "__main__":
    unittest.main()
