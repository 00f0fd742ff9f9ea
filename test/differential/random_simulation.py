"""A random simulation: classes whose members change, loops over their objects, and a schedule of launches."""

import random
from dataclasses import dataclass

from random_code import indent

PRELUDE = """#include <inlay/runtime.hpp>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <execution>
#include <memory>
#include <vector>

struct Pair { unsigned first = 1; unsigned char second = 2; };
struct Other { virtual ~Other() = default; long unused = 5; };
"""
_TYPES = ["unsigned char", "unsigned short", "unsigned", "unsigned long"]
_COUNTS = [5, 40, 300, 1100, 2500]  # round the lengths at which lists are sorted and batched


@dataclass(frozen=True)
class Class:
    name: str
    numbers: tuple[str, ...]  # that only its own iteration uses, with inherited ones


class Simulation:
    """Declares `agrees()`, which runs the schedule by ordinary calls and by launches.

    No iteration reads a member of another agent that the same loop writes, so no launch may be refused.
    """

    def __init__(self, seed: int) -> None:
        rng = self._rng = random.Random(seed)
        self._seed = seed
        self._classes: list[Class] = []
        self._is_single = rng.random() < 0.15
        self._entries: list[str] = []
        self.lines = [
            "struct Agent {",
            "  virtual ~Agent() = default;",
            "  virtual void update(unsigned by) = 0;",
            "  virtual unsigned digest() const = 0;",
            f"  {rng.choice(_TYPES)} shown = 3;",
            "  unsigned id = 0, own = 0, hits = 0;",
            "  Agent* target = nullptr;",
            "};",
        ]
        for k in range(1 if self._is_single else rng.randint(2, 4)):
            self._add_class(k)
        holder = rng.choice(["std::unique_ptr<Agent>", "std::shared_ptr<Agent>"])
        self.lines += [
            "struct World {",
            *indent(
                [f"std::vector<{holder}> agents;", "std::vector<Agent*> some;", "Agent* leader = nullptr;"]
            ),
            *indent(["std::vector<unsigned> field = std::vector<unsigned>(7);", "unsigned time = 1;"]),
            "};",
        ]
        for k in range(rng.randint(2, 4)):
            self._add_entry(f"step{seed}_{k}")
        self._add_builder()
        self._add_schedule()

    def _expression(self, operands: list[str]) -> str:
        rng = self._rng
        left, right = (f"unsigned({rng.choice(operands)})" for _ in range(2))
        return f"({left} {rng.choice(['+', '*', '^', '-'])} {right}) + {rng.randint(1, 9)}u"

    def _change(self, target: str, operands: list[str]) -> str:
        rng = self._rng
        statement = f"{target} {rng.choice(['=', '+=', '^='])} {self._expression(operands)};"
        return f"if (({self._expression(operands)}) % 3) {statement}" if rng.random() < 0.3 else statement

    def _add_class(self, k: int) -> None:
        rng, name = self._rng, f"Kind{k}"
        parent = rng.choice([Class("Agent", ("own",))] * 2 + self._classes)
        bases = f"Other, {parent.name}" if parent.name == "Agent" and rng.random() < 0.3 else parent.name
        members, numbers = [], list(parent.numbers)
        for j in range(rng.randrange(4)):
            member = f"m{k}_{j}"
            declaration, parts = rng.choice(
                [(f"{rng.choice(_TYPES)} {member} = {j}", [""])] * 4
                + [
                    (f"Pair {member}", [".first", ".second"]),
                    (f"unsigned {member}[2] = {{}}", ["[0]", "[1]"]),
                ]
                + [(f"std::vector<unsigned> {member} = {{4, 5}}", ["[0]", ".back()"])]
                + [(f"unsigned {member} : 5 = 1", [""])] * (rng.random() < 0.2)
            )
            members.append(f"{declaration};")
            numbers += [member + part for part in parts]
        changes = [self._change(rng.choice(numbers), [*numbers, "by", "id"]) for _ in range(rng.randrange(4))]
        if parent.name != "Agent" and rng.random() < 0.5:
            changes.insert(rng.randint(0, len(changes)), f"{parent.name}::update(by + 1);")
        digest = " + ".join(f"{2 * j + 3}u * unsigned({number})" for j, number in enumerate(numbers))
        self.lines += [
            f"struct {name} : {bases} {{",
            *indent(members),
            *indent(["void update([[maybe_unused]] unsigned by) override {", *indent(changes), "}"]),
            f"  unsigned digest() const override {{ return {digest}; }}",
            "};",
        ]
        self._classes.append(Class(name, tuple(numbers)))

    def _body(self, has_index: bool) -> list[str]:
        """Either it changes what the agents show, or it looks at that."""
        rng = self._rng
        operands = ["by", "world.time", "agent.own", "agent.id", *(["i"] if has_index else [])]
        neighbour = "world.agents[(agent.id * 7 + agent.own) % world.agents.size()]"
        forms = [
            f"agent.update({self._expression(operands)});",
            f"agent.update({self._expression(operands)});",
            f"agent.target = agent.own % 5 ? {neighbour}.get() : nullptr;",
            "if (agent.target) std::atomic_ref(agent.target->hits) += by;",
            "std::atomic_ref(world.field[agent.id % 7]).fetch_add(agent.own);",
            f"if (auto* cast = dynamic_cast<{rng.choice(self._classes).name}*>(&agent))"
            " cast->own += cast->digest();",
        ]
        if rng.random() < 0.5:
            forms += [self._change("agent.shown", [*operands, "agent.digest()"])] * 2
        else:
            forms += [
                f"agent.own += {neighbour}->shown;",
                "if (agent.target) agent.own ^= agent.target->shown;",
                "if (world.leader) agent.own += world.leader->shown;",
            ]
        return rng.sample(forms, rng.randint(1, 3))

    def _add_entry(self, name: str) -> None:
        rng = self._rng
        agents = rng.choice(["world.agents", "world.agents", "world.some"])
        take = f"Agent& agent = *{agents}[i];"
        form = rng.randrange(6)
        body = indent(self._body(has_index=form not in (2, 3)))
        loop = [
            [f"inlay::parallel_for({agents}.size(), [&](std::size_t i) {{ {take}", *body, "});"],
            [
                "#pragma omp parallel for",
                f"for (int i = 0; i < int({agents}.size()); ++i) {{ {take}",
                *body,
                "}",
            ],
            [
                "#pragma omp parallel for",
                f"for (const auto& item : {agents}) {{ Agent& agent = *item;",
                *body,
                "}",
            ],
            [
                f"std::for_each(std::execution::par, {agents}.begin(), {agents}.end(),",
                "              [&](const auto& item) {",
                *["  Agent& agent = *item;", *body, "});"],
            ],
            [
                "#pragma omp parallel for reduction(+ : total)",
                *[f"for (std::size_t i = 0; i < {agents}.size(); ++i) {{ {take}", *body],
                *["  total += agent.digest();", "}"],
            ],
            [f"for (std::size_t i = 0; i < {agents}.size(); i += 3) {{ {take}", *body, "}"],
        ][form]
        after = rng.choice(
            [[], [], ["world.time += by;"], ["world.leader = world.some[by % world.some.size()];"]]
        )
        self.lines += [
            f"INLAY_ENTRY_POINT unsigned {name}(World& world, [[maybe_unused]] unsigned by) {{",
            *indent(["unsigned total = 0;", *loop, *after, "return total;"]),
            "}",
        ]
        self._entries.append(name)

    def _add_builder(self) -> None:
        rng = self._rng
        makers = [
            f"if ((i * {rng.randint(1, 40)} + i / 9) % {len(self._classes)} <= {k}) return new {cls.name};"
            for k, cls in enumerate(self._classes)
        ]
        self.lines += [
            f"Agent* make(unsigned i) {{ {' '.join(makers)} return nullptr; }}",
            "World build() {",
            "  World world;",
            f"  for (unsigned i = 0; i < {rng.choice(_COUNTS)}; ++i)",
            "    world.agents.emplace_back(make(i))->id = i;",
            f"  for (unsigned i = 0; i < world.agents.size(); i += {rng.choice([1, 1, 2, 50])})",
            "    world.some.insert(i % 3 ? world.some.end() : world.some.begin(), world.agents[i].get());",
            *["  world.agents[1]->target = world.agents[4].get();"] * rng.randrange(2),
            "  return world;",
            "}",
            "std::vector<unsigned> stateOf(const World& world) {",
            "  const auto idOf = [](const Agent* agent) { return agent ? agent->id : ~0u; };",
            "  std::vector<unsigned> state = world.field;",
            "  state.insert(state.end(), {world.time, idOf(world.leader)});",
            "  for (const auto& one : world.agents)",
            "    state.insert(state.end(),",
            "                 {one->digest(), unsigned(one->shown), one->hits, idOf(one->target)});",
            "  return state;",
            "}",
        ]

    def _add_schedule(self) -> None:
        rng = self._rng
        compare = "isSame &= stateOf(ordinary) == stateOf(launched);"
        steps = []
        for _ in range(rng.randint(6, 14)):
            name, by = rng.choice(self._entries), rng.randint(1, 9)
            launch = f"isSame &= {name}(ordinary, {by}) == inlay::launch<{name}>({{}}, {by});"
            steps += rng.choice(
                [[launch.format("resident")]] * 7
                + [["resident.download();", compare]]
                + [["resident.download();", launch.format("launched"), compare]]
                + [["resident.download();", "++ordinary.time, ++launched.time;", "resident.refresh();"]]
            )
        self.lines += [
            "bool agrees() {",
            *indent(["World ordinary = build(), launched = build();", "bool isSame = true;"]),
            *indent(["{", "  inlay::Resident resident(launched);", *indent(steps), "}", compare]),
            f'  if (!isSame) std::puts("error: the launches of seed {self._seed} differ");',
            "  return isSame;",
            "}",
        ]
