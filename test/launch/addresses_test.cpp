// Addresses that are compared across classes, as integers, or for their order.
#include <algorithm>
#include <cstdint>
#include <list>
#include <memory>
#include <numeric>
#include <string_view>

#include "compare.hpp"
#include "inlay/specialize.hpp"

using inlay::Resident;

struct Body {
  int mass = 1;
};

struct Named {
  std::string name;
};

struct Planet : Body, Named {
  int moons = 0;
};

struct System {
  std::vector<Planet> planets = std::vector<Planet>(4);
  const Body* chosen = nullptr;
  const Named* named = nullptr;
};

INLAY_ENTRY_POINT int findBody(const std::vector<Planet>& planets, const Body* body) {
  for (int i = 0; i < std::ssize(planets); ++i) {
    if (&planets[i] == body) return i + planets[i].moons;
  }
  return -1;
}

INLAY_ENTRY_POINT int findChosen(const System& system) { return findBody(system.planets, system.chosen); }

TEST(Bases, ThatAreOnlyComparedEqualTheirObject) {
  System system;
  const Body stranger;
  for (const Body* body :
       std::initializer_list<const Body*>{system.planets.data(), &system.planets[3], &stranger}) {
    system.chosen = body;
    EXPECT_SAME_RESULT(findBody, system.planets, body);
    EXPECT_SAME_RESULT(findChosen, system);
    EXPECT_EQ(launch<findBody>(Resident(system.planets), body), findChosen(system));
    EXPECT_EQ(launch<findChosen>(Resident(system)), findChosen(system));
    EXPECT_EQ(inlay::specialize<findChosen>(system)(), findChosen(system));
  }
}

INLAY_ENTRY_POINT int massOfOthers(const Planet& planet, const std::vector<const Body*>& bodies) {
  int mass = planet.moons;
  for (const Body* body : bodies) mass += body != &planet ? body->mass : 0;
  return mass;
}

INLAY_ENTRY_POINT bool isNamed(const System& system) { return &system.planets[1] == system.named; }

INLAY_ENTRY_POINT bool shareMass(const Planet* planet, const Body* body) {
  return &planet->mass == &body->mass && planet->moons + body->mass > 0;
}

TEST(Bases, ThatWouldBeCopiesAreRefused) {
  System system;
  const Planet& planet = system.planets[1];
  const Body stranger;
  const std::vector<const Body*> others = {&stranger, system.planets.data()};
  const std::vector<const Body*> all = {&stranger, &planet};
  EXPECT_SAME_RESULT(massOfOthers, planet, others);
  EXPECT_SAME_RESULT(isNamed, system);
  system.named = &planet;
  const auto refusal = HasSubstr("an object and to a part of it");
  EXPECT_THAT(errorOf([&] { launch<massOfOthers>(planet, all); }), refusal);
  EXPECT_THAT(errorOf([&] { launch<isNamed>(system); }), refusal);
  EXPECT_THAT(errorOf([&] { launch<shareMass>(&planet, &planet); }), refusal);
  EXPECT_THAT(errorOf([&] { launch<massOfOthers>(Resident(planet), all); }),
              HasSubstr("compares the address"));
  EXPECT_THAT(errorOf([&] { launch<massOfOthers>(Resident(planet), Resident(all)); }),
              HasSubstr("shares objects"));
}

struct Link {
  const Link* next = nullptr;
};

struct Item : Link {
  int value = 1;
};

struct Ring {
  std::vector<Item> items = std::vector<Item>(3);
};

INLAY_ENTRY_POINT int lengthOf(const Ring& ring) {
  int length = ring.items[0].value;
  for (const Link* link = ring.items[0].next; link != ring.items.data() && length < 9; link = link->next)
    ++length;
  return length;
}

INLAY_ENTRY_POINT int weigh(const Ring& ring) {
  int length = ring.items[0].value;
  for (const Link* link = ring.items[0].next; link != nullptr && length < 9; link = link->next) ++length;
  return length;
}

