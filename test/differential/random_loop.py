"""A seeded program with parallel loops over arrays that may overlap, and over the host's objects.

No operation in it is undefined, and every index is in bounds. Its iterations may well conflict.
"""

import random
from dataclasses import dataclass

from random_code import indent

LENGTH = 500  # of each array
PRELUDE = """#include <inlay/runtime.hpp>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>
"""

# Of the iteration `i` below `n`, an inner `j` below `k`, and a `stride` that may be less than `k`.
_INDICES = (
    "i", "i", "i + 1", "i + k", "i + n", "n - 1 - i", "2 * i", "2 * i + 1", "k * i + j", "j * n + i",
    "i * stride + j", "(i + 1) * k - j", "4 * i + j % 4", "i % k * n + i / k", "i / 2", "i % k", "i ^ 1",
    "i * 7 % n", "order[i]", "order[i] + n", "keys[i]", "3", "j", "std::min(i, k)", "i * i % 97",
    "(unsigned char)(i * 16)", "i * k + (i & 1)", "(i % 2 == 0 ? i : n + i)", "i * (k - 1)", "i << 2 | j",
)  # fmt: skip
_TESTS = ("i % 2 == 0", "i > 0", "i + 1 < n", "i == 3", "j == 0", "keys[i] > 2", "k > 2", "i < k", "i >= j")
_NUMBERS = ("unsigned", "unsigned", "unsigned char", "unsigned short", "unsigned long")


@dataclass(frozen=True)
class Feature:
    """A way to get a number from the host's object `h`."""

    members: str
    use: str
    before: str = ""  # declarations that precede the class
    base: str = ""
    extent: str = ""


_FEATURES = (
    Feature("unsigned x = 3, y = 5, z = 7;", "(&h.x)[i % 3]"),
    Feature("unsigned plain = 11;", "h.plain"),
    Feature(
        "unsigned gain = 9;",
        "static_cast<const Named<Host>&>(h).gained(i)",
        "template <class D> struct Named { unsigned gained(unsigned v) const"
        " { return static_cast<const D*>(this)->gain * v; } };",
        "Named<Host>",
    ),
    Feature(
        "Gain amplifier; const Stage<Gain>* stage = &amplifier;",
        "h.stage->run(i)",
        "template <class D> struct Stage { unsigned run(unsigned v) const"
        " { return static_cast<const D&>(*this).by + v; } };\n"
        "struct Gain : Stage<Gain> { std::string label; unsigned by = 21; };",
    ),
    Feature(
        "Leaf leaf; const Node* node = &leaf;",
        "(h.node->kind == 1 ? static_cast<const Leaf*>(h.node)->value : 0)",
        "struct Node { int kind = 1; };\nstruct Leaf : Node { unsigned value = 13; };",
    ),
    Feature(
        "unsigned table[6] = {2, 4, 6, 8, 10, 12}; const unsigned *first = table + 1, *last = table + 6;",
        "(h.last - h.first + h.last[-1] + *std::lower_bound(h.first, h.last, i % 12))",
        extent="first: last - first",
    ),
    Feature(
        "std::vector<Cell> row{9}; const Cell *here = &row[2], *there = &row[7];",
        "(h.here < h.there ? h.there->weight : 1) + (h.here == h.there)",
    ),
    Feature(
        "std::vector<Cell> line{9}; const Cell* cursor = &line[5];",
        "(h.cursor - h.line.data() + h.cursor->weight)",
    ),
    Feature("unsigned far[40] = {}; const unsigned *from = far + 3, *to = far + 33;", "(h.to - h.from)"),
    Feature(
        "unsigned grid[3][2] = {{1, 2}, {3, 4}, {5, 6}}; unsigned (*rows)[2] = grid;",
        "h.rows[i % 3][1]",
        extent="rows: 3",
    ),
    Feature("unsigned long wide = 0x0102030405060708;", "(h.wide >> i % 8 * 8)"),
    Feature("std::map<int, unsigned> steps = {{0, 4}, {9, 5}, {99, 6}};", "h.steps.lower_bound(i)->second"),
    Feature("std::unordered_map<int, Cell> byId = {{1, {}}, {33, {}}};", "h.byId.count(i)"),
    Feature("std::list<std::vector<unsigned>> lists = {{1}, {2, 3}};", "h.lists.back()[i % 2]"),
    Feature("std::deque<Cell> queue{300};", "h.queue[4 * i].weight"),
    Feature('std::string mode = "upwind";', '(h.mode == "upwind" ? h.mode[i % 6] : 0)'),
    Feature("std::optional<std::vector<bool>> mask{{true, false}};", "(h.mask && (*h.mask)[i % 2])"),
    Feature("", "std::vector<unsigned>(1 + i % 5, k).back()"),
    Feature("Cell model;", "std::make_unique<Cell>(h.model)->weight"),
)


