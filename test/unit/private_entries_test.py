"""The ways to name a private entry point in a launch."""

import unittest

from workspace import Workspace


class PrivateEntries(Workspace):
    def test_a_private_name_in_a_template_is_that_of_each_instance(self) -> None:
        self.write(
            "inlay.yaml", 'entry_points: [Base::step, Fast::step, "Box<int>::step", "Box<char>::step"]\n'
        )
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
class Base { int step() const { return 1; } };
struct Fast : Base { int step() const { return 100; } };
template <class T> class Box { int step() const { return 10 * sizeof(T); } };
template <class C> int go() { return inlay::launch<&C::step>(C()); }
struct Mine : Base { int own() const { return inlay::launch<&Mine::step>(*this); } };
int first(Base base) { return inlay::launch<&decltype(base)::step>(base); }
int main() { return Mine().own() + first({}) + go<Base>() + go<Fast>() + go<Box<int>>() + go<Box<char>>(); }
""",
        )
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=153)

    def test_a_cast_picks_among_private_overloads(self) -> None:
        self.write(
            "inlay.yaml",
            'entry_points: ["A::f(int) const", "A::f(float) const", "A::f(char)", "A::f(int)",'
            ' "A::operator()", "A::g() &"]\n',
        )
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
class A {
  int f(int) const { return 1; }
  int f(float) const noexcept { return 10; }
  static int f(char) { return 100; }
  void f(double) = delete;
  int f(int) { return 2; }
  int operator()() const { return 20; }
  int g() & { return 4; }
  int g() && { return 0; }
};
template <class T> int go() { return inlay::launch<static_cast<int (A::*)(T) const>(&A::f)>(A(), T()); }
int more(A a) {
  return inlay::launch<static_cast<int (A::*)(int)>(&A::f)>(a, 0) + inlay::launch<&A::operator()>(a) +
         inlay::launch<static_cast<int (A::*)() &>(&A::g)>(a);
}
int main() { return more({}) + go<int>() + go<float>() + inlay::launch<(int (*)(char))A::f>('a'); }
""",
        )
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=137)

    def test_a_private_template_is_named_with_its_arguments(self) -> None:
        self.write(
            "inlay.yaml",
            'entry_points: ["A::f<3>", "A::f<40>", "A::f(int) const", "A::size<char>",'
            ' "A::size<A::Pair<int>>", "A::both<short, true>"]\n',
        )
        self.write(
            "a.cpp",
            """#include <inlay/runtime.hpp>
class A {
 public:
  template <class T> struct Pair { T first, second; };
 private:
  template <unsigned long N, class T = int> T f() const { return N; }
  int f(int x) const { return x; }
  template <class T> static int size() { return sizeof(T); }
  template <class T, bool doubles> int both() const { return sizeof(T) << doubles; }
};
template <class C, int N> int go() { return inlay::launch<&C::template f<N>>(C()); }
int more(A a) {
  return inlay::launch<static_cast<int (A::*)(int) const>(&A::f)>(a, 100) +
         inlay::launch<&A::f<(4 > 1) + 2>>(a) + inlay::launch<&A::both<short, true>>(a);
}
int main() {
  return more({}) + go<A, 40>() + inlay::launch<A::size<char>>() + inlay::launch<&A::size<A::Pair<int>>>();
}
""",
        )
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=156)

    def test_a_private_nested_class_gets_advice_that_works(self) -> None:
        self.write("inlay.yaml", "entry_points: [A::Impl::sum]\n")
        source = """#include <inlay/runtime.hpp>
class A {
  struct Impl { int x = 5; int sum() const { return x + 1; } };
 public:
  Impl impl;
};
int main() { const A a; return inlay::launch<&%s::sum>(a.impl); }
"""
        self.write("a.cpp", source % "A::Impl")
        self.assertIn("as 'decltype(object)'", self.inlay("a.cpp", "-c", "inlay.yaml", status=1).stderr)
        self.write("a.cpp", source % "decltype(a.impl)")
        self.inlay("a.cpp", "-c", "inlay.yaml", "-o", "k.cu", "--glue", "glue.cpp")
        self.run_here(self.build("glue.cpp"), status=6)


if __name__ == "__main__":
    unittest.main()