TEST(Residents, AreExaminedForEachKernelThatCompares) {
  Ring ring;
  for (int i = 0; i < 3; ++i) ring.items[i].next = &ring.items[(i + 1) % 3];
  const Resident resident(ring);
  EXPECT_EQ(launch<weigh>(resident), 9);
  EXPECT_THAT(errorOf([&] { launch<lengthOf>(resident); }), HasSubstr("a part of it"));
}

INLAY_ENTRY_POINT int findRow(const std::vector<Ints>& rows, const Ints* row) {
  for (const Ints& own : rows) {
    if (&own == row) return own[0];
  }
  return -1;
}

INLAY_ENTRY_POINT int findByNumber(const std::vector<Named>& all, const Named* one) {
  for (const Named& own : all) {
    if (reinterpret_cast<std::uintptr_t>(&own) == reinterpret_cast<std::uintptr_t>(one)) return own.name[0];
  }
  return -1;
}

TEST(Marks, OfContainersAndAsIntegersEqualTheirObject) {
  const std::vector<Ints> rows = {{10}, {20}};
  EXPECT_SAME_RESULT(findRow, rows, &rows[1]);
  const std::vector<Named> names = {{"a"}, {"b"}};
  EXPECT_SAME_RESULT(findByNumber, names, &names[1]);
}

struct Shape {
  virtual ~Shape() = default;
  [[nodiscard]] virtual int size() const = 0;
};

struct Square : Shape {
  [[nodiscard]] int size() const override { return side; }
  int side = 1;
};

struct Disc : Shape {
  [[nodiscard]] int size() const override { return 10; }
};

using Shapes = std::vector<std::shared_ptr<Shape>>;

INLAY_ENTRY_POINT void sumLater(const Shapes& shapes, Out out) {
  parallel_for(out.size(), [&](std::size_t i) {
    out[i] = 0;
    for (const auto& other : shapes) {
      out[i] += shapes[i].get() < other.get() ? other->size() : 0;
      out[i] += std::less<>()(shapes[i].get(), other.get()) ? 100 : 0;
      out[i] += shapes[i] < other ? 1000 : 0;
    }
  });
}

TEST(Sets, KeepTheOrderOfTheirObjects) {
  Shapes shapes;
  for (int i = 0; i < 7; ++i)
    shapes.push_back(i % 2 == 0 ? std::shared_ptr<Shape>(std::make_shared<Square>())
                                : std::make_shared<Disc>());
  std::ranges::rotate(shapes, shapes.begin() + 3);
  Ints expected(shapes.size());
  sumLater(shapes, expected);
  expectSameOutput<sumLater>(shapes.size(), shapes);
  Ints out(shapes.size());
  launch<sumLater>(Resident(shapes), out);
  EXPECT_EQ(out, expected);
  std::ranges::fill(out, 0);
  inlay::specialize<sumLater>(shapes)(out);
  EXPECT_EQ(out, expected);
}

INLAY_ENTRY_POINT int sumBefore(const Shapes& shapes, const Shape* last) {
  int sum = 0;
  for (const auto& shape : shapes) sum += shape.get() < last ? shape->size() : 0;
  return sum;
}

INLAY_ENTRY_POINT void pickAll(const Shapes& shapes, std::span<const Shape*> picked) {
  for (std::size_t i = 0; i < shapes.size(); ++i) picked[i] = shapes[i].get();
}

TEST(Sets, AreNotOrderedOrPointedToFromOutsideTheirCopy) {
  const Shapes shapes = {std::make_shared<Square>(), std::make_shared<Disc>()};
  const Square stranger;
  EXPECT_SAME_RESULT(sumBefore, shapes, &stranger);
  EXPECT_EQ(launch<sumBefore>(Resident(shapes), shapes[1].get()), sumBefore(shapes, shapes[1].get()));
  const auto lostOrder = HasSubstr("does not keep their order");
  EXPECT_THAT(errorOf([&] { launch<sumBefore>(Resident(shapes), &stranger); }), lostOrder);
  EXPECT_THAT(errorOf([&] { inlay::specialize<sumBefore>(shapes)(&stranger); }), lostOrder);

  std::vector<const Shape*> picked(2);
  launch<pickAll>(shapes, picked);
  EXPECT_THAT(picked, testing::ElementsAre(shapes[0].get(), shapes[1].get()));
  EXPECT_THAT(errorOf([&] { inlay::specialize<pickAll>(shapes)(picked); }), HasSubstr("store an index"));
}

