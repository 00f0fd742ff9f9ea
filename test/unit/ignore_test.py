"""What only serves the host: logs, timers, counters and locks."""

import re
import unittest

from workspace import Workspace


class Ignore(Workspace):
    def test_a_loop_that_loses_its_lock_or_its_thread_number_has_no_race(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <iostream>
#include <mutex>
#include <vector>
extern "C" int omp_get_thread_num() { return 0; }
int zero() { return 0; }
std::mutex mutex;
struct Guard { Guard() { mutex.lock(); } ~Guard() { mutex.unlock(); } };
int threadNumber() { return omp_get_thread_num(); }
void add(long& bin) { const Guard guard; bin = bin % 1000003 + 1; }
INLAY_ENTRY_POINT void count(const std::vector<int>& keys, std::vector<long>& bins) {
#pragma omp parallel for
  for (int key : keys) { static std::mutex own; const std::scoped_lock lock(own); bins[key] += 1; }
#pragma omp parallel for
  for (int key : keys) { mutex.lock(); bins[key + 1] += 1; mutex.unlock(); }
#pragma omp parallel for
  for (int key : keys) add(bins[key + 2]);
#pragma omp parallel for
  for (int key : keys) bins[omp_get_thread_num() + 3] += key + 1;
#pragma omp parallel for
  for (int key : keys) bins[threadNumber() + 3] += key + 1;
  std::clog << "counted " << keys.size() << std::endl;
}
int main() {
  std::vector<long> bins(4), expected(4);
  const std::vector<int> keys(3000000);
  count(keys, expected);
  inlay::launch<count>(keys, bins);
  return bins != expected;
}
""",
        )
        self.write(
            "inlay.yaml",
            "ignore: [std::scoped_lock, Guard, mutex, std::clog]\n"
            "replace: {omp_get_thread_num: zero, threadNumber: zero}\n",
        )
        words = ["a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp", "--explain"]
        explanation = self.inlay(*words).stdout
        self.assertEqual(explanation.count("is made atomic"), 4, explanation)
        self.run_here(self.build("glue.cpp", "-Wno-unknown-pragmas"))

    def test_output_to_each_stream_is_one_error_that_ignore_mends(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdio>
#include <iostream>
INLAY_ENTRY_POINT int f(int x) {
  std::cout << "x is " << x++ << std::endl;
  std::cout << "still here";
  std::fprintf(stderr, "x is %d", x++);
  std::fputs("done", stderr);
  return x;
}
int main() { return inlay::launch<f>(5); }
""",
        )
        errors = self.inlay("a.cpp", status=1).stderr
        self.assertEqual((errors.count("error:"), errors.count("under 'ignore'")), (2, 2), errors)
        self.write("inlay.yaml", "ignore: [std::cout, stderr]\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=7)

    def test_logging_is_left_out_by_following_the_advice(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
struct Logger {
  int lines = 0;
  void say(int x) { std::fprintf(stderr, "%d", x); ++lines; }
};
Logger logger;
struct Model {
  std::ostream* log = nullptr;
  std::ofstream file;
  FILE* trace = nullptr;
  bool verbose = true;
};
INLAY_ENTRY_POINT int f(Model& m, int x) {
  if (m.log && m.log->good()) *m.log << "x is " << x;
  if (m.file.is_open()) { m.file << x; m.file.flush(); }
  if (m.trace) std::fprintf(m.trace, "%d", x);
  logger.say(x++);
  m.verbose ? std::fprintf(stderr, "%d", x += 2) : x += 1000;
  (void)(m.verbose && std::cerr << (x += 4));
  (void)(!m.verbose || std::fputs("-", stderr));
  if (++x > 0) std::cerr << (x > 0 ? x += 8 : 0); else std::cerr << "no";
  if (++x > 0) std::cerr << inlay::random_int();
  return x + inlay::random_int() % 1000;
}
int main() {
  Model model;
  return inlay::verify<f>(model, 0) ? 0 : 1;
}
""",
        )
        errors = self.inlay("a.cpp", status=1).stderr
        names = re.findall("'([^']*)'(?: only serves the host, list it)? under 'ignore'", errors)
        self.assertEqual(set(names), {"logger", "std::ostream", "FILE", "stderr", "std::cerr"}, errors)
        self.assertEqual(errors.count("error:"), 5, errors)
        self.write("inlay.yaml", f"ignore: {sorted(set(names))}\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"))
        self.write("inlay.yaml", "bindings: {Model::log: null}\n")
        self.assertIn(
            "list 'std::ostream' under 'ignore'", self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr
        )

    def test_streams_locks_and_loggers_go_by_following_the_advice(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdarg>
#include <fstream>
#include <iostream>
#include <mutex>
#include <string>
#include <vector>
struct Logger {
  static Logger& instance() { static Logger one; return one; }
  void write(int level, const std::string& text) { std::lock_guard guard(mutex); std::clog << level << text; }
  std::mutex mutex;
};
void trace(const char* text, ...) { va_list rest; va_start(rest, text); va_end(rest); }
void trace(int) {}
void dump(std::ostream& out, std::vector<int>& v) { for (int& x : v) out << x; }
struct Model {
  std::ostream* log = nullptr;
  std::ofstream file;
  std::mutex mutex, other;
};
int note(Model& m, std::vector<int>& v) {
  if (!m.log) return 1;
  std::ostream& out = *m.log;
  out << v[0]++;
  dump(out, v);
  return 2;
}
INLAY_ENTRY_POINT int f(Model& m, std::vector<int>& v, std::ostream& progress) {
  progress << v[0];
  if (m.file.is_open()) m.file << v[0];
  Logger::instance().write(1, "x is " + std::to_string(v[0]));
  trace("%d", v[0]);
  m.other.lock();
  std::unique_lock lock(m.mutex);
  v[1] += 1;
  lock.unlock();
  m.other.unlock();
  return note(m, v);
}
int main() {
  Model model;
  std::vector<int> v = {10, 20};
  const int without = inlay::launch<f>(model, v, std::cout);
  model.log = &model.file;
  const int with = inlay::launch<f>(model, v, std::cout);
  return without + 10 * with + v[0] + v[1];
}
""",
        )
        self.write("inlay.yaml", "")
        names: set[str] = set()
        for _ in range(2):
            errors = self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr
            names |= set(re.findall("'([^']*)'(?: only serves the host, list it)? under 'ignore'", errors))
            self.write("inlay.yaml", f"ignore: {sorted(names)}\n")
        self.assertEqual(
            names,
            {"std::ostream", "Logger", "trace", "dump", "std::mutex", "std::unique_lock<std::mutex>"},
        )
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=1 + 20 + 11 + 22)

    def test_timings_and_formatted_logs_stay_on_the_host(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <sstream>
#include <vector>
struct Line {
  std::ostringstream text;
  ~Line() { std::clog << text.str(); }
  std::ostream& stream() { return text; }
};
void report(const char*, ...) {}
void quiet(const char*) {}
int noText(char*, std::size_t, const char*, ...) { return 0; }
struct Solver {
  std::vector<int> cells = {1};
  long ticks = 0;
  INLAY_ENTRY_POINT void step() {
    char text[8];
    std::snprintf(text, sizeof text, "%d", ++cells[0]);
    report("%d %s", cells[0] *= 3, text);
    Line().stream() << cells[0];
    ticks += 1 + std::clock();
  }
};
int main() { Solver solver; return inlay::verify<&Solver::step>(solver) ? solver.cells[0] : 1; }
""",
        )
        config = "replace: {snprintf: noText, report: quiet}\nignore: [std::ostream, Solver::ticks, %s]\n"
        self.write("inlay.yaml", config % "")
        names = re.findall("if '(.*)' only serves", self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr)
        self.write("inlay.yaml", config % ", ".join(names))
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=6)

    def test_operands_of_what_is_ignored_still_fail_and_call(self) -> None:
        self.write(
            "system/ids.hpp", "struct Ids { mutable int last; int next() const { return ++last; } };\n"
        )
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <functional>
#include <iostream>
#include <optional>
#include <vector>
#include <ids.hpp>
void note(std::string) {}
struct Count { int* n; int operator()(int step) const { return *n += step; } };
INLAY_ENTRY_POINT int f(std::vector<int>& v, int i, std::optional<int> given) {
  int n = 0;
  const std::function<int(int)> count = Count{&n};
  const Count twice{&n};
  Ids ids{3};
  std::clog << v.at(i) << given.value() << count(1) << std::cref(twice)(2) << ids.next();
  std::clog << std::string("name").substr(0, 2) + std::to_string(i);
  std::string text = "abc";
  note(std::move(text));
  return n + ids.last + int(text.size());
}
int main() {
  std::vector<int> v(1);
  try { return 100 + inlay::launch<f>(v, 1, 1); } catch (const inlay::Error&) {}
  try { return 200 + inlay::launch<f>(v, 0, std::nullopt); } catch (const inlay::Error& error) {
    if (!std::string(error.what()).starts_with("a.cpp:14:")) return 1;
  }
  return inlay::launch<f>(v, 0, 1);
}
""",
        )
        self.write("inlay.yaml", "ignore: [std::ostream, note]\n")
        self.inlay(
            "a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp", "--", "-isystem", "system"
        )
        self.run_here(self.build("glue.cpp", "-isystem", "system"), status=7)

    def test_a_singleton_that_serves_the_host_goes_by_following_the_advice(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
struct Stats {
  static Stats& instance() { static Stats one; return one; }
  void count(int n) { calls += n; }
  long calls = 0;
};
INLAY_ENTRY_POINT int f(int x) {
  Stats::instance().count(x++);
  Stats::instance().calls += 2;
  return x;
}
int main() { return inlay::launch<f>(4); }
""",
        )
        errors = self.inlay("a.cpp", status=1).stderr
        self.assertEqual(errors.count("error:"), 1, errors)
        names = re.findall("if '(.*)' only serves", errors)
        self.write("inlay.yaml", f"ignore: {names}\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=5)

    def test_advice_names_the_class_behind_an_accessor_or_a_tested_pointer(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <iostream>
struct Stats { void add(int); };
Stats& stats();
struct Model { std::ostream* log = nullptr; };
INLAY_ENTRY_POINT int f(Model& model, int x) {
  stats().add(x++);
  if (model.log) *model.log << x++;
  return x;
}
INLAY_ENTRY_POINT void g() { stats().add(1); }
""",
        )
        self.write("inlay.yaml", "ignore: [Stats, std::ostream]\n")
        errors = self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr
        self.assertEqual(re.findall("if '(.*)' only serves", errors), ["stats"], errors)
        self.write("inlay.yaml", "ignore: [stats, Model::log]\n")
        errors = self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr
        self.assertIn("if 'Stats' only serves the host", errors)
        self.assertIn("list its class 'std::ostream' in its place", errors)
        self.assertNotIn("{config}", errors)
        self.write("inlay.yaml", "ignore: [stats, Stats, std::ostream]\n")
        self.inlay("a.cpp", "-c", "inlay.yaml")

    def test_logs_behind_an_interface_or_a_pointer_go_by_following_the_advice(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <iostream>
struct Sink { virtual void log(const char*) const = 0; };
struct Console : Sink { void log(const char* text) const override { std::clog << text; } };
struct Point { int x; };
std::ostream& operator<<(std::ostream& out, const Point& point) { return out << point.x; }
void trace(const char*, int) {}
void (*hook)(const char*, int) = trace;
void silence() { hook = nullptr; }
INLAY_ENTRY_POINT int f(const Sink& sink, Point point) {
  sink.log("start");
  std::clog << point << "\\n";
  const char* name = "x";
  if (hook) hook(name, point.x);
  return point.x;
}
int main() { return inlay::launch<f>(Console(), Point{5}); }
""",
        )
        self.write("inlay.yaml", "ignore: [std::clog, Console, hook]\n")
        errors = self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr
        self.assertEqual(re.findall("if '(.*)' only serves", errors), ["Sink::log"], errors)
        self.write("inlay.yaml", "ignore: [std::clog, Sink::log, hook]\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=5)

    def test_warns_that_a_pure_virtual_function_is_replaced_in_vain(self) -> None:
        self.write(
            "a.cpp",
            "struct Sink { virtual void log() = 0; };\nvoid quiet(Sink&) {}\nvoid f() {}\n",
        )
        self.write("inlay.yaml", "entry_points: [f]\nreplace: {Sink::log: quiet}\n")
        self.assertIn("is pure virtual", self.inlay("a.cpp", "-c", "inlay.yaml").stderr)

    def test_flags_and_locals_that_only_serve_the_log_go_with_it(self) -> None:
        self.write("solver.hpp", "namespace fv { struct Solver { int step(int x); }; }\n")
        self.write(
            "solver.cpp",
            """#include "solver.hpp"
#include <cstdio>
#include <iostream>
#include <string>
struct Watch { int begin(int); double elapsed() const; void end(int); };
void say(const std::string& text) { std::cerr << text << "!"; }
int fv::Solver::step(int x) {
  static bool warned = false;
  if (x > 0 && !warned) {
    char line[16];
    std::snprintf(line, sizeof line, "%d", x);
    say(line);
    warned = true;
  }
  Watch watch;
  const int section = watch.begin(x++);
  const auto old = std::clog.precision(12);
  const double seconds = watch.elapsed();
  const double ms = 1e3 * seconds;
  std::clog << ms;
  std::clog.precision(old);
  watch.end(section);
  const std::string text = "done";
  say(text);
  return x;
}
""",
        )
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include "solver.hpp"
INLAY_ENTRY_POINT int f(int x) { return fv::Solver().step(x); }
int main() { return inlay::launch<f>(2); }
""",
        )
        self.write("stub.cpp", '#include "solver.hpp"\nint fv::Solver::step(int) { return 0; }\n')
        command = ["a.cpp", "solver.cpp", "-c", "inlay.yaml", "-o", "k.cu"]
        self.write("inlay.yaml", "ignore: [std::clog, snprintf, Watch, say]\n")
        names = re.findall("if '(.*)' only serves", self.inlay(*command, status=1).stderr)
        self.assertEqual(names, ["fv::Solver::step::warned"])
        self.write("inlay.yaml", f"ignore: [std::clog, snprintf, Watch, say, {names[0]}]\n")
        self.inlay(*command, "--glue", "glue.cpp", "--glue", "unused.cpp")
        self.run_here(self.build("glue.cpp", "stub.cpp"), status=3)

    def test_a_body_in_another_source_shows_that_no_lock_is_taken(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/inlay.hpp>
void warn();
INLAY_ENTRY_POINT void scatter(int* out, const int* place, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) { warn(); out[place[i]] = i; }
}
""",
        )
        self.write("inlay.yaml", "ignore: [warn]\nextents: {scatter.out: n, scatter.place: n}\n")
        before = """#include <atomic>
