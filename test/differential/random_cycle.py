"""Random functions that call each other, and the locals, arguments and results that cross those calls.

Every call has less fuel than its caller, so a walk ends even on a cycle of objects. No result depends
on the order of arguments, on when a parameter is destroyed, or on an optional elision.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from random_code import CONST_REFERENCE, MARK, VALUE, indent

NODE, VOID, PAIR, FLAG = "const Node*", "void", "Pair", "bool"
_RECORD, _RECORD_POINTER, _ARRAY = "Record&", "Record*", "unsigned*"
_RECORD_COPY, _COUNTER = "Record", "unsigned&"
_TRANSFORM, _MARK_REFERENCE = "const Pair&", "const Mark&"
_PARAMETERS = (
    VALUE,
    CONST_REFERENCE,
    _RECORD,
    _RECORD_POINTER,
    _RECORD_COPY,
    _COUNTER,
    _ARRAY,
    _TRANSFORM,
    PAIR,
    _MARK_REFERENCE,
    MARK,
)
# A record leads to that of a level above or to a node.
_UP = "const Record*"
_RECORD_LINKS = (_UP, NODE)
_RESULTS = (VALUE, VALUE, VOID, FLAG, PAIR, MARK, NODE)
# The kind of variable that a parameter is, and takes.
_KINDS = {
    CONST_REFERENCE: VALUE,
    _COUNTER: VALUE,
    _RECORD_POINTER: _RECORD,
    _RECORD_COPY: _RECORD,
    _TRANSFORM: PAIR,
    _MARK_REFERENCE: MARK,
}


@dataclass(frozen=True)
class Signature:
    name: str
    result: str
    parameters: tuple[str, ...]  # types after `Log& log, unsigned fuel`

    def header(self, owner: str = "") -> str:
        parameters = "".join(f", {kind} p{k}" for k, kind in enumerate(self.parameters))
        return f"{self.result} {owner}{self.name}(Log& log, unsigned fuel{parameters})"


@dataclass(frozen=True)
class Site:
    """Something that a function can call."""

    callee: Signature
    prefix: str = ""  # precedes the name
    guard: str = ""  # a condition without which there is nothing to call
    loop: str = ""  # the head of a loop round the call
    node: str = ""  # the argument for a first parameter that is a node


@dataclass(frozen=True)
class Style:
    """Each program leaves some shapes out, or else none would be simple enough for the lean forms."""

    sites: int  # at most, in a function
    passes_on: float  # the chance that an argument is the caller's own parameter
    writes: float  # that a step writes a variable
    tail: float  # that a function ends in a call
    extras: tuple[str, ...]  # kinds of locals that no call needs
    record_link: str
    calls_in_destructors: bool

    def record(self) -> str:
        return f"struct Record {{ unsigned value; {self.record_link} link; }};"


def random_style(rng: random.Random) -> Style:
    return Style(
        sites=rng.choice([1, 2, 2, 3]),
        passes_on=rng.choice([0.2, 0.5, 0.9]),
        writes=rng.choice([0, 0.4, 0.7]),
        tail=rng.choice([0.1, 0.4, 0.9]),
        extras=tuple(rng.sample([VALUE, _ARRAY, MARK, PAIR], rng.randrange(3))),
        record_link=rng.choice(_RECORD_LINKS),
        calls_in_destructors=rng.random() < 0.5,
    )


def method_signature(rng: random.Random, name: str, like: Signature | None = None) -> Signature:
    parameters = rng.choices([*_PARAMETERS, _RECORD, _TRANSFORM, NODE], k=rng.randint(1, 3))
    return Signature(name, _result(rng, like), _with_one_copy(parameters))


def function_signature(rng: random.Random, name: str, like: Signature) -> Signature:
    parameters = rng.choices([*_PARAMETERS, *like.parameters * 3], k=rng.randint(0, 2))
    # Two that can be swapped, or of which one can be lent to the other.
    pair = rng.choice([[], [VALUE, VALUE], [VALUE, _COUNTER], [_RECORD_COPY, _RECORD]])
    return Signature(name, _result(rng, like), _with_one_copy([NODE, *parameters, *pair]))


def _with_one_copy(parameters: Sequence[str]) -> tuple[str, ...]:
    """Two marks that are passed by value could be made in either order."""
    return tuple(
        _MARK_REFERENCE if p == MARK and MARK in parameters[:k] else p for k, p in enumerate(parameters)
    )


def _result(rng: random.Random, like: Signature | None) -> str:
    """Tail calls need functions with the same result."""
    return like.result if like and rng.random() < 0.5 else rng.choice(_RESULTS)


@dataclass(frozen=True)
class _Variable:
    kind: str
    name: str  # an expression for the object
    is_writable: bool = False
    is_parameter: bool = False


class CycleWriter:
    """Writes one body. `numbers` and `nodes` are expressions without effects that it may use."""

    def __init__(
        self, rng: random.Random, style: Style, numbers: Sequence[str], nodes: Sequence[str]
    ) -> None:
        self._rng = rng
        self._style = style
        self._numbers = ["fuel", *(f"unsigned({number})" for number in numbers)]
        self._nodes = list(nodes)
        self._variables: list[_Variable] = []
        self._count = 0

    def body(self, function: Signature, sites: Sequence[Site], steps: Sequence[str] = ()) -> list[str]:
        """Calls some of `sites`, with the statements `steps` among the calls."""
        rng = self._rng
        for k, kind in enumerate(function.parameters):
            name = f"(*p{k})" if kind == _RECORD_POINTER else f"p{k}"
            self._variables.append(_Variable(_KINDS.get(kind, kind), name, "const" not in kind, True))
        lines = [f"log.note({' + '.join([*self._numbers, *map(self._read, self._variables)])});"]
        lines += [*self._write(), f"if (fuel == 0) {self._return(function)}"]
        for kind in self._style.extras:
            if rng.random() < 0.5:
                self._declare(kind, lines)

        chosen = rng.choices(sites, k=rng.randint(1, self._style.sites)) if sites else []
        can_end = [site for site in sites if site.callee.result == function.result and not site.loop]
        tail = rng.choice(can_end) if can_end and rng.random() < self._style.tail else None
        work: list[Site | str] = [*chosen[bool(tail) :], *steps]
        for item in rng.sample(work, len(work)):
            lines += [item] if isinstance(item, str) else self._statement(function, item)
            lines += self._write()
        # What is left out here is dead across the calls, unless a callee reads it.
        seen = [v for v in self._variables if not v.is_parameter or rng.random() < 0.5]
        if seen:
            lines.append(f"log.note({' + '.join(map(self._read, seen))});")
        if tail:
            ending = f"return {self._call(tail, lines)};"
            if not tail.guard:
                return [*lines, ending]
            lines.append(f"if ({tail.guard}) {ending}")
        return [*lines, self._return(function)]

    def entry(self, site: Site) -> list[str]:
        """A call from outside the cycle, where `fuel` is one more than the callee gets."""
        lines = self._statement(None, site)
        return [*lines, *(f"log.note({self._read(variable)});" for variable in self._variables)]

    # Expressions without effects.

    def _read(self, variable: _Variable) -> str:
        name = variable.name
        if variable.kind == _RECORD:
            member = "value" if self._style.record_link == _UP else "weight"
            return f"{name}.value + ({name}.link ? {name}.link->{member} : 1)"
        if variable.kind == NODE:
            return f"({name} ? {name}->weight : 2) + ({name} == {self._rng.choice(self._nodes)})"
        forms = {PAIR: f"{name}.mix()", MARK: f"{name}.id", _ARRAY: f"{name}[fuel % 3] * 3 + {name}[1]"}
        return forms.get(variable.kind, name)

    def _number(self) -> str:
        members = {VALUE: "", PAIR: ".second", MARK: ".id", _RECORD: ".value", _ARRAY: "[2]"}
        readable = [v.name + members[v.kind] for v in self._variables if v.kind in members]
        return f"{self._rng.choice([*self._numbers, *readable])} + {self._rng.randint(1, 9)}u"

    def _node(self) -> str:
        return self._rng.choice([*self._nodes, *(v.name for v in self._of_kind(NODE))])

    def _of_kind(self, kind: str) -> list[_Variable]:
        return [variable for variable in self._variables if variable.kind == kind]

    def _new(self, kind: str) -> str:
        """A temporary. Only a mark's has an effect."""
        if kind == PAIR:
            pairs = self._of_kind(PAIR)
            first = f"{self._rng.choice(pairs).name}.second" if pairs else self._number()
            return f"Pair{{{first}, {self._number()}}}"
        if kind == NODE:
            return self._node()
        forms = {MARK: "Mark(log, {})", FLAG: "({}) % 3 != 0"}
        return forms.get(kind, "{}").format(self._number())

    # Calls.

    def _call(self, site: Site, before: list[str]) -> str:
        """Adds the locals that the arguments need to `before`."""
        arguments = ["log", "fuel - 1"]
        may_log = True
        for position, parameter in enumerate(site.callee.parameters):
            if position == 0 and site.node:
                arguments.append(site.node)
                continue
            # A mark that is passed by value always logs, so no other argument may.
            is_quiet = parameter == _MARK_REFERENCE and (MARK in site.callee.parameters or not may_log)
            arguments.append(self._argument(parameter, before, may_be_new=not is_quiet))
            may_log &= not arguments[-1].startswith("Mark(")
        return f"{site.prefix}{site.callee.name}({', '.join(arguments)})"

    def _argument(self, parameter: str, before: list[str], *, may_be_new: bool) -> str:
        rng, kind = self._rng, _KINDS.get(parameter, parameter)
        own = [variable for variable in self._of_kind(kind) if variable.is_parameter]
        local = [variable for variable in self._of_kind(kind) if not variable.is_parameter]
        if parameter == _COUNTER:
            own, local = ([v for v in found if v.is_writable] for found in (own, local))
            may_be_new = False
        if own and rng.random() < self._style.passes_on:
            variable = rng.choice(own)
        elif kind == NODE or (kind not in (_RECORD, _ARRAY) and may_be_new and rng.random() < 0.7):
            return self._new(kind)
        else:
            variable = rng.choice(local) if local and rng.random() < 0.6 else self._declare(kind, before)
        return f"&{variable.name}" if parameter == _RECORD_POINTER else variable.name

    def _statement(self, function: Signature | None, site: Site) -> list[str]:
        rng = self._rng
        before: list[str] = []
        call, result = self._call(site, before), site.callee.result
        if result != VOID and not (site.guard or site.loop) and rng.random() < 0.5:
            name = self._name()
            self._variables.append(_Variable(result, name))
            return [*before, f"const auto{rng.choice(['', '&'])} {name} = {call};"]

        lines, guard = self._use_result(site.callee, call), site.guard
        if self._style.calls_in_destructors and rng.random() < 0.2:
            # The call is made by a destructor, on whichever way out of the scope. That and its lambda are
            # two more levels of depth, so they take two of the fuel.
            action = ["if (fuel < 1) return;", *lines]
            lines = [f"const Finally {self._name()}([&, fuel = fuel - 2] {{", *indent(action), "});"]
            guard = f"fuel >= 2 && {guard or 'true'}"
        if function and rng.random() < 0.3:
            jumps = ["break;", "continue;"] if site.loop else []
            lines += [
                f"if (log.hash % 3 == 0) {rng.choice([self._return(function), *jumps])}",
                *self._write(),
            ]
        loop = site.loop or ("for (unsigned i = 0; i < 2; ++i)" if rng.random() < 0.25 else "")
        for head in (guard and f"if ({guard})", loop):
            if head:
                lines = [f"{head} {{", *indent(lines), "}"]
        if loop and rng.random() < 0.6:
            cases = ["case 0:", "case 1:", *indent(lines), "default:", f"  log.note({self._number()});"]
            lines = ["switch (log.hash % 3) {", *indent(cases), "}"]
        return [*before, *lines]

    def _use_result(self, callee: Signature, call: str) -> list[str]:
        rng = self._rng
        if callee.result == VOID or (rng.random() < 0.1 and MARK not in callee.parameters):
            return [f"{call};"]
        # A parameter may be destroyed on return or at the end of the expression, so nothing else is in that.
        if callee.result == NODE or MARK in callee.parameters or rng.random() < 0.3:
            result = _Variable(callee.result, self._name())
            return [f"const auto {result.name} = {call};", f"log.note({self._read(result)});"]
        value = f"({call} + 0u)" if callee.result == FLAG else self._read(_Variable(callee.result, call))
        number = self._number()
        forms = [
            f"log.note({value});",
            f"if ({value} % 2 == 0) log.note({number});",
            f"log.note(({number}) % 3 != 0 && {value} % 2 == 0);",
            f"log.note(({number}) % 3 != 0 ? Mark(log, {value}).id : 4);",
            f"log.note(Pair{{log.note({number}), {value}}}.mix());",
        ]
        return [rng.choice(forms)]

    # Other statements.

    def _name(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def _declare(self, kind: str, lines: list[str]) -> _Variable:
        name = self._name()
        if kind == _RECORD:
            above = self._of_kind(_RECORD) if self._style.record_link == _UP else []
            link = f"&{self._rng.choice(above).name}" if above else "nullptr"
            lines.append(f"Record {name}{{{self._number()}, {link}}};")
        elif kind == _ARRAY:
            lines.append(f"unsigned {name}[3] = {{{self._number()}, {self._number()}}};")
        else:
            lines.append(f"{kind} {name} = {self._new(kind)};")
        self._variables.append(_Variable(kind, name, is_writable=True))
        return self._variables[-1]

    def _write(self) -> list[str]:
        rng = self._rng
        writable = [variable for variable in self._variables if variable.is_writable]
        # Records and arrays are passed down in order to be written.
        outputs = [variable for variable in writable if variable.kind in (_RECORD, _ARRAY)]
        choices = writable if rng.random() < self._style.writes else outputs
        if not choices or rng.random() < 0.3:
            return []
        variable = rng.choice(choices)
        if variable.kind == _RECORD and self._style.record_link == NODE and rng.random() < 0.4:
            return [f"{variable.name}.link = {self._node()};"]
        members = {PAIR: ".first", MARK: ".id", _RECORD: ".value", _ARRAY: "[(fuel + 1) % 3]"}
        return [f"{variable.name}{members.get(variable.kind, '')} += {self._number()};"]

    def _return(self, function: Signature) -> str:
        if function.result == VOID:
            return "return;"
        # A parameter is never elided into the result, as a local may be.
        own = [variable.name for variable in self._of_kind(function.result) if variable.is_parameter]
        return f"return {self._rng.choice([self._new(function.result), *own])};"