template <class T>
struct Pair {
  std::vector<T> first = std::vector<T>(4);
  std::vector<T> second = std::vector<T>(4);
};

template <class T>
INLAY_ENTRY_POINT int massUnlessAdjacent(const Pair<T>& pair) {
  const bool touch = pair.first.data() + pair.first.size() == pair.second.data();
  return touch ? -1 : pair.first[3].mass + pair.second[0].mass;
}

TEST(Ends, AreNotTheStartOfTheNextArray) {
  const Pair<Body> plain;
  EXPECT_EQ(launch<massUnlessAdjacent<Body>>(Resident(plain)), 2);
  EXPECT_EQ(launch<massUnlessAdjacent<Planet>>(Pair<Planet>()), 2);
}

struct Buffers {
  int* now;
  int* next;
  std::function<int(int)> rule;
};

INLAY_ENTRY_POINT void step(Buffers& buffers) {
  *buffers.next = buffers.rule(*buffers.now);
  std::swap(buffers.now, buffers.next);
}

TEST(Swaps, LeaveASmallFunctionBesideThemAlone) {
  int first = 5;
  int second = 0;
  Buffers buffers{&first, &second, [first](int x) { return x + first; }};
  launch<step>(buffers);
  EXPECT_EQ(buffers.now, &second);
  buffers.rule = [](int x) { return 3 * x; };
  launch<step>(buffers);
  EXPECT_EQ(first, 30);
}

struct Tree {
  std::vector<int> rings = {2};
};

struct Grove {
  std::vector<Tree*> old;
  std::vector<Tree*> tall;
};

INLAY_ENTRY_POINT bool areSame(const Grove& grove) { return grove.old == grove.tall; }

INLAY_ENTRY_POINT int ringsIfSame(const Grove& grove) { return areSame(grove) ? grove.old[0]->rings[0] : 0; }

INLAY_ENTRY_POINT bool holdSame(const std::vector<int*>& left, const std::vector<int*>& right) {
  return left == right;
}

TEST(ListsOfPointers, AreComparedAsTheirElementsAre) {
  Tree tree;
  Tree other;
  EXPECT_TRUE(launch<areSame>(Grove{{&tree}, {&tree}}));
  EXPECT_FALSE(launch<areSame>(Grove{{&tree}, {&other}}));
  EXPECT_EQ(launch<ringsIfSame>(Grove{{&tree}, {&tree}}), 2);
  int number = 0;
  const std::vector<int*> numbers = {&number};
  EXPECT_TRUE(launch<holdSame>(numbers, std::vector(numbers)));
  EXPECT_THAT(errorOf([&] { inlay::specialize<holdSame>(numbers)(std::vector(numbers)); }),
              HasSubstr("compares addresses"));
}

INLAY_ENTRY_POINT int massAt(const std::vector<Body>& bodies, std::span<const Body> rest) {
  return rest.data() == bodies.data() + bodies.size() ? -1 : rest[0].mass;
}

INLAY_ENTRY_POINT int massOr(const std::span<const Body>& bodies, const Body* body) {
  return body == bodies.data() + bodies.size() ? -1 : body->mass;
}

TEST(Ends, KeepTheirIdentityOrAreRefusedAcrossACopy) {
  const auto apart = HasSubstr("keeps the two apart");
  const auto compares = HasSubstr("compares addresses");
  std::vector<Body> bodies(4);
  const std::span<const Body> first = std::span(bodies).first(3);
  EXPECT_EQ(launch<massOr>(first, &bodies[3]), -1);
  EXPECT_EQ(launch<massOr>(Resident(first), &bodies[2]), 1);
  EXPECT_THAT(errorOf([&] { launch<massOr>(Resident(first), &bodies[3]); }), apart);
  EXPECT_THAT(errorOf([&] { inlay::specialize<massOr>(first)(&bodies[3]); }), compares);

  const std::span<const Body> none = std::span(bodies).last(0);
  EXPECT_EQ(launch<massAt>(Resident(bodies), none), -1);
  EXPECT_THAT(errorOf([&] { inlay::specialize<massAt>(bodies)(none); }), compares);
  bodies.clear();
  const std::span<const Body> cleared = bodies;
  EXPECT_EQ(launch<massAt>(bodies, cleared), -1);
  EXPECT_THAT(errorOf([&] { launch<massAt>(Resident(bodies), cleared); }), apart);
  EXPECT_THAT(errorOf([&] { inlay::specialize<massAt>(bodies)(cleared); }), compares);
}

