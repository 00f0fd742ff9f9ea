"""Random function bodies whose behaviour C++ fully specifies.

All arithmetic is unsigned. An operand with effects has only stable neighbours (literals and
constants), unless C++ orders the operands. Loops are counted and no call leads back to its caller.
"""

import random
from dataclasses import dataclass, field, replace

# What the bodies use. Every effect ends up in the log's hash.
PRELUDE = """\
#include <memory>
#include <vector>

struct Log {
  unsigned hash = 1;
  unsigned note(unsigned n) {
    hash = hash * 31 + n;
    return n;
  }
};

struct Mark {
  Log& log;
  unsigned id;
  Mark(Log& log, unsigned id) : log(log), id(log.note(id)) {}
  Mark(const Mark& other) : log(other.log), id(log.note(other.id + 1)) {}
  ~Mark() { log.note(~id); }
};

template <class Action>
struct Finally {
  explicit Finally(Action action) : action(action) {}
  ~Finally() { action(); }
  Action action;
};

struct Pair {
  unsigned first, second;
  unsigned mix() const { return first * 7 + second; }
};

template <class F>
unsigned twice(F&& f, unsigned n) {
  return f(f(n));
}
"""

VALUE, REFERENCE, CONST_REFERENCE = "unsigned", "unsigned&", "const unsigned&"
NARROW, MARK = "unsigned char", "Mark"
# Few, so that callers and callees clash.
_NAMES = ("a", "b", "i", "n", "x", "result", "value", "self", "tmp", "done")
# Roughly the expressions in a function once all its calls are inlined.
_BUDGET = 70


@dataclass
class Function:
    name: str
    result: str
    parameters: list[str]  # types after `Log& log`; an interface is its name
    cost: int = 0  # of the largest body


@dataclass(frozen=True)
class Object:
    reference: str  # an expression of the object's type
    access: str  # the same, ready for a member's name
    interface: str


@dataclass(frozen=True)
class Scope:
    names: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    stable: tuple[str, ...] = ()
    returnable: tuple[str, ...] = ()  # may be returned by reference
    calls: tuple[tuple[str, Function], ...] = ()  # with what precedes the name
    objects: tuple[Object, ...] = ()
    result: str = VALUE
    jumps: tuple[str, ...] = ()

    def with_variable(self, name: str, *, writable: bool = False, stable: bool = False) -> "Scope":
        return replace(
            self,
            names=(*self.names, name),
            readable=(*self.readable, name),
            writable=(*self.writable, name) if writable else self.writable,
            stable=(*self.stable, name) if stable else self.stable,
        )


@dataclass
class Library:
    """What has been declared so far."""

    methods: dict[str, list[Function]] = field(default_factory=dict)  # by interface
    functions: list[Function] = field(default_factory=list)
    # Class, its interface, and the interface that its constructor takes, if any.
    local_classes: list[tuple[str, str, str | None]] = field(default_factory=list)
    allocates: bool = True

    def with_object(self, scope: Scope, new: Object) -> Scope:
        calls = [(new.access, method) for method in self.methods[new.interface]]
        return replace(scope, objects=(*scope.objects, new), calls=(*scope.calls, *calls))


