"""Sources that grow in one respect. Each function gives the C++ and the configuration for a size."""

_HEAD = """\
#include <inlay/inlay.hpp>

struct Stage {
  virtual ~Stage() = default;
  virtual float apply(float x) const = 0;
};
"""

_ENTRY = """
INLAY_ENTRY_POINT void process(const Stage& stage, float* values, int count) {
  inlay::parallel_for(count, [&](int i) { values[i] = stage.apply(values[i]); });
}
"""


def _stage(name: str, body: str, members: str = "float weight;") -> str:
    return (
        f"struct {name} : Stage {{\n  float apply(float x) const override {{\n{body}  }}\n  {members}\n}};\n"
    )


def _arithmetic(number: int) -> str:
    return f"    const float y = weight * x + {number};\n    x = y > 0 ? y : y * y;\n"


def _alternatives(size: int) -> str:
    stages = (_stage(f"Stage{i}", _arithmetic(i) + "    return x;\n") for i in range(size))
    return _HEAD + "".join(stages) + _ENTRY


def closed_set(size: int) -> tuple[str, str]:
    return _alternatives(size), 'bindings: {Stage: "*"}\n'


def variants(size: int) -> tuple[str, str]:
    others = ", ".join(f"v{i}: {{bindings: {{Stage: Stage{i}}}}}" for i in range(1, size))
    return _alternatives(size), f"bindings: {{Stage: Stage0}}\nvariants: {{{others}}}\n"


def chain(size: int) -> tuple[str, str]:
    """Each class passes its result to the next, through a member that is bound to it."""
    links = "".join(
        _stage(
            f"Stage{i}", _arithmetic(i) + "    return next->apply(x);\n", "float weight; const Stage* next;"
        )
        for i in range(size)
    )
    last = _stage(f"Stage{size}", "    return weight * x;\n")
    bindings = "".join(f"  Stage{i}::next: Stage{i + 1}\n" for i in range(size))
    return _HEAD + links + last + _ENTRY, "bindings:\n  Stage: Stage0\n" + bindings


def inlined_code(size: int) -> tuple[str, str]:
    """One function with many calls, each of which is inlined."""
    inner = _stage("Inner", _arithmetic(1) + "    return x;\n")
    calls = "".join(f"    x = inner->apply(x + {i});\n" for i in range(size))
    outer = _stage("Outer", calls + "    return x;\n", "const Stage* inner;")
    return _HEAD + inner + outer + _ENTRY, 'bindings: {Stage: Outer, "Outer::inner": Inner}\n'


def project(size: int, needed: int) -> dict[str, str]:
    """Sources, of which the first `needed` matter. The others implement the same interface."""
    header = (
        "#pragma once\n#include <cmath>\n#include <map>\n#include <memory>\n"
        "#include <string>\n#include <vector>\n"
        "struct Part { virtual ~Part() = default; virtual float at(float x) const = 0; };\n"
    )
    main = (
        '#include <inlay/inlay.hpp>\n#include "part.hpp"\n'
        "INLAY_ENTRY_POINT float run(const Part& part, float x) { return part.at(x); }\n"
    )
    files = {"part.hpp": header, "inlay.yaml": "bindings: {Part: Part1}\n", "0.cpp": main}
    for n in range(1, size):
        callees = [callee for callee in (2 * n, 2 * n + 1) if callee < needed]
        files[f"{n}.cpp"] = (
            '#include "part.hpp"\n'
            + "".join(f"float step{callee}(float);\n" for callee in callees)
            + f"float step{n}(float x) {{ return std::sqrt(x + {n})"
            + "".join(f" + step{callee}(x)" for callee in callees)
            + "; }\n"
            + f"struct Part{n} : Part {{ float at(float x) const override {{ return step{n}(x); }} }};\n"
            + f'std::map<std::string, std::vector<int>> table{n}() {{ return {{{{"a", {{{n}}}}}}}; }}\n'
        )
    return files