#include <iostream>
#include <mutex>
#include <semaphore.h>
extern "C" void take();
std::mutex mutex;
sem_t semaphore;
std::atomic<int> flag;
void (*hook)();
struct Sink { virtual void put() {} } *sink;
struct Guarded : Sink { void put() override { mutex.lock(); } };
"""
        locks = ["mutex.lock();", "sem_wait(&semaphore);", "while (flag.exchange(1)) {}"]
        locks += ["hook();", "take();", "sink->put();"]
        for body in ["++flag; std::cerr << 1 << std::endl;", *locks]:
            self.write("log.cpp", f"{before}void warn() {{ {body} }}\n")
            remarks = self.inlay("a.cpp", "log.cpp", "-c", "inlay.yaml").stderr
            self.assertEqual("one thread runs the loop" in remarks, body in locks, body + remarks)

    def test_verify_sees_a_dropped_write_to_what_the_kernel_reads(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <iostream>
#include <vector>
int calls = 0;
void count() { ++calls; }
struct Model {
  int steps = 0;
  std::vector<int> history;
  mutable int scratch = 0;
  void record() { history.push_back(++steps); }
};
INLAY_ENTRY_POINT void f(Model& model, std::vector<int>& out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) { out[i] = model.scratch = 5 + model.steps + calls; });
  model.record();
  count();
}
int main() {
  Model model;
  std::vector<int> out(2);
  const inlay::Report report = inlay::verify<f>(model, out);
  std::cout << report;
  return int(report.differences);
}
""",
        )
        self.write("inlay.yaml", "ignore: [Model::record, count]\nper_thread: [Model::scratch]\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.assertIn("f.model.steps is 1", self.run_here(self.build("glue.cpp"), status=2).stdout)

    def test_verify_survives_what_the_ordinary_call_reallocates(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <iostream>
#include <vector>
struct Cell { int x = 1; int visits = 0; };
struct Model {
  std::vector<int> history = std::vector<int>(100000);
  std::vector<Cell> cells = std::vector<Cell>(2);
  mutable std::vector<int> scratch = {1, 2};
  void record() { history.push_back(1); }
};
INLAY_ENTRY_POINT void f(Model& model, std::vector<int>& out, bool records) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    model.scratch.clear();
    for (int k = 1; k <= 5; ++k) model.scratch.push_back(k);
    for (const int k : model.scratch) out[i] += k * model.cells[i].x + model.history[0];
  });
  ++model.cells[0].visits;
  if (records) model.record();
}
int main() {
  Model model;
  std::vector<int> out(2);
  const inlay::Report right = inlay::verify<f>(model, out, false);
  std::cout << right << inlay::verify<f>(model, out, true);
  return right ? out[1] : 1;
}
""",
        )
        self.write("inlay.yaml", "ignore: [Model::record, Cell::visits]\nper_thread: [Model::scratch]\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        output = self.run_here(self.build("glue.cpp"), status=30).stdout
        self.assertIn("f.model.history has another size", output)

    def test_ignores_functions_and_objects_behind_pointers(self) -> None:
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
#include <cstdlib>
#include <memory>
void report(const char*, ...) {}
template <class... T> void show(T&&...) {}
struct Sink {
  virtual ~Sink() = default;
  virtual void put(int) { std::srand(1); }
  static Sink& shared() { static Sink one; return one; }
};
struct Model { std::shared_ptr<Sink> sink; };
INLAY_ENTRY_POINT int f(const Model& m, int x) {
  report("%d", x++);
  show(x += 2, "text");
  if (m.sink) m.sink->put(x);
  Sink::shared().put(x += 4);
  x < 99 ? report("fine") : (report("bad"), std::abort());
  return x;
}
int main() {
  try { return inlay::launch<f>(Model{}, 99); } catch (const inlay::Error&) {}
  return inlay::launch<f>(Model{}, 0);
}
""",
        )
        self.write("inlay.yaml", "ignore: [report, show, Sink]\n")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=7)


if __name__ == "__main__":
    unittest.main()