class LoopProgram:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._random = random.Random(seed)
        self._number = self._random.choice(_NUMBERS)
        self._features = self._random.sample(_FEATURES, self._random.choice((0, 1, 1, 2, 3)))
        self._usual = ""  # the index that most accesses of this loop have
        self._discipline = 0.0

    def extents(self) -> list[str]:
        return [f"program{self._seed}::Host::{f.extent}" for f in self._features if f.extent]

    def _index(self) -> str:
        return self._usual if self._random.random() < self._discipline else self._random.choice(_INDICES)

    def _place(self, written: bool) -> str:
        choose = self._random.choice
        form = choose(
            ("a[{}]", "a[{}]", "a[{}]", "b[{}]", "cells[{}].count", "list[{}]->count", "(k > 2 ? a : b)[{}]")
        )
        if not written and self._random.random() < 0.5:
            return choose(("c[{}]", "c[{}]", "cells[{}].weight", "list[{}]->weight")).format(choose(_INDICES))
        return form.format(self._index())

    def _value(self) -> str:
        terms = [
            self._random.choice(("i", "j", "7u", "k", self._place(False), self._place(False)))
            for _ in range(2)
        ]
        terms += [feature.use for feature in self._features if self._random.random() < 0.7]
        return "unsigned(" + " + ".join(terms[self._random.randrange(2) :]) + ")"

    def _statement(self) -> str:
        place, value, index = self._place(True), self._value(), self._index()
        statement = self._random.choice(
            (
                f"{place} = {value};",
                f"{place} = {value};",
                f"{place} += {value};",
                f"{place} += {value};",
                f"{place} ^= {value};",
                f"++{place};",
                f"{place} = {place} * 3u + {value};",
                f"{place} = std::max<Number>({place}, {value});",
                f"if (Number({value}) < {place}) {place} = Number({value});",
                f"total += {place}++;",
                f"bump({place}, {value});",
                f"put(&{place}, {value});",
                f"std::swap({place}, {self._place(True)});",
                f"std::memcpy(&a[{index}], &total, sizeof(Number));",
                f"reinterpret_cast<unsigned char*>(a.data())[{index}] += {value};",
                f"for (Number& item : a.subspan({index}, {self._random.choice('12k')})) item += {value};",
                f"{{ Number* p = &a[{index}]; p[1] = *p + {value}; }}",
                f"{{ Number* p = &a[{index}]; const Number old = *p; *++p = old + {value}; }}",
                f"{{ Number* p = &a[{index}] + 1; *p-- = {value}; *p += 1; }}",
                f"{{ Number* p = &a[{index}]; p[(unsigned char)130] = *p + {value}; }}",
                f"std::fill_n(a.begin() + ({index}), {self._random.choice('12k')}, {value});",
                f"{{ const auto p = a.begin() + ({index}); *p = std::accumulate(p, p + k, {value}); }}",
                f"{{ const auto p = a.begin() + ({index}); std::reverse(p, p + k); }}",
                f"for (unsigned m = k; m != ~0u; --m) a[({index}) + m] += {value};",
                f"for (int m = 0; m != 3; m += 2) {{ if (m > k) break; a[({index}) + m] = {value}; }}",
                f"for (int m = k; m-- > 0;) a[({index}) + m] += {value};",
                f"{{ unsigned m = {index}; do a[m] ^= {value}; while (++m % 4 != 0); }}",
                f"{{ int m = {index}; m *= 2; m /= 3; m <<= 1; a[m] = a[m] * 3u + {value}; }}",
                f"{{ const Number old = {place}; {place} = old + {value}; }}",
            )
        )
        return (
            f"if ({self._random.choice(_TESTS)}) {{ {statement} }}"
            if self._random.random() < 0.3
            else statement
        )

    def _loop(self) -> list[str]:
        self._usual = self._random.choice(_INDICES)
        self._discipline = self._random.choice((1.0, 1.0, 1.0, 0.7))
        body = [self._statement() for _ in range(self._random.choice((1, 1, 2, 3)))]
        shape = self._random.randrange(6)
        if shape == 0:
            return [
                "inlay::parallel_for(n, k, [&](int i, int j) {",
                *indent(["Number total = i;", *body]),
                "});",
            ]
        inner = (
            ["for (int j = 0; j < k; ++j) {", *indent(body), "}"]
            if shape < 3
            else ["const int j = 1;", *body]
        )
        inner.insert(0, "Number total = i;")
        if shape != 5:
            return ["inlay::parallel_for(n, [&](int i) {", *indent(inner), "});"]
        operation = self._random.choice(
            ("s + x", "s ^ x", "std::max(s, x)", "s * 31 + x", "s - x", "x", "s + x * x")
        )
        return [
            "result += inlay::parallel_reduce(n, 5u, [&](int i) {",
            *indent([*inner, f"return total + {self._value()};"]),
            f"}}, [](unsigned s, unsigned x) {{ return {operation}; }});",
        ]

    def lines(self) -> list[str]:
        """Defines `run`, and a `World` whose `call` passes its parts to a function like that."""
        choose = self._random.choice
        loops = [line for _ in range(choose((1, 1, 1, 2))) for line in self._loop()]
        if self._random.random() < 0.15:
            loops = ["for (int step = 0; step < 3; ++step) {", *indent([*loops, "std::swap(a, b);"]), "}"]
        starts = [
            choose((0, 0, 0, 1)),
            choose((LENGTH + 1,) * 8 + (0, 2)),
            choose((2 * LENGTH + 1,) * 8 + (0, 1)),
        ]
        spans = ", ".join(f"std::span(pool).subspan({start}, {LENGTH})" for start in starts)
        bases = "".join(f" : {feature.base}" for feature in self._features if feature.base)
        k = choose((2, 3, 4))
        numbers = f"{choose((1, 17, 40, 64))}, {k}, {choose((k, k, 5, k - 1, 0))}"
        listed = f"{choose(('others',) * 5 + ('cells',))}[i * {choose((7,) * 5 + (50,))} % {LENGTH}]"
        return [
            f"using Number = {self._number};",
            "void bump(Number& place, unsigned by) { place += by; }",
            "void put(Number* place, unsigned value) { *place = value; }",
            f"struct Cell {{ {choose(('', 'std::string name; '))}Number count = 1, weight = 4; }};",
            *(line for feature in self._features for line in feature.before.splitlines()),
            f"struct Host{bases} {{ std::string name; {' '.join(f.members for f in self._features)} }};",
            f"INLAY_ENTRY_POINT unsigned run{self._seed}(const Host& h, int n, int k, int stride,",
            "    std::span<Number> a, std::span<Number> b, std::span<const Number> c,",
            "    std::span<const int> order, std::span<const int> keys, std::vector<Cell>& cells,",
            "    const std::vector<Cell*>& list) {",
            *indent(["unsigned result = 0;", *loops, "return result;"]),
            "}",
            "struct World {",
            "  Host host;",
            f"  std::vector<Number> pool = std::vector<Number>({3 * LENGTH + 1});",
            f"  std::vector<Cell> cells{{{LENGTH}}}, others{{{LENGTH}}};",
            "  std::vector<Cell*> list;",
            "  std::vector<int> order, keys;",
            "  World() {",
            "    for (std::size_t i = 0; i < pool.size(); ++i) pool[i] = i * i % 251;",
            f"    for (int i = 0; i < {LENGTH}; ++i) list.push_back(&{listed});",
            "    for (int i = 0; i < 64; ++i) order.push_back(i * 27 % 64), keys.push_back(i * i % 7);",
            "  }",
            "  bool operator==(const World& other) const {",
            "    const auto same = [](const Cell& a, const Cell& b) { return a.count == b.count; };",
            "    return pool == other.pool && std::ranges::equal(cells, other.cells, same) &&",
            "           std::ranges::equal(others, other.others, same);",
            "  }",
            "  auto call(auto run) {",
            f"    return run(host, {numbers}, {spans}, order, keys, cells, list);",
            "  }",
            "};",
        ]