struct Defaults {
  std::span<const int> weights;
  std::string_view unit = "m";
};

INLAY_ENTRY_POINT int sumEither(const Defaults& defaults, std::span<const int> weights,
                                std::string_view unit) {
  const std::span<const int> chosen = weights.empty() ? defaults.weights : weights;
  int sum = std::accumulate(chosen.begin(), chosen.end(), 0);
  for (const char letter : unit.empty() ? defaults.unit : unit) sum += letter;
  return sum;
}

TEST(Ends, OfOneOfTwoRangesAreNoComparisonOfTheTwo) {
  const std::vector<int> all = {1, 2, 3, 4};
  const Defaults defaults{std::span(all).first(2)};
  const std::span<const int> rest = std::span(all).last(2);
  EXPECT_EQ(launch<sumEither>(Resident(defaults), rest, defaults.unit), 7 + 'm');
  EXPECT_EQ(inlay::specialize<sumEither>(defaults)(rest, defaults.unit), 7 + 'm');
  EXPECT_EQ(inlay::specialize<sumEither>(defaults)(rest.last(0), std::string_view()), 3 + 'm');
}

template <class T>
INLAY_ENTRY_POINT int countShared(const std::list<T>& left, const std::list<T>& right) {
  int shared = 0;
  for (const T& one : left) {
    for (const T& other : right) shared += &one == &other ? 1 : 0;
  }
  return shared;
}

INLAY_ENTRY_POINT int ringsOfShared(const std::list<Tree>& left, const std::list<Tree>& right) {
  return &left.front() == &right.front() ? left.front().rings[0] : 0;
}

TEST(ListElements, KeepTheirIdentityOrAreRefused) {
  const std::list<Body> bodies(3);
  const std::list<Body> others(3);
  EXPECT_EQ(launch<countShared<Body>>(bodies, bodies), 3);
  EXPECT_EQ(launch<countShared<Body>>(Resident(bodies), others), 0);
  EXPECT_THAT(errorOf([&] { launch<countShared<Body>>(Resident(bodies), bodies); }),
              HasSubstr("keeps the two apart"));
  EXPECT_THAT(errorOf([&] { launch<countShared<Body>>(Resident(bodies), Resident(bodies)); }),
              HasSubstr("shares objects"));
  EXPECT_THAT(errorOf([&] { inlay::specialize<countShared<Body>>(bodies)(bodies); }),
              HasSubstr("compares addresses"));
  const std::list<Tree> trees(1);
  EXPECT_THAT(errorOf([&] { launch<ringsOfShared>(trees, trees); }), HasSubstr("lead to one object"));
}

struct Animal {
  virtual ~Animal() = default;
  virtual void meet(Animal& other) = 0;
  Animal* fears = nullptr;
};

struct Wolf : Animal {
  void meet(Animal& other) override { other.fears = this; }
};

struct Sheep : Animal {
  void meet(Animal& other) override { fears = fears == &other ? nullptr : fears; }
};

using Animals = std::vector<std::unique_ptr<Animal>>;

INLAY_ENTRY_POINT void meet(Animals& animals, int first, int second) {
  animals[first]->meet(*animals[second]);
}

TEST(Sets, TakeAPointerToOneOfTheirClasses) {
  Animals animals;
  animals.push_back(std::make_unique<Wolf>());
  animals.push_back(std::make_unique<Sheep>());
  launch<meet>(animals, 0, 1);
  EXPECT_EQ(animals[1]->fears, animals[0].get());
  launch<meet>(animals, 1, 1);
  EXPECT_EQ(animals[1]->fears, animals[0].get());
  launch<meet>(animals, 1, 0);
  EXPECT_EQ(animals[1]->fears, nullptr);
}
