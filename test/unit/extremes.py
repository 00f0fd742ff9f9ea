"""Sources that are extreme in one way each. Every function takes a size."""

from collections.abc import Callable

from workspace import HEADER

LEAF = "int f0(int x) { return 3 * x + 1; }\n"
LOOP = "void f0(long* x) { inlay::parallel_for(4, [&](int i) { x[i] += 1; }); }\n"
INTERFACE = """struct I0 { virtual int f(int) const = 0; };
struct C0 : I0 { int k = 1; int f(int x) const override { return 3 * x + k; } };
"""


def each(size: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(i)}\n" for i in range(1, size + 1))


def kernel(body: str, before: str = "", parameters: str = "") -> str:
    return f"{HEADER}{before}\nINLAY_ENTRY_POINT void k({parameters}long* out) {{\n{body}\n}}\n"


def doubling_calls(size: int) -> str:
    functions = each(size, lambda i: f"int f{i}(int x) {{ return f{i - 1}(x) + f{i - 1}(x + 1); }}")
    return kernel(f"*out = f{size}(*out);", LEAF + functions)


def doubling_template(size: int, arguments: tuple[str, str] = ("K", "K")) -> str:
    template = f"""template <int N, long K> int f(int x) {{
  if constexpr (N == 0) return 3 * x + 1;
  else return f<N - 1, {arguments[0]}>(x) + f<N - 1, {arguments[1]}>(x + 1);
}}"""
    return kernel(f"*out = f<{size}, 0>(*out);", template)


def doubling_instances(size: int) -> str:
    return doubling_template(size, ("2 * K", "2 * K + 1"))


def doubling_interfaces(size: int, second: str = "a") -> str:
    classes = each(
        size,
        lambda i: (
            f"struct I{i} {{ virtual int f(int) const = 0; }}; "
            f"struct C{i} : I{i} {{ const I{i - 1}* a; {f'const I{i - 1}* b;' * (second == 'b')} "
            f"int f(int x) const override {{ return a->f(x) + {second}->f(x + 1); }} }};"
        ),
    )
    return kernel("*out = top.f(*out);", INTERFACE + classes, f"const I{size}& top, ")


def doubling_bound_objects(size: int) -> str:
    return doubling_interfaces(size, "b")


def doubling_combinations(size: int) -> str:
    wrappers = "".join(
        f"struct {name} : I0 {{ const I0* a; {name}(const I0* a) : a(a) {{}} "
        "int f(int x) const override { return a->f(x) + 1; } };\n"
        for name in "AB"
    )
    functions = "int f0(const I0& a) { return a.f(1); }\n" + each(
        size, lambda i: f"int f{i}(const I0& a) {{ return f{i - 1}(A(&a)) + f{i - 1}(B(&a)); }}"
    )
    return kernel(f"*out = f{size}(C0());", INTERFACE + wrappers + functions)


def doubling_phases(size: int) -> str:
    functions = each(size, lambda i: f"void f{i}(long* x) {{ f{i - 1}(x); f{i - 1}(x); }}")
    return kernel(f"f{size}(out);", LOOP + functions)


def doubling_ways_to_a_loop(size: int) -> str:
    """Only one loop runs. It is the write before it that calls for phases."""
    functions = each(
        size, lambda i: f"void f{i}(long* x) {{ if (x[9]) return f{i - 1}(x); f{i - 1}(x + 1); }}"
    )
    return kernel(f"*out = 1; f{size}(out);", LOOP + functions)


def doubling_members(size: int) -> str:
    structs = "struct S0 { int v; };\n" + each(size, lambda i: f"struct S{i} {{ S{i - 1} a, b; }};")
    return kernel(f"*out = s->{'a.' * size}v;", structs, f"const S{size}* s, ")


def doubling_pointers(size: int) -> str:
    structs = "struct S0 { int v; }; int f(const S0& s) { return s.v; }\n" + each(
        size,
        lambda i: f"struct S{i} {{ S{i - 1} *a, *b; }}; int f(const S{i}& s) {{ return f(*s.a) + f(*s.b); }}",
    )
    return kernel("*out = f(s);", structs, f"const S{size}& s, ")


