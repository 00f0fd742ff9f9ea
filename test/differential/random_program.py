"""A random program: layers of interfaces and classes, a tree of objects, and bindings that match it."""

import random
from dataclasses import dataclass, replace

from random_code import VALUE, Function, FunctionWriter, Library, Object, Scope, indent, random_signature

# How a class holds another object. The last two never free it, which no test minds.
_HOLDERS = ("std::unique_ptr<{}>", "std::shared_ptr<const {}>", "const {}*", "const {}&")


@dataclass(frozen=True)
class Member:
    owner: str
    name: str
    interface: str
    holder: str

    def is_reference(self) -> bool:
        return self.holder.endswith("&")

    def as_object(self) -> Object:
        if self.is_reference():
            return Object(self.name, f"{self.name}.", self.interface)
        return Object(f"*{self.name}", f"{self.name}->", self.interface)


@dataclass(frozen=True)
class Class:
    name: str
    interface: str
    members: tuple[Member, ...]  # inherited ones too

    def wraps_own_interface(self) -> bool:
        return any(member.interface == self.interface for member in self.members)


class Program:
    """Declares, in `namespace`, the interface `root_interface` and `unsigned run(Log&, object, unsigned)`.

    `root` is an expression that allocates the object, which the entry point finds at `path`.
    """

    def __init__(self, seed: int, namespace: str, path: str) -> None:
        self.namespace = namespace
        self.lines: list[str] = []
        self.bindings: dict[str, str] = {}
        self._rng = random.Random(seed)
        self._library = Library()
        self._classes: list[Class] = []
        self._bound: dict[str, Class] = {}

        for layer in range(self._rng.choice([2, 2, 3])):
            self._add_layer(layer)
        self.root_interface = list(self._library.methods)[-1]
        run = Function("run", VALUE, [self.root_interface, VALUE])
        self.lines += FunctionWriter(self._rng, self._library, budget=200).define(run, Scope(), calls=2)
        self.root = self._allocate(self.root_interface, None, path)

    def _add_layer(self, layer: int) -> None:
        rng, interface = self._rng, f"Interface{layer}"
        lower = list(self._library.methods)
        methods = [random_signature(rng, f"method{k}") for k in range(rng.randint(1, 2))]
        self._library.methods[interface] = methods
        pure = [f"virtual {m.result} {m.name}(Log&, {', '.join(m.parameters)}) const = 0;" for m in methods]
        self.lines += [f"struct {interface} {{", *indent([f"virtual ~{interface}() = default;", *pure]), "};"]

        first = self._add_class(f"First{layer}", interface, None, rng.choices(lower, k=2) if lower else [])
        self._add_class(f"Derived{layer}", interface, first, [])
        if rng.random() < 0.4:
            self._add_class(f"Wrapper{layer}", interface, None, [interface])
        self._bind(interface, self._pick(interface, may_wrap=False))
        if rng.random() < 0.5:
            self._add_local_class(f"Local{layer}", interface)
        if rng.random() < 0.5:
            helper = random_signature(rng, f"helper{layer}")
            helper.parameters.append(interface)
            self.lines += FunctionWriter(rng, self._library).define(helper, Scope())
            self._library.functions.append(helper)

    def _add_class(self, name: str, interface: str, base: Class | None, held: list[str]) -> Class:
        """A class without state, fit to be bound. One with a base adds no members of its own."""
        own = [Member(name, f"part{k}_", part, self._rng.choice(_HOLDERS)) for k, part in enumerate(held)]
        cls = Class(name, interface, base.members if base else tuple(own))
        body = [f"{member.holder.format(member.interface)} {member.name};" for member in own]
        if base:
            body.append(f"using {base.name}::{base.name};")
        elif own:
            parameters = ", ".join(f"{m.interface}* {m.name[:-1]}" for m in own)
            initializers = ", ".join(f"{m.name}({'*' * m.is_reference()}{m.name[:-1]})" for m in own)
            body.append(f"{name}({parameters}) : {initializers} {{}}")
        scope = Scope()
        for member in cls.members:
            scope = self._library.with_object(scope, member.as_object())
        body += self._overrides(interface, base, scope)
        self.lines += [f"struct {name} : {base.name if base else interface} {{", *indent(body), "};"]
        self._classes.append(cls)
        for member in own:
            if self._rng.random() < 0.4:
                self._bind(f"{name}::{member.name}", self._pick(member.interface, may_wrap=False))
        return cls

    def _add_local_class(self, name: str, interface: str) -> None:
        """A class with mutable state, and perhaps a reference to another object, for local variables."""
        held = self._rng.choice([None, *self._library.methods])
        scope = Scope(readable=("state_",), writable=("state_",))
        body = ["mutable unsigned state_;"]
        if held:
            scope = self._library.with_object(scope, Object("source_", "source_.", held))
            body.append(f"const {held}& source_;")
            body.append(f"{name}(unsigned state, const {held}& source) : state_(state), source_(source) {{}}")
        else:
            body.append(f"explicit {name}(unsigned state) : state_(state) {{}}")
        body += self._overrides(interface, None, scope)
        self.lines += [f"struct {name} : {interface} {{", *indent(body), "};"]
        self._library.local_classes.append((name, interface, held))

    def _overrides(self, interface: str, base: Class | None, scope: Scope) -> list[str]:
        """A method may call the earlier ones virtually and its base's version, so none recurses."""
        methods = self._library.methods[interface]
        lines: list[str] = []
        for k, method in enumerate(methods):
            if base and k > 0 and self._rng.random() < 0.5:
                continue
            calls = [("this->", earlier) for earlier in methods[:k]]
            calls += [(f"{base.name}::", method)] if base else []
            writer = FunctionWriter(self._rng, self._library)
            lines += writer.define(method, replace(scope, calls=(*scope.calls, *calls)), " const override")
        return lines

    def _pick(self, interface: str, *, may_wrap: bool) -> Class:
        classes = [cls for cls in self._classes if cls.interface == interface]
        return self._rng.choice([cls for cls in classes if may_wrap or not cls.wraps_own_interface()])

    def _bind(self, key: str, cls: Class) -> None:
        self._bound[key] = cls
        self.bindings[f"{self.namespace}::{key}"] = f"{self.namespace}::{cls.name}"

    def _allocate(self, interface: str, member: Member | None, path: str) -> str:
        """Only a path binds a wrapper, since a wider binding of one would expand forever."""
        cls = self._bound[interface]
        if member:
            cls = self._bound.get(f"{member.owner}::{member.name}", cls)
        if self._rng.random() < 0.5:
            cls = self._pick(interface, may_wrap=path.count("part") < 2)
            self.bindings[path] = f"{self.namespace}::{cls.name}"
        parts = [self._allocate(part.interface, part, f"{path}.{part.name}") for part in cls.members]
        return f"new {self.namespace}::{cls.name}({', '.join(parts)})"
