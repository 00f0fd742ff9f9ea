"""A newcomer's first hour: one error for each cause, with advice that works, and --init."""

import os
import pty
import re
import subprocess
import unittest

from workspace import HEADER, Workspace

LIBRARY = """#include <cstdlib>
#include <memory>
#include <vector>
struct Named { int id = 1; virtual ~Named() = default; };
struct Curve : virtual Named { virtual double at(int x) const = 0; };
struct Smooth : virtual Named { virtual double slope() const = 0; };
struct Line : Curve, Smooth {
  double at(int x) const override { return 2 * x; }
  double slope() const override { return 2; }
};
class Table : public Curve {
 public:
  explicit Table(int n) : n_(n), values_(new double[n + 1]) { for (int i = 0; i <= n; ++i) values_[i] = i; }
  ~Table() override { delete[] values_; }
  double at(int x) const override {
    const double low = values_[x % n_];
    return low + values_[n_];
  }
 private:
  int n_;
  double* values_;
};
struct Noisy : Curve { double at(int x) const override { return x + (rand() < 0); } };
struct Sum : Curve {
  std::vector<std::shared_ptr<Curve>> parts;
  double at(int x) const override { double sum = 0; for (auto& part : parts) sum += part->at(x); return sum; }
};
class Model {
 public:
  const Curve* first;
  std::shared_ptr<Curve> second;
 private:
  double value(int x) const { return first->at(x) + second->at(x) + first->id; }
};
"""
MAIN = """#include <inlay/runtime.hpp>
#include "library.hpp"
namespace app {
[[nodiscard]] int run(const Model& model) { return int(inlay::launch<&Model::value>(model, 3)); }
}
int main() {
  const Table table(7);
  const auto sum = std::make_shared<Sum>();
  sum->parts = {std::make_shared<Line>(), std::make_shared<Noisy>(), std::make_shared<Table>(2)};
  return app::run({&table, sum});
}
"""
RESULT = 10 + 6 + 3 + 3 + 1
ADVICE = re.compile(r"note: add this under '(\w+)' in (\S+):  (.*)")


