"""A seeded program with a short loop that steps through arrays, as those that take 16 bytes at a time do.

Its arrays start anywhere in a few pools, so they may be misaligned, overlap or be one.
"""

import random

from random_code import indent

ROWS = 3
PITCHES = (24, 26)
LENGTH = 100  # of each array
# The members of each type of element; a number has only itself.
_TYPES = {
    "unsigned": ("",),
    "unsigned char": ("",),
    "unsigned short": ("",),
    "unsigned long": ("",),
    "Two": (".x", ".y"),
    "Three": (".x", ".y", ".z"),
    "Four": (".at[0]", ".at[2]", ".at[3]"),
}
_TESTS = ("i % 3 == 0", "k > 2", "k < 2", "v % 2 == 0", "v > 40", "i + 2 < n")
_DECLARATIONS = """struct Two { unsigned x, y; };
struct Three { unsigned x, y, z; };
struct Four { unsigned at[4]; };
template <class T> T made(unsigned v) {
  if constexpr (std::is_same_v<T, Two>) return {v, v + 1};
  else if constexpr (std::is_same_v<T, Three>) return {v, v + 1, v * 3};
  else if constexpr (std::is_same_v<T, Four>) return {{v, v + 1, v * 3, 7}};
  else return T(v);
}
template <class T> void bump(T& to, unsigned by) { to = T(to * 3 + by); }
template <class T, class U> void trade(T& to, const U& from) { to = T(to + 1); to = T(to + from); }
template <class T> bool areSame(const std::vector<T>& a, const std::vector<T>& b) {
  return std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}
template <class T> std::vector<T> filled() {
  std::vector<T> all;
  for (unsigned v = 0; v < 400; ++v) all.push_back(made<T>(v * 37 % 101));
  return all;
}""".splitlines()


def _pool(kind: str) -> str:
    return "of_" + kind.replace(" ", "_")


class PackProgram:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._random = random.Random(seed)
        kinds = self._random.sample(sorted(_TYPES), 2)
        self._arrays = {name: self._random.choice(kinds) for name in "abc"}
        self._has_rows = self._random.random() < 0.3
        self._shift = self._random.choice(("", "", " + 1", " + k"))
        self._written = self._random.sample("abc", self._random.choice((1, 1, 2)))
        self._references: dict[str, str] = {}

    def extents(self) -> list[str]:
        return []

    def _element(self, array: str) -> str:
        if array in self._references and self._random.random() < 0.7:
            return self._references[array]
        near = ("", "", "", " + 1", " - 1", " + 5", " + pitch") if array not in self._written else ("",)
        return f"{array}[i + 4{self._shift}{self._random.choice(near)}]"

    def _number(self, array: str) -> str:
        return self._element(array) + self._random.choice(_TYPES[self._arrays[array]])

    def _value(self) -> str:
        read = self._number(self._random.choice("abc"))
        test = self._random.choice(_TESTS)
        return self._random.choice((f"v + {read}", f"{read} * 2u", f"({test} ? {read} : v)", "v + i"))

    def _statement(self, depth: int = 0) -> list[str]:
        array = self._random.choice(self._written)
        roll = self._random.random()
        if roll < 0.25 and depth < 2:
            lines = [f"if ({self._random.choice(_TESTS)}) {{", *indent(self._statement(depth + 1))]
            if self._random.random() < 0.5:
                lines += ["} else {", *indent(self._statement(depth + 1))]
            return [*lines, "}"]
        target, value = self._number(array), self._value()
        return [
            self._random.choice(
                (
                    f"v += {value};",
                    f"{self._element(array)} = made<{self._arrays[array]}>({value});",
                    f"{self._element(array)} = made<{self._arrays[array]}>({value});",
                    f"{target} = {value};",
                    f"{target} ^= {value};",
                    f"v += {target}++;",
                    f"bump({target}, {value});",
                    f"trade({target}, {self._number(self._random.choice('abc'))});",
                    f"if ({self._random.choice(_TESTS)}) return;",
                )
            )
        ]

    def _body(self) -> list[str]:
        lines = ["const int i = row * pitch + column;"] if self._has_rows else []
        lines.append(f"unsigned v = {self._number(self._random.choice('abc'))};")
        for array in "abc":
            if self._random.random() < 0.3:
                lines.append(f"auto& own_{array} = {self._element(array)};")
                self._references[array] = f"own_{array}"
        for _ in range(self._random.randint(1, 4)):
            lines += self._statement()
        return [*lines, f"{self._number(self._written[0])} += v;"] if self._random.random() < 0.5 else lines

    def _arguments(self) -> list[str]:
        skip = self._random.randrange(4)
        starts = [120 * position + skip for position in range(3)]
        if self._random.random() < 0.4:
            starts[self._random.randrange(1, 3)] = starts[0] + self._random.choice((0, 0, 0, 1, 4, 121))
        return [
            f"std::span({_pool(kind)}).subspan({start}, {LENGTH + 12})"
            for kind, start in zip(self._arrays.values(), starts, strict=True)
        ]

    def lines(self) -> list[str]:
        """Defines `runSEED`, and the `World` that calls it, as a LoopProgram does."""
        spans = ", ".join(f"std::span<{kind}> {name}" for name, kind in self._arrays.items())
        head = f"{ROWS}, n, [&](int row, int column)" if self._has_rows else "n, [&](int i)"
        pitch = self._random.choice(PITCHES)
        count = pitch - self._random.randrange(3) if self._has_rows else self._random.choice((7, 33, 64, 70))
        pools = {_pool(kind): kind for kind in sorted(self._arrays.values())}
        arguments = ", ".join(
            [str(count), str(pitch), str(self._random.choice((0, 4, 3))), *self._arguments()]
        )
        return [
            *_DECLARATIONS,
            f"INLAY_ENTRY_POINT unsigned run{self._seed}(int n, int pitch, int k, {spans}) {{",
            f"  inlay::parallel_for({head} {{",
            *indent(indent(self._body())),
            "  });",
            "  return 0;",
            "}",
            "struct World {",
            *(f"  std::vector<{kind}> {name} = filled<{kind}>();" for name, kind in pools.items()),
            f"  auto call(auto run) {{ return run({arguments}); }}",
            "  bool operator==(const World& other) const {",
            f"    return {' && '.join(f'areSame({name}, other.{name})' for name in pools)};",
            "  }",
            "};",
        ]