def doubling_name(size: int) -> str:
    aliases = "template <class, class> struct P { int v; }; using T0 = int;\n" + each(
        size, lambda i: f"using T{i} = P<T{i - 1}, T{i - 1}>;"
    )
    return kernel(f"*out = T{size}{{1}}.v;", aliases)


def doubling_constants(size: int) -> str:
    constants = "constexpr long c0 = 1;\n" + each(
        size, lambda i: f"constexpr long c{i} = c{i - 1} + c{i - 1};"
    )
    return kernel(f"if (c{size} == 1L << {size}) *out = 7;", constants)


def doubling_conditions(size: int) -> str:
    return kernel(f"*out = {'(' * size}*out{' ?: 2)' * size};")


def terms(size: int) -> str:
    return kernel(f"long x = *out; *out = 0{' + x' * size};")


def products(size: int) -> str:
    return kernel(f"*out = 0 {each(size, lambda i: f'+ out[{i % 32}] * {i}')};")


def terms_of_class(size: int) -> str:
    before = "struct V { long v; }; V operator+(V a, V b) { return {a.v + b.v}; }"
    return kernel(f"V x{{*out}}; *out = (x{' + x' * size}).v;", before)


def terms_that_call(size: int) -> str:
    before = "long f(long x) { if (x > 3) return 1; return x * x; }"
    return kernel(f"long x = *out; *out = 0{' + f(x)' * size};", before)


def constant_terms(size: int) -> str:
    return kernel(f"*out = 0{' + 1' * size};")


def conjunction(size: int) -> str:
    return kernel(f"long x = *out; *out = x {each(size, lambda i: f'&& x != {i}')};")


def conditionals(size: int) -> str:
    return kernel(f"long x = *out; *out = {each(size, lambda i: f'x == {i} ? {7 * i} :')} 0;")


def complements(size: int) -> str:
    return kernel(f"*out = {'~' * size}*out;")


def else_ifs(size: int) -> str:
    return kernel(each(size, lambda i: f"if (*out == {i}) *out = {7 * i}; else") + "*out = 0;")


def loops(size: int) -> str:
    return kernel("for (int i = 0; i < *out; ++i)\n" * size + "++out[1];")


def early_returns(size: int) -> str:
    returns = each(size, lambda i: f"if (x == {i}) return {7 * i};")
    return kernel("*out = f(*out);", f"long f(long x) {{\n{returns}return 0; }}")


def many_large_calls(size: int) -> str:
    statements = each(800, lambda i: f"x[{i % 32}] += {i};")
    return kernel("f(out);\n" * size, f"void f(long* x) {{\n{statements}}}")


def chain_of_calls(size: int) -> str:
    functions = each(size, lambda i: f"int f{i}(int x) {{ return f{i - 1}(x) + 1; }}")
    return kernel(f"*out = f{size}(*out);", LEAF + functions)


def chain_of_guarded_calls(size: int) -> str:
    functions = each(size, lambda i: f"void f{i}(long* x) {{ if (++*x != {i}) f{i - 1}(x); }}")
    return kernel(f"f{size}(out);", "void f0(long* x) { *x = 7; }\n" + functions)


def nested_members(size: int) -> str:
    structs = "struct S0 { int v; };\n" + each(size, lambda i: f"struct S{i} {{ S{i - 1} a; int v; }};")
    return kernel("*out = s->v;", structs, f"const S{size}* s, ")


def nested_bases(size: int) -> str:
    structs = "struct S0 { int v; };\n" + each(size, lambda i: f"struct S{i} : S{i - 1} {{}};")
    return kernel("*out = s->v;", structs, f"const S{size}* s, ")


def nested_pointers(size: int) -> str:
    return kernel(f"int{'*' * size} p = nullptr; *out = p == nullptr;")