def indent(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def random_signature(rng: random.Random, name: str) -> Function:
    parameters = rng.choices([VALUE, REFERENCE, CONST_REFERENCE], k=rng.randint(0, 2))
    parameters.insert(rng.randint(0, len(parameters)), rng.choice([VALUE, REFERENCE]))
    results = [VALUE, VALUE, VALUE, NARROW, MARK, *([REFERENCE] if REFERENCE in parameters else [])]
    return Function(name, rng.choice(results), parameters)


class FunctionWriter:
    """Writes one function."""

    def __init__(self, rng: random.Random, library: Library, budget: int = _BUDGET) -> None:
        self.rng = rng
        self.library = library
        self.budget = budget
        self.cost = 0

    def define(self, function: Function, scope: Scope, suffix: str = "", calls: int = 1) -> list[str]:
        """The definition, with at least `calls` calls if there is anything to call."""
        parameters = ["Log& log"]
        copies: tuple[str, ...] = ()
        free = [("", helper) for helper in self.library.functions]
        scope = replace(scope, result=function.result, calls=(*scope.calls, *free))
        for kind in function.parameters:
            name = self._name(scope)
            if kind in self.library.methods:
                parameters.append(f"const {kind}& {name}")
                scope = self._with_object(scope, name, kind)
            else:
                parameters.append(f"{kind} {name}")
                scope = scope.with_variable(name, writable=kind != CONST_REFERENCE)
                if kind == REFERENCE:
                    scope = replace(scope, returnable=(*scope.returnable, name))
                elif kind == VALUE:
                    copies += (name,)
        # Members of objects come first, since the bindings are what is under test.
        on_objects = [call for call in scope.calls if call[0]]
        chosen = self.rng.sample(on_objects, min(calls, len(on_objects)))
        opening = [f"log.note({self._call(scope, 1, *call)});" for call in chosen]
        body = self._block(scope, 2, returns=True, observed=copies)
        function.cost = max(function.cost, self.cost)
        header = f"{function.result} {function.name}({', '.join(parameters)}){suffix} {{"
        return [header, *indent(opening), *body, "}"]

    def _name(self, scope: Scope) -> str:
        return self.rng.choice([n for n in _NAMES if n not in scope.names] or [f"v{len(scope.names)}"])

    def _with_object(self, scope: Scope, name: str, interface: str) -> Scope:
        scope = replace(scope, names=(*scope.names, name))
        return self.library.with_object(scope, Object(name, f"{name}.", interface))

    # Expressions. Each has the type unsigned and needs no further parentheses.

    def _stable(self, scope: Scope) -> str:
        return self.rng.choice([f"{self.rng.randint(1, 99)}u", *scope.stable])

    def _pure(self, scope: Scope) -> str:
        self.cost += 1
        variable = self.rng.choice(scope.readable)
        if self.rng.random() < 0.6:
            return variable
        other = self.rng.choice([self._stable(scope), *(v for v in scope.readable if v != variable)])
        return f"({variable} {self.rng.choice('+-*^|')} {other})"

    def _any(self, scope: Scope, depth: int) -> str:
        if depth <= 0 or self.cost > self.budget or self.rng.random() < 0.3:
            return self._pure(scope)
        return self._effect(scope, depth - 1)

    def _condition(self, scope: Scope, depth: int) -> str:
        test = f"{self._any(scope, depth)} % {self.rng.randint(2, 4)} {self.rng.choice(['==', '!='])} 0"
        if depth > 0 and self.rng.random() < 0.3:
            return f"({test} {self.rng.choice(['&&', '||'])} {self._condition(scope, depth - 1)})"
        return test

    def _effect(self, scope: Scope, depth: int) -> str:
        self.cost += 1
        available = {o.interface for o in scope.objects} | {VALUE, REFERENCE, CONST_REFERENCE}
        calls = [
            (access, function)
            for access, function in scope.calls
            if self.cost + function.cost <= self.budget and set(function.parameters) <= available
        ]
        if calls and self.rng.random() < 0.5:
            return self._call(scope, depth, *self.rng.choice(calls))

        def sub() -> str:
            return self._any(scope, depth)

        variable = self.rng.choice(scope.writable)
        forms = [
            lambda: f"log.note({sub()})",
            lambda: self.rng.choice([f"{variable}++", f"--{variable}"]),
            lambda: f"({variable} {self.rng.choice(['=', '+=', '^='])} {sub()})",
            lambda: f"({sub()} {self.rng.choice('+-*^')} {self._stable(scope)})",
            lambda: f"({self._stable(scope)} - {sub()})",
            lambda: f"({self._condition(scope, depth)} ? {sub()} : {sub()})",
            lambda: f"(log.note({sub()}), {sub()})",
            # With UBSan, GCC 12 reads a left operand that has no effects too late.
            lambda: f"(log.note({sub()}) << {sub()} % 8)",
            lambda: f"Pair{{{sub()}, {sub()}}}.mix()",
            lambda: f"+Mark(log, {sub()}).id",
        ]
        return self.rng.choice(forms)()

    def _call(self, scope: Scope, depth: int, access: str, function: Function) -> str:
        self.cost += function.cost
        with_effects = self.rng.randrange(-1, len(function.parameters))
        arguments = ["log"]
        for position, kind in enumerate(function.parameters):
            if kind == REFERENCE:
                arguments.append(self.rng.choice(scope.writable))
            elif kind in self.library.methods:
                arguments.append(self.rng.choice([o.reference for o in scope.objects if o.interface == kind]))
            elif position == with_effects:
                arguments.append(self._any(scope, depth))
            else:
                arguments.append(self._pure(scope) if with_effects < 0 else self._stable(scope))
        call = f"{access}{function.name}({', '.join(arguments)})"
        if function.result == REFERENCE and self.rng.random() < 0.5:
            return f"({call} += {self._stable(scope)})"
        return {NARROW: f"({call} + 0u)", MARK: f"+{call}.id"}.get(function.result, call)

    # Statements.

    def _block(
        self, scope: Scope, depth: int, *, returns: bool = False, observed: tuple[str, ...] = ()
    ) -> list[str]:
        """Ends by logging its variables and `observed`, so that no write goes unseen or earns a warning."""
        lines: list[str] = []
        inner = scope
        for _ in range(self.rng.randint(1, depth + 1)):
            if self.rng.random() < 0.35 and self.cost < self.budget:
                declaration, inner = self._declaration(inner, depth)
                lines += declaration
            else:
                lines += self._statement(inner, depth)
        lines += [f"log.note({name});" for name in (*observed, *inner.readable[len(scope.readable) :])]
        return indent([*lines, self._return(inner)] if returns else lines)

    def _return(self, scope: Scope) -> str:
        if scope.result == REFERENCE:
            return f"return {self.rng.choice(scope.returnable)};"
        value = self._any(scope, 2)
        return f"return Mark(log, {value});" if scope.result == MARK else f"return {value};"

    def _statement(self, scope: Scope, depth: int) -> list[str]:
        if depth > 0 and self.cost < self.budget and self.rng.random() < 0.6:
            return self.rng.choice([self._if, self._loop, self._loop, self._switch])(scope, depth - 1)
        if self.rng.random() < 0.35:
            condition = self._condition(scope, 1)
            return [f"if ({condition}) {self.rng.choice([self._return(scope), *scope.jumps])}"]
        return [f"{self.rng.choice(scope.writable)} {self.rng.choice(['=', '+='])} {self._effect(scope, 2)};"]

    def _if(self, scope: Scope, depth: int) -> list[str]:
        lines = [f"if ({self._condition(scope, 2)}) {{"]
        lines += self._block(scope, depth, returns=self.rng.random() < 0.2)
        if self.rng.random() < 0.3:
            lines += [f"}} else if ({self._condition(scope, 1)}) {{", *self._block(scope, depth)]
        if self.rng.random() < 0.4:
            lines += ["} else {", *self._block(scope, depth)]
        return [*lines, "}"]

    def _loop(self, scope: Scope, depth: int) -> list[str]:
        i, count = self._name(scope), self.rng.randint(2, 3)
        scope = scope.with_variable(i, stable=True)
        extra = f" && {self._condition(scope, 1)}" if self.rng.random() < 0.4 else ""
        body = self._block(replace(scope, jumps=("break;", "continue;")), depth)
        match self.rng.randrange(4):
            case 0:
                loop = [f"while ({i}++ < {count}{extra}) {{", *body, "}"]
            case 1:
                loop = ["do {", *body, f"}} while (++{i} < {count}{extra});"]
            case _:
                step = self.rng.choice([f"++{i}", f"{i} += 1 + {self._any(scope, 1)} % 2"])
                return [f"for (unsigned {i} = 0; {i} < {count}{extra}; {step}) {{", *body, "}"]
        return ["{", *indent([f"unsigned {i} = 0;", *loop]), "}"]

    def _switch(self, scope: Scope, depth: int) -> list[str]:
        lines = [f"switch ({self._any(scope, 2)} % 3) {{"]
        scope = replace(scope, jumps=(*scope.jumps, "break;"))
        for label in self.rng.sample(["case 0", "case 1", "default"], 2):
            ending = self.rng.choice([[], [self._return(scope)], *([jump] for jump in scope.jumps)])
            lines += indent([f"{label}: {{", *self._block(scope, depth), *indent(ending), "}"])
        return [*lines, "}"]

    # Declarations. Each gives its lines and the scope after them.

    def _declaration(self, scope: Scope, depth: int) -> tuple[list[str], Scope]:
        name = self._name(scope)
        match self.rng.randrange(8):
            case 7 if self.library.allocates:
                return self._allocation(scope, name)
            case 0 if depth > 0:
                return self._lambda(scope, name)
            case 1 | 2 if self.library.local_classes:
                return self._local_object(scope, name)
            case 3:
                made = f"Mark(log, {self._any(scope, 1)})"
                line = self.rng.choice([f"Mark {name} = {made};", f"const Mark& {name} = {made};"])
                inner = replace(scope, names=(*scope.names, name), readable=(*scope.readable, f"{name}.id"))
                return [line, *([f"log.note(Mark({name}).id);"] if self.rng.random() < 0.3 else [])], inner
            case 4:
                target = self.rng.choice(scope.writable)
                return [f"unsigned& {name} = {target};"], scope.with_variable(name, writable=True)
            case _:
                constant = self.rng.random() < 0.4
                line = f"{'const ' * constant}unsigned {name} = {self._any(scope, 2)};"
                return [line], scope.with_variable(name, writable=not constant, stable=constant)

    def _allocation(self, scope: Scope, name: str) -> tuple[list[str], Scope]:
        one, other = self._any(scope, 1), self._pure(scope)
        text, readable = self.rng.choice(
            [
                (f"auto @ = std::make_unique<Mark>(log, {one});", "@->id"),
                (f"std::unique_ptr<Mark> @(new Mark(log, {one})); @.reset(new Mark(*@));", "@->id"),
                (f"auto @ = std::make_shared<Mark>(log, {one}); log.note(std::shared_ptr(@)->id);", "@->id"),
                (f"std::vector<unsigned> @(1 + {one} % 3, 7); @.push_back(log.hash);", "@.back()"),
                (f"std::vector<unsigned short> @ = {{(unsigned short)({one}), 2}};", "unsigned(@[0])"),
                ("std::vector<Mark> @; @.reserve(2); @.emplace_back(log, log.hash + 1);", "@[0].id"),
                (f"std::vector<std::vector<Pair>> @(2, {{Pair{{{other}, 3}}}});", "@[1][0].mix()"),
                (f"auto @ = std::make_unique<unsigned[]>(2 + {one} % 3); @[1] = log.hash;", "@[1]"),
            ]
        )
        inner = replace(
            scope, names=(*scope.names, name), readable=(*scope.readable, readable.replace("@", name))
        )
        return [text.replace("@", name)], inner

    def _lambda(self, scope: Scope, name: str) -> tuple[list[str], Scope]:
        scope = replace(scope, names=(*scope.names, name))
        parameter, before = self._name(scope), self.cost
        copied = self.rng.choice(["", *(f", {v}" for v in scope.writable if v in scope.names)])
        inner = replace(scope, result=VALUE, jumps=()).with_variable(parameter, writable=True)
        body = self._block(inner, 0, returns=True, observed=(parameter,))
        self.cost += self.cost - before
        header = f"auto {name} = [&{copied}](unsigned {parameter}) mutable -> unsigned {{"
        return [header, *body, "};", f"log.note(twice({name}, {self._any(scope, 1)}));"], scope

    def _local_object(self, scope: Scope, name: str) -> tuple[list[str], Scope]:
        cls, interface, needed = self.rng.choice(self.library.local_classes)
        sources = [f", {o.reference}" for o in scope.objects if o.interface == needed] if needed else [""]
        if not sources:
            return [], scope
        line = f"{cls} {name}({self._any(scope, 1)}{self.rng.choice(sources)});"
        scope = self._with_object(scope, name, interface)
        method = self.rng.choice(self.library.methods[interface])
        view = f"static_cast<const {interface}&>({name})."
        return [line, f"log.note({self._call(scope, 0, view, method)});"], scope
