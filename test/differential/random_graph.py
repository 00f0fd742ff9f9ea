"""A random class hierarchy with composites, and a graph of its objects: shared nodes, nulls and cycles."""

import random
from dataclasses import dataclass

from random_code import FunctionWriter, Library, Scope, indent, random_signature

# Each visit has less fuel than its caller, so a walk ends even on a cycle.
FUEL = 3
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


@dataclass(frozen=True)
class Class:
    name: str
    ancestors: tuple[str, ...]  # itself too
    numbers: tuple[str, ...]  # inherited ones too, as are the links
    links: tuple[Link, ...]


class GraphProgram:
    """Declares `walk`, which takes an array or vector of nodes, and gives statements that make the nodes.

    With `on_host`, links may also be smart pointers and vectors, which device code cannot make.
    """

    def __init__(self, seed: int, *, on_host: bool) -> None:
        rng = self._rng = random.Random(seed)
        self._on_host = on_host
        self._library = Library()
        self._mix = random_signature(rng, "mix")
        self._is_virtual = rng.random() < 0.3
        self._node = Class("Node", ("Node",), ("weight",), (Link("next", "Node", _RAW),))
        self._classes: list[Class] = []
        self.lines = [
            "struct Node {",
            "  virtual ~Node() = default;",
            "  virtual unsigned visit(Log&, unsigned fuel, const Node* from) const = 0;",
            f"  virtual {self._mix.result} mix(Log&, {', '.join(self._mix.parameters)}) const = 0;",
            "  virtual const Node* pick(unsigned) const { return next; }",
            "  unsigned weight = 0;",
            "  const Node* next = nullptr;",
            "};",
            "struct Facet {",
            "  virtual ~Facet() = default;",
            "  virtual unsigned shine() const { return gloss; }",
            "  unsigned char gloss = 0;",
            "};",
        ]
        for k in range(rng.randint(2, 5)):
            self._add_class(k)
        for cls in self._classes:
            self._define_visit(cls)
        self.lines += [
            "template <class Nodes>",
            "unsigned walk(const Nodes& nodes, unsigned n) {",
            "  Log log;",
            "  for (const auto& node : nodes) {",
            *indent(indent(self._use("node", "Node", f"{FUEL}u", "nullptr"))),
            f"    if (node) log.note(node->visit(log, n % {FUEL + 1}, node->pick(n)));",
            "  }",
            "  return log.hash;",
            "}",
        ]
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
        rng, access = self._rng, "->" if self._on_host else "."
        made = "const auto {1} = std::make_shared<{0}>();" if self._on_host else "{0} {1};"
        lines = [made.format(cls.name, name) for name, cls in self.objects]
        for name, cls in self.objects:
            lines += [f"{name}{access}{number} = {rng.randint(1, 99)};" for number in cls.numbers]
            for link in cls.links:
                member = f"{name}{access}{link.name}"
                if link.holder == _ARRAY:
                    lines += [f"{member}[{k}] = {self._pointer(link.target)};" for k in range(2)]
                elif link.holder == _VECTOR:
                    lines += [
                        f"{member}.push_back({self._pointer(link.target)});" for _ in range(rng.randrange(4))
                    ]
                else:
                    lines.append(f"{member} = {self._pointer(link.target, shared=link.holder == _SHARED)};")
        roots = [
            self._address(self.objects[0][0]),
            *(self._pointer("Node") for _ in range(rng.randint(1, 3))),
        ]
        declaration = "const std::vector<const Node*> nodes" if self._on_host else "const Node* const nodes[]"
        return [*lines, f"{declaration} = {{{', '.join(roots)}}};"]

    def _address(self, name: str) -> str:
        return f"{name}.get()" if self._on_host else f"&{name}"

    def _pointer(self, target: str, *, shared: bool = False) -> str:
        fitting = [name for name, cls in self.objects if target in cls.ancestors]
        if not fitting or self._rng.random() < 0.2:
            return "nullptr"
        name = self._rng.choice(fitting)
        return name if shared else self._address(name)

    def _add_class(self, k: int) -> None:
        rng, name = self._rng, f"Class{k}"
        parents = [rng.choice([self._node, self._node, *self._classes])]
        if self._is_virtual and parents[0] is not self._node:
            apart = [c for c in self._classes if set(c.ancestors) & set(parents[0].ancestors) == {"Node"}]
            parents += rng.sample(apart, min(1, len(apart)))
        bases = [f"virtual {p.name}" if self._is_virtual and p is self._node else p.name for p in parents]
        ancestors = [name, *(ancestor for parent in parents for ancestor in parent.ancestors)]
        numbers = [number for parent in parents for number in parent.numbers]
        body = []
        if "Facet" not in ancestors and rng.random() < 0.4:
            bases.insert(rng.randint(0, len(bases)), "Facet")
            ancestors.append("Facet")
            numbers.append("gloss")
        for j in range(rng.randrange(3)):
            numbers.append(f"number{k}_{j}")
            body.append(f"{rng.choice(['unsigned char', 'unsigned', 'unsigned long'])} {numbers[-1]} = 0;")
        holders = [_RAW, _ARRAY, *([_SHARED, _VECTOR] if self._on_host else [])]
        targets = ["Node", "Node", "Node", "Facet", name, *(cls.name for cls in self._classes)]
        own = [
            Link(f"link{k}_{j}", rng.choice(targets), rng.choice(holders)) for j in range(rng.randrange(3))
        ]
        body += [link.declaration() for link in own]
        links = dict.fromkeys([*(link for parent in parents for link in parent.links), *own])
        cls = Class(name, tuple(dict.fromkeys(ancestors)), tuple(dict.fromkeys(numbers)), tuple(links))

        # With two parents, only an override says whose body counts.
        must_override = len(parents) > 1 or parents[0] is self._node
        body.append("unsigned visit(Log& log, unsigned fuel, const Node* from) const override;")
        if must_override or rng.random() < 0.5:
            writer = FunctionWriter(rng, self._library, budget=15)
            body += writer.define(self._mix, Scope(readable=("weight",)), " const override")
        if len(parents) > 1 or rng.random() < 0.4:
            body.append("const Node* pick(unsigned n) const override { return n % 2 ? this : next; }")
        if "Facet" in ancestors and rng.random() < 0.6:
            body.append(
                f"unsigned shine() const override {{ return gloss * 3 + {rng.choice(cls.numbers)}; }}"
            )
        self.lines += [f"struct {name} : {', '.join(bases)} {{", *indent(body), "};"]
        self._classes.append(cls)

    def _define_visit(self, cls: Class) -> None:
        rng = self._rng
        body = [f"unsigned total = log.note({' + '.join(cls.numbers)} + (from == this));"]
        body += [f"log.note({self._call_mix()});", "if (fuel == 0) return total;"]
        for link in rng.sample(cls.links, min(3, len(cls.links))):
            if link.holder in (_ARRAY, _VECTOR):
                use = self._use("item", link.target, "fuel - 1", "this")
                body += [f"for (const {link.target}* item : {link.name}) {{", *indent(use), "}"]
            else:
                pointer = f"{link.name}.get()" if link.holder == _SHARED else link.name
                body += self._use(pointer, link.target, "fuel - 1", "this")
        inherited = [name for name in cls.ancestors[1:] if name.startswith("Class")]
        if inherited and rng.random() < 0.5:
            body.append(f"total += {rng.choice(inherited)}::visit(log, fuel - 1, next);")
        header = f"unsigned {cls.name}::visit(Log& log, unsigned fuel, const Node* from) const {{"
        self.lines += [header, *indent([*body, "return total;"]), "}"]

    def _call_mix(self) -> str:
        call = f"mix(log, {', '.join('total' for _ in self._mix.parameters)})"
        return f"{call}.id" if self._mix.result == "Mark" else call

    def _use(self, pointer: str, target: str, fuel: str, origin: str) -> list[str]:
        """Statements that log something of what a pointer, which may be null, leads to."""
        rng = self._rng
        other = rng.choice(self._classes)
        visit = f"visit(log, {fuel}, {origin})"
        down = f"if (auto* cast = dynamic_cast<const {other.name}*>({pointer}))"
        forms = [f"{down} log.note(cast->{rng.choice(other.numbers)});", f"{down} log.note(cast->{visit});"]
        if target == "Facet":
            forms.append(f"if (auto* cast = dynamic_cast<const Node*>({pointer})) log.note(cast->{visit});")
            return [f"log.note({pointer} ? {pointer}->shine() + {pointer}->gloss : 7);", rng.choice(forms)]
        forms += [
            f"if (auto* cast = dynamic_cast<const Facet*>({pointer})) log.note(cast->shine());",
            f"if ({pointer}) log.note({pointer}->weight + ({pointer}->pick({fuel}) == {pointer}));",
            f"log.note({pointer} == static_cast<const Node*>({origin}));",
        ]
        return [f"log.note({pointer} ? {pointer}->{visit} : 5);", rng.choice(forms)]