class Advice(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.write("library.hpp", LIBRARY)
        self.write("main.cpp", MAIN)

    def launch(self, config: str) -> subprocess.CompletedProcess[str]:
        self.inlay("main.cpp", "-c", config, "-o", "k.cu", "--glue", "glue.cpp")
        return self.run_here(self.build("glue.cpp"), status=RESULT, INLAY_LOG="timing")

    def test_following_the_notes_gives_a_program(self) -> None:
        sections: dict[str, str] = {}
        for expected in (["bindings"], ["replace", "extents"]):
            self.write("mine.yaml", self.config(sections))
            errors = self.inlay("main.cpp", "-c", "mine.yaml", status=1).stderr
            advice = ADVICE.findall(errors)
            self.assertEqual(
                [(section, file) for section, file, _ in advice], [(s, "mine.yaml") for s in expected]
            )
            self.assertEqual(errors.count("error:"), len(advice), errors)
            sections |= {section: line for section, _, line in advice}
        self.write("mine.yaml", self.config(sections))
        self.launch("mine.yaml")

    def config(self, sections: dict[str, str]) -> str:
        return "entry_points: [Model::value]\n" + "".join(f"{s}:\n  {line}\n" for s, line in sections.items())

    def test_init_gives_a_program_whose_launch_is_timed(self) -> None:
        self.write("plain.cpp", '#include "library.hpp"\n')
        self.assertRegex(self.inlay("plain.cpp", "--list").stdout, r"  Smooth .*\n    Line ")
        options = ["--init", "--entry", "Model::value"]
        self.assertNotIn("warning", self.inlay("plain.cpp", *options).stderr)
        self.assertEqual(self.inlay("main.cpp", *options, "-o", "-").stderr, "")
        self.assertNotIn("variants", (self.folder / "inlay.yaml").read_text())
        time = r"\d+\.\d{3} ms"
        line = (
            f"^inlay: 'Model::value' on .*: prepare {time}, %s {time}, upload \\d+ bytes {time}, "
            f"kernel {time}, download \\d+ bytes {time}\n$"
        )
        self.assertRegex(self.launch("inlay.yaml").stderr, line % "compiled")
        self.assertRegex(
            self.run_here("./program", status=RESULT, INLAY_LOG="timing").stderr, line % "cache hit"
        )
        self.assertIn("INLAY_LOG is 'all'", self.run_here("./program", status=-6, INLAY_LOG="all").stderr)
        self.check_long_compilation()

    def check_long_compilation(self) -> None:
        slow = self.write("slow-c++", '#!/bin/sh\nsleep 3\nexec c++ "$@"\n')
        slow.chmod(0o755)
        variables = {"INLAY_CXX": str(slow), "INLAY_CACHE_SIZE": "0", "INLAY_DEVICE": "cpu"}
        self.assertEqual(self.run_here("./program", status=RESULT, **variables).stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run(self.folder / "program", stderr=terminal, env=os.environ | variables, check=False)
        os.set_blocking(screen, False)
        self.assertEqual(os.read(screen, 999), b"inlay: note: still compiling k.cu for its first launch\r\n")

    def test_init_leaves_out_only_the_class_at_fault(self) -> None:
        self.write(
            "a.cpp",
            HEADER
            + """int hostOnly();
struct Reader { virtual int read() const = 0; };
struct Writer { virtual int write() const = 0; };
struct Plain : Reader { int read() const override { return 1; } };
struct Sink : Writer { int write() const override { return 2; } };
struct Both : Reader, Writer { int read() const override { return 3; }
  int write() const override { return hostOnly(); } };
struct Adapter : Reader { const Writer* inner; int read() const override { return inner->write(); } };
INLAY_ENTRY_POINT int f(const Reader& reader) { return reader.read(); }
""",
        )
        self.assertRegex(
            self.inlay("a.cpp", "--init", "-o", "-").stdout, r'(?s)Reader: "\*".*\n  Writer: Sink\n'
        )

    def test_only_a_listed_entry_point_may_be_named_though_private(self) -> None:
        self.assertRegex(
            self.inlay("main.cpp", status=1).stderr, "(?s)is a private member.*list it under 'entry_points'"
        )
        self.write("inlay.yaml", "entry_points: [Model::value]\n")
        self.write("call.cpp", '#include "library.hpp"\ndouble call(const Model& m) { return m.value(1); }\n')
        self.assertIn("is a private member", self.inlay("call.cpp", "-c", "inlay.yaml", status=1).stderr)

    def test_rows_behind_pointers_are_one_error(self) -> None:
        self.write(
            "a.cpp",
            HEADER + "struct M { double** a; };\n"
            "INLAY_ENTRY_POINT double f(const M& m) { return m.a[1][2] + m.a[0][1]; }\n",
        )
        errors = self.inlay("a.cpp", status=1).stderr
        self.assertEqual((errors.count("error:"), errors.count("std::span")), (1, 1), errors)

    def test_init_lets_a_pointer_be_null_if_the_code_tests_it(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <functional>
#include <memory>
int twice(int x) { return 2 * x; }
struct Filter { virtual int pass(int x) const = 0; };
struct Half : Filter { int pass(int x) const override { return x / 2; } };
struct Source { virtual int next() const = 0; };
struct Eight : Source { int next() const override { return 8; } };
long widen(char c) { return c; }
long (*hook)(char);
struct Chain {
  const Source* source;
  std::shared_ptr<Filter> filter;
  int (*before)(int) = nullptr;
  std::function<int(int)> after = {};
  std::function<int()> never = {};
  bool filters() const { return filter != nullptr; }
};
INLAY_ENTRY_POINT int f(const Chain& c) {
  if (c.never) return c.never();
  if (hook) return int(hook(100));
  const int x = c.before ? c.before(c.source->next()) : c.source->next();
  return (c.filters() ? c.filter->pass(x) : x) + (c.after ? c.after(0) : 0);
}
int main() {
  const Eight eight;
  hook = widen;
  const int hooked = inlay::launch<f>(Chain{&eight, {}});
  hook = nullptr;
  return hooked + inlay::launch<f>(Chain{&eight, {}}) +
         inlay::launch<f>(Chain{&eight, std::make_shared<Half>(), twice, [](int) { return 1; }});
}
""",
        )
        self.inlay("a.cpp", "--init")
        self.assertIn("  Filter: [Half]\n  Source: Eight\n", (self.folder / "inlay.yaml").read_text())
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=117)

    def test_says_that_no_configuration_was_given(self) -> None:
        self.write(
            "a.cpp", HEADER + "#include <cstdlib>\nINLAY_ENTRY_POINT int f() { return rand()\n+ rand(); }\n"
        )
        errors = self.inlay("a.cpp", status=1).stderr
        self.assertEqual((errors.count("error:"), errors.count("name one with -c")), (1, 1), errors)

    def test_proposes_an_extent_only_where_the_class_keeps_to_it(self) -> None:
        classes = {
            "A(int w, int h) : w(w), h(h), p(new int[w * (h + 1)]) {}": "w * (h + 1)",
            "void set(int n) { w = n + 2; p = (int*)malloc(sizeof(int) * w); }": "w",
            "A(int n) { const int all = 2 * n; h = n; p = (int*)calloc(all, sizeof(int)); }": "2 * h",
            "A() : p(new int[16]) {} A(A&& other) : p(other.p) { other.p = nullptr; }": "16",
            "A(int n) : w(n), p(new int[n]) {} void pop() { --w; }": "TODO",
            "A(int n) : w(n), p(new int[n]) {} A(int* given) : p(given) {}": "TODO",
            "A(int n) : w(n), p(new int[n]) {} void grow() { p = new int[h]; }": "TODO",
            "A(int n) : p(new int[n]) {}": "TODO",
            "char low; A(int n) : p(new int[n]), low(n) {}": "TODO",
            "A(int n) { w = n; ++n; p = new int[n]; }": "TODO",
            "A(int n) : w(n) { p = new int[w]; --w; }": "TODO",
            "A(int n) : w(0) { p = new int[w + 1]; w = n; }": "TODO",
            "A(int n) : w(n) { p = new int[w]; p += 1; }": "TODO",
            "A(int n) : w(n) { p = (int*)malloc(w * sizeof(short)); }": "TODO",
            "A(int n) : w(n) { p = (int*)new long[n]; }": "TODO",
            "A(int n) { w = n; if (n < 4) w = 4; p = new int[n]; }": "TODO",
            "A(int n) : w(n), p(new int[n]) {} friend void set(A& a) { a.p = new int[1]; }": "TODO",
            "A(int n) : w(n), p(new int[n]) {} void grow() { void renew(int*&); renew(p); }": "TODO",
            "A(int n) : w(n), p(new int[n]) {} void mix(A& a) { std::swap(p, a.p); }": "TODO",
            "A(int n) : w(n), p(new int[n]) {} void mix(A& a) { std::swap(p, a.p); std::swap(w, a.w); }": "w",
            "A() : w(0), p(0) {} void fit(int n) { if (n > w) { delete[] p; p = new int[n]; w = n; } }": "w",
            "unsigned u; A(int n) : p(new int[(n - 3) / 2 + 4]), u(n) {}": "TODO",
            "void fit(int n) { w = n; if (!p) p = new int[w]; }": "TODO",
            "void check(int) const; void fit(int n) { w = n; check(n); p = new int[w]; }": "TODO",
            "void fit(int n) { w = n; if (n > 99) throw 1; p = new int[w]; }": "TODO",
            "A(int n) : w(n) { if (n > 99) throw 1; p = n > 0 ? new int[n] : nullptr; }": "w",
            "A() { fit(4); w = 7; } void fit(int n) { p = new int[n]; w = n; }": "TODO",
            "A(int n) : w(n), h(n), p(new int[std::size_t(n) * n / 4]) {}": "std::size_t(w) * w / 4",
            "A(int n) : w(n), p(new int[(unsigned char)n]) {}": "TODO",
            "A(int n) : w((short)n), p(new int[n]) {}": "TODO",
            "float f; A(float x) : f(x) { p = new int[(int)f * 2]; }": "TODO",
            "A(int n) : w(n) { p = (int*)calloc(n, 3 * sizeof(int)); }": "TODO",
            "A(int n) : w(n) { p = (int*)calloc(n * sizeof(int), 3); }": "TODO",
            "A(int n) : w(n) { p = (int*)calloc(1, n * sizeof(int)); }": "w",
            "A(int n) : w(n) { p = (int*)aligned_alloc(64, n * sizeof(int)); }": "w",
            "int low : 4; A(int n) : p(new int[n]), low(n) {}": "TODO",
            "void fit(int n) { w = n; p = new int[n]; } template <class T> T get() const { return w; }": "w",
            "void fit(int n) { w = n; p = new int[n]; } }; A made{1, 1, new int[9]}; struct B {": "TODO",
        }
        for code in (
            "template <class T> A(T, int n) : w(n), p(new int[2 * n]) {}",
            "template <class V> void wrap(V& v) { p = v.data(); }",
            "template <class S> void read(S& s) { s >> w; }",
            "template <class S> void read(S& s);",
            "void mix(A& a, A& b) { w = a.w; p = b.p; }",
            "void clear() { std::memset((void*)this, 1, 4); }",
            "void cut() { auto& [n, m, q] = *this; n = 1; }",
            "void cut() { this->*&A::w = 1; }",
        ):
            classes["A(int n) : w(n), p(new int[n]) {} " + code] = "TODO"
        text = "".join(
            f"namespace n{i:02} {{ struct A {{ int w, h; int* p; {code} }};\n"
            "INLAY_ENTRY_POINT int f(const A& a) { return a.p[1]; } }\n"
            for i, code in enumerate(classes)
        )
        # Nothing instantiates the template's last members.
        for name, code, extent in (
            ("t0", "T& at(int i) { return p[i]; } A(int n, int) : w(n), p(new T[n]) {}", "w"),
            ("t1", "void set(int n) { w = n; }", "TODO"),
        ):
            classes[code] = extent
            text += (
                f"namespace {name} {{ template <class T> struct A {{ int w; T* p;\n"
                f"A(int n) : w(n), p(new T[n]) {{}} {code} }};\n"
                "INLAY_ENTRY_POINT int f(const A<int>& a) { return a.p[1]; } }\n"
            )
        self.write("a.cpp", HEADER + "#include <cstdlib>\n#include <cstring>\n#include <utility>\n" + text)
        self.assertIn("only you know how many elements 'n07::A::p'", self.inlay("a.cpp", "--init").stderr)
        written = re.findall(r'::p"?: (.*?)  #', (self.folder / "inlay.yaml").read_text())
        self.assertEqual(written, list(classes.values()))
        self.inlay("a.cpp", "-c", "inlay.yaml")
        errors = self.inlay("a.cpp", "-c", "inlay.yaml", "--glue", "glue.cpp", status=1).stderr
        self.assertRegex(errors, r"inlay.yaml:\d+:\d+: error: this extent is still to be filled in")

    def test_an_extent_may_name_a_hidden_base_a_bit_field_or_a_global(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
struct Shape { virtual int area() const = 0; };
struct Dot : Shape { int area() const override { return 1; } };
struct Box : Shape { int area() const override { return 20; } };
struct Sized { int n = 3; };
template <char Mark> class Row : Sized { public: int* p = new int[n]{1, 2, 3}; };
struct Bits { unsigned n : 4 = 2; Shape** p = new Shape*[n]{new Dot, new Box}; };
namespace data { int* table; int count = 2; }
INLAY_ENTRY_POINT int f(const Row<'>'>& row, const Bits& bits) {
  return row.p[2] + bits.p[1]->area() + data::table[1];
}
int main() {
  data::table = new int[2]{0, 100};
  Row<'>'> row;
  Bits bits;
  const inlay::Report report = inlay::verify<f>(row, bits);
  return report ? inlay::launch<f>(row, bits) : 0;
}
""",
        )
        text = self.inlay("a.cpp", "--init", "-o", "-").stdout
        self.assertEqual(text.count(": TODO"), 3, text)
        text = text.replace("table: TODO", "table: data::count").replace("TODO", "n")
        self.write("inlay.yaml", text)
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=123)

    def test_a_guard_that_serves_the_host_is_one_error_with_advice(self) -> None:
        self.write(
            "a.cpp",
            HEADER
            + """#include <chrono>
#include <iostream>
#include <mutex>
struct Timer {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  ~Timer() { std::cout << start.time_since_epoch().count(); }
};
struct Shared { mutable std::mutex mutex; int value; };
INLAY_ENTRY_POINT int f(const Shared& shared) {
  const Timer timer;
  const std::lock_guard<std::mutex> lock(shared.mutex);
  return shared.value;
}
""",
        )
        errors = self.inlay("a.cpp", status=1).stderr
        names = re.findall("if '(.*)' only serves the host", errors)
        self.assertEqual((errors.count("error:"), len(names)), (2, 2), errors)
        self.assertIn("inside 'std::lock_guard::lock_guard'", errors)
        self.write("inlay.yaml", f"ignore: {names}\n")
        self.inlay("a.cpp", "-c", "inlay.yaml")

    def test_a_misspelt_name_is_one_error_at_its_place(self) -> None:
        self.write("a.cpp", "namespace n { struct A { int* p; int at() const { return p[1]; } }; }\n")
        self.write("inlay.yaml", "entry_points: [n::A::at]\nextents: {n::A::q: 2}\n")
        self.assertEqual(self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr.count("error:"), 1)
        self.assertRegex(
            self.inlay("a.cpp", "--init", "--entry", "A::at", "-o", "-", status=1).stderr,
            "^--entry: error: .* did you mean 'n::A::at'",
        )


if __name__ == "__main__":
    unittest.main()
