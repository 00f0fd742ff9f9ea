"""What binding costs, and how many switches it leaves, must not depend on the order of a set's classes."""

import random
import re
import unittest

from workspace import HEADER, Workspace

INTERFACES = """struct Paint { virtual int id() const = 0; };
struct Red : Paint { int id() const override { return 1; } };
struct Blue : Paint { int id() const override { return 2; } };
struct Node;
struct Found { const Paint* paint = nullptr; const Node* node = nullptr; };
struct Path { Found last; const Paint* neverSet = nullptr; };
struct Node { virtual bool find(int x, Found& out, Path& path, const Paint* hint) const = 0; };
"""

BODIES = (
    "return a->find(x + 1, out, path, hint);",
    "Found f; bool any = a->find(x, f, path, nullptr); if (any) out = f; return any;",
    "Found f, g; Path p; return a->find(x, f, p, hint) && b->find(x, g, path, paint);",
    "Path p, q; return a->find(x, p.last, q, hint) || b->find(x, out, p, nullptr);",
    "out.paint = hint != nullptr ? hint : paint; KEEP return x > 0;",
)

ENTRY = """INLAY_ENTRY_POINT int k(const Node& root, int x) {
  Found f, g;
  Path p, q;
  if (!root.find(x, f, p, nullptr) || !root.find(-x, g, q, nullptr)) return 0;
  return f.node != nullptr && f.node->find(x, g, q, f.paint) ? f.paint->id() : 1;
}
"""


class Binding(Workspace):
    def check_one_switch(self, keep: str) -> None:
        names = [f"Class{i}" for i in range(25)]
        classes = "".join(
            f"struct {name} : Node {{ const Node *a, *b; const Paint* paint;\n"
            "  bool find(int x, Found& out, Path& path, const Paint* hint) const override {\n"
            f"    {BODIES[i % len(BODIES)].replace('KEEP', keep)}\n  }}\n}};\n"
            for i, name in enumerate(names)
        )
        self.write("a.cpp", HEADER + INTERFACES + classes + ENTRY)
        for seed in range(4):
            with self.subTest(seed=seed):
                random.Random(seed).shuffle(names)
                self.write("inlay.yaml", f'bindings:\n  Paint: "*"\n  Node: [{", ".join(names)}]\n')
                cuda = self.inlay("a.cpp", "-c", "inlay.yaml", "--inline=none").stdout
                self.assertEqual(cuda.count("case Kind::Class4:"), 1)
                self.assertEqual(len(re.findall(r"^struct Found\w* \{", cuda, re.MULTILINE)), 1)
                self.assertEqual(len(re.findall(r"^struct Path\w* \{", cuda, re.MULTILINE)), 1)

    def test_records_that_are_passed_down_share_one_switch(self) -> None:
        self.check_one_switch("")

    def test_pointers_made_on_the_device_share_it_too(self) -> None:
        self.check_one_switch("out.node = this;")


if __name__ == "__main__":
    unittest.main()
