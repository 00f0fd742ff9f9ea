"""A random class hierarchy with composites, and a graph of its objects: shared nodes, nulls and cycles."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from random_code import FunctionWriter, Library, Scope, indent, random_signature
from random_cycle import CycleWriter, Signature, Site, function_signature, method_signature, random_style

FUEL = 3  # of the first call; no walk is more than this many calls below it
_RAW, _SHARED, _ARRAY, _VECTOR = "const {}*", "std::shared_ptr<const {}>", "const {}*[2]", "std::vector<{}*>"


@dataclass(frozen=True)
class Link:
    name: str
    target: str  # the class that it points to
    holder: str

    def declaration(self) -> str:
        if self.holder == _ARRAY:
            return f"const {self.target}* {self.name}[2] = {{}};"
        return f"{self.holder.format(self.target)} {self.name}{{}};"

    def loop(self) -> str:
        """The head of a loop over the pointers, if there are several."""
        return f"for (const {self.target}* item : {self.name})" if self.holder in (_ARRAY, _VECTOR) else ""

    def pointer(self) -> str:
        return {_RAW: self.name, _SHARED: f"{self.name}.get()"}.get(self.holder, "item")


@dataclass(frozen=True)
class Class:
    name: str
    ancestors: tuple[str, ...]  # itself too
    numbers: tuple[str, ...]  # inherited ones too, as are the links
    links: tuple[Link, ...]


class GraphProgram:
    """Declares `walk`, which takes an array or span of nodes, and gives statements that make the nodes.

    With `on_host`, links may also be smart pointers and vectors.
    """

    def __init__(self, seed: int, *, on_host: bool) -> None:
        rng = self._rng = random.Random(seed)
        self._on_host = on_host
        self._mix = random_signature(rng, "mix")
        self._style = random_style(rng)
        # A destructor cannot allocate on the device.
        self._library = Library(allocates=not self._style.calls_in_destructors)
        self._visit = method_signature(rng, "visit")
        self._shine = method_signature(rng, "shine", self._visit)
        self._functions = [function_signature(rng, f"step{k}", self._visit) for k in range(rng.randrange(3))]
        self._is_virtual = rng.random() < 0.3
        self._node = Class("Node", ("Node",), ("weight",), (Link("next", "Node", _RAW),))
        self._classes: list[Class] = []
        self._shining: list[Class] = []  # those that override `shine`
        self.lines = [
            "struct Node;",
            self._style.record(),
            "struct Node {",
            "  virtual ~Node() = default;",
            f"  virtual {self._visit.header()} const = 0;",
            f"  virtual {self._mix.result} mix(Log&, {', '.join(self._mix.parameters)}) const = 0;",
            "  virtual const Node* pick(unsigned) const { return next; }",
            "  unsigned weight = 0;",
            "  const Node* next = nullptr;",
            "};",
            "struct Facet {",
            "  virtual ~Facet() = default;",
            f"  virtual {self._shine.header()} const;",
            "  unsigned char gloss = 0;",
            "  const Node* owner = nullptr;",
            "};",
            *(f"{function.header()};" for function in self._functions),
        ]
        for k in range(rng.randint(2, 4)):
            self._add_class(k)
        self._define_functions()
        self._define_shines()
        for cls in self._classes:
            self._define_visit(cls)
        self._define_walk()
        self.objects = [(f"object{k}", rng.choice(self._classes)) for k in range(rng.randint(2, 7))]

    def bindings(self, namespace: str) -> dict[str, str]:
        """Each interface gets a wildcard, or a list that has at least the classes in the graph."""
        found = {}
        live = {cls.name for _, cls in self.objects}
        for interface in ["Node", "Facet", *(cls.name for cls in self._classes)]:
            fitting = [cls.name for cls in self._classes if interface in cls.ancestors]
            listed = [f"{namespace}::{name}" for name in fitting if name in live or self._rng.random() < 0.5]
            is_list = listed and self._rng.random() < 0.5
            found[f"{namespace}::{interface}"] = f"[{', '.join(listed)}]" if is_list else '"*"'
        return found

    def construction(self) -> list[str]:
        """Statements that end by declaring `nodes`."""
        rng = self._rng
        lines = [f"{cls.name} {name};" for name, cls in self.objects]
        for name, cls in self.objects:
            lines += [f"{name}.{number} = {rng.randint(1, 99)};" for number in cls.numbers]
            for link in cls.links:
                member = f"{name}.{link.name}"
                if link.holder == _ARRAY:
                    lines += [f"{member}[{k}] = {self._pointer(link.target)};" for k in range(2)]
                elif link.holder == _VECTOR:
                    lines += [
                        f"{member}.push_back({self._pointer(link.target)});" for _ in range(rng.randrange(4))
                    ]
                else:
                    lines.append(f"{member} = {self._pointer(link.target, shared=link.holder == _SHARED)};")
        roots = ["&object0", *(self._pointer("Node") for _ in range(rng.randint(1, 3)))]
        return [*lines, f"const Node* const nodes[] = {{{', '.join(roots)}}};"]

    def _pointer(self, target: str, *, shared: bool = False) -> str:
        fitting = [name for name, cls in self.objects if target in cls.ancestors]
        if not fitting or self._rng.random() < 0.2:
            return "nullptr"
        name = self._rng.choice(fitting)
        # It owns nothing, since make_shared for each class takes longer to compile than the rest.
        return f"std::shared_ptr<const {target}>(std::shared_ptr<void>(), &{name})" if shared else f"&{name}"

    def _add_class(self, k: int) -> None:
        rng, name = self._rng, f"Class{k}"
        parents = [rng.choice([self._node, self._node, *self._classes])]
        if self._is_virtual and parents[0] is not self._node:
            apart = [c for c in self._classes if set(c.ancestors) & set(parents[0].ancestors) == {"Node"}]
            parents += rng.sample(apart, min(1, len(apart)))
        bases = [f"virtual {p.name}" if self._is_virtual and p is self._node else p.name for p in parents]
        ancestors = [name, *(ancestor for parent in parents for ancestor in parent.ancestors)]
        numbers = [number for parent in parents for number in parent.numbers]
        inherited = [link for parent in parents for link in parent.links]
        body = []
        if "Facet" not in ancestors and rng.random() < 0.4:
            bases.insert(rng.randint(0, len(bases)), "Facet")
            ancestors.append("Facet")
            numbers.append("gloss")
            inherited.append(Link("owner", "Node", _RAW))
        for j in range(rng.randrange(3)):
            numbers.append(f"number{k}_{j}")
            body.append(f"{rng.choice(['unsigned char', 'unsigned', 'unsigned long'])} {numbers[-1]} = 0;")
        holders = [_RAW, _ARRAY, *([_SHARED, _VECTOR] if self._on_host else [])]
        targets = ["Node", "Node", "Node", "Facet", name, *(cls.name for cls in self._classes)]
        own = [
            Link(f"link{k}_{j}", rng.choice(targets), rng.choice(holders)) for j in range(rng.randrange(3))
        ]
        body += [link.declaration() for link in own]
        links = dict.fromkeys([*inherited, *own])
        cls = Class(name, tuple(dict.fromkeys(ancestors)), tuple(dict.fromkeys(numbers)), tuple(links))

        # With two parents, only an override says whose body counts.
        must_override = len(parents) > 1 or parents[0] is self._node
        body.append(f"{self._visit.header()} const override;")
        if must_override or rng.random() < 0.3:
            writer = FunctionWriter(rng, self._library, budget=2)
            body += writer.define(self._mix, Scope(readable=("weight",)), " const override")
        if len(parents) > 1 or rng.random() < 0.4:
            body.append("const Node* pick(unsigned n) const override { return n % 2 ? this : next; }")
        if "Facet" in ancestors and rng.random() < 0.5:
            body.append(f"{self._shine.header()} const override;")
            self._shining.append(cls)
        self.lines += [f"struct {name} : {', '.join(bases)} {{", *indent(body), "};"]
        self._classes.append(cls)

    def _define(self, header: str, body: list[str]) -> None:
        self.lines += [f"{header} {{", *indent(body), "}"]

    def _writer(self, numbers: Sequence[str], nodes: Sequence[str]) -> CycleWriter:
        return CycleWriter(self._rng, self._style, numbers, nodes)

    def _define_functions(self) -> None:
        """Some call only themselves or each other, and so make a cycle that the nodes' cycle calls."""
        for function in self._functions:
            following = "p0 ? p0->next : nullptr"
            sites = [Site(callee, node=following) for callee in self._functions]
            if self._rng.random() < 0.7:
                sites += [Site(self._visit, "p0->", "p0")] * 2
            self._define(function.header(), self._writer([], [f"({following})"]).body(function, sites))

    def _define_shines(self) -> None:
        sites = self._sites("owner", "Node") if self._rng.random() < 0.7 else []
        body = self._writer(["gloss"], ["owner"]).body(self._shine, sites)
        self._define(f"{self._shine.header('Facet::')} const", body)
        for cls in self._shining:
            sites = [Site(self._shine, "Facet::"), Site(self._visit), *self._link_sites(cls)]
            body = self._writer(cls.numbers, ["this", "owner"]).body(self._shine, sites)
            self._define(f"{self._shine.header(f'{cls.name}::')} const", body)

    def _define_visit(self, cls: Class) -> None:
        rng = self._rng
        sites = self._link_sites(cls)
        sites += [Site(self._visit, f"{name}::") for name in cls.ancestors[1:] if name.startswith("Class")]
        steps = [self._call_mix()] if rng.random() < 0.5 else []
        link = rng.choice(cls.links)
        steps.append(f"{link.loop()} {self._inspect(link.pointer(), link.target, 'this')}".strip())
        is_leaf = cls is not self._classes[0] and rng.random() < 0.2
        body = self._writer(cls.numbers, ["this", "next"]).body(self._visit, [] if is_leaf else sites, steps)
        self._define(f"{self._visit.header(f'{cls.name}::')} const", body)

    def _define_walk(self) -> None:
        entries = [Site(self._visit, "node->", "node"), self._rng.choice(self._sites("node", "Node"))]
        calls = [["{", *indent(self._writer(["n"], ["node"]).entry(site)), "}"] for site in entries]
        body = [self._inspect("node", "Node", "nodes[0]"), *calls[0], *calls[1]]
        self._define(
            "template <class Nodes>\nunsigned walk(const Nodes& nodes, unsigned n)",
            [
                "Log log;",
                f"const unsigned fuel = n % {FUEL + 1} + 1;",
                *["for (const Node* node : nodes) {", *indent(body), "}"],
                "return log.hash;",
            ],
        )

    def _link_sites(self, cls: Class) -> list[Site]:
        return [site for link in cls.links for site in self._sites(link.pointer(), link.target, link.loop())]

    def _sites(self, pointer: str, target: str, loop: str = "") -> list[Site]:
        """The ways to go on from a pointer, which may be null. The plain call is the likeliest."""

        def through(callee: Signature, expression: str) -> Site:
            return Site(callee, f"{expression}->", expression, loop)

        def cast(cls: str) -> str:
            return f"dynamic_cast<const {cls}*>({pointer})"

        down = through(self._visit, cast(self._rng.choice(self._classes).name))
        if target == "Facet":
            return [*[through(self._shine, pointer)] * 3, through(self._visit, cast("Node")), down]
        picked = f"{pointer}->pick(fuel)"
        return [
            *[through(self._visit, pointer)] * 3,
            through(self._shine, cast("Facet")),
            self._rng.choice([down, Site(self._visit, f"{picked}->", f"{pointer} && {picked}", loop)]),
            *(Site(function, loop=loop, node=pointer) for function in self._functions),
        ]

    def _call_mix(self) -> str:
        call = f"mix(log, {', '.join('total' for _ in self._mix.parameters)})"
        return f"{{ unsigned total = fuel; log.note({call}{'.id' if self._mix.result == 'Mark' else ''}); }}"

    def _inspect(self, pointer: str, target: str, origin: str) -> str:
        """A statement that logs something of what a pointer, which may be null, leads to."""
        rng = self._rng
        other = rng.choice(self._classes)
        down = f"if (auto* cast = dynamic_cast<const {other.name}*>({pointer}))"
        forms = [f"{down} log.note(cast->{rng.choice(other.numbers)});"]
        if target == "Facet":
            forms.append(f"log.note({pointer} ? {pointer}->gloss : 7);")
        else:
            forms += [
                f"if ({pointer}) log.note({pointer}->weight + ({pointer}->pick(fuel) == {pointer}));",
                f"log.note({pointer} == static_cast<const Node*>({origin}));",
            ]
        return rng.choice(forms)
