// Device code that writes the host's objects.
#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>

#include "agents.hpp"
#include "compare.hpp"

using inlay::Resident;
using std::size_t;

namespace {

// Below and above the length from which a list's objects are uploaded in batches.
constexpr int kSizes[] = {9, 300, 3000};

template <class Action>
std::string notesOf(const Action& action) {
  testing::internal::CaptureStderr();
  action();
  return testing::internal::GetCapturedStderr();
}

}  // namespace

INLAY_ENTRY_POINT void step(World& world, int by) {
  parallel_for(world.agents.size(), [&](size_t i) { world.agents[i]->update(by); });
}

INLAY_ENTRY_POINT void tick(World& world) {
  ++world.time;
  parallel_for(world.agents.size(),
               [&](size_t i) { world.agents[i]->x += world.time + static_cast<int>(i); });
}

INLAY_ENTRY_POINT void choose(World& world) {
  parallel_for(world.agents.size(), [&](size_t i) {
    Agent& agent = *world.agents[i];
    agent.target = agent.x % 5 == 0 ? nullptr : world.agents[(i + (agent.x & 3)) % world.agents.size()].get();
  });
}

INLAY_ENTRY_POINT void look(World& world) {
  parallel_for(world.agents.size(), [&](size_t i) {
    Agent& agent = *world.agents[i];
    if (agent.target != nullptr) agent.seen += agent.target->x;
  });
}

INLAY_ENTRY_POINT long census(const World& world) {
  return inlay::parallel_reduce(
      world.agents.size(), long{world.time}, [&](size_t i) { return long{world.agents[i]->x}; },
      std::plus<>());
}

INLAY_ENTRY_POINT void stepAll(std::span<Agent* const> agents) {
  parallel_for(agents.size(), [&](size_t i) { agents[i]->update(static_cast<int>(i % 9)); });
}

TEST(Members, ComeBackFromALaunch) {
  for (const int size : kSizes) {
    World ordinary(size);
    World launched(size);
    const std::string notes = notesOf([&] {
      for (int round = 0; round < 2; ++round) {
        step(ordinary, 3), tick(ordinary), choose(ordinary), look(ordinary);
        launch<step>(launched, 3), launch<tick>(launched), launch<choose>(launched), launch<look>(launched);
      }
    });
    EXPECT_EQ(launched.state(), ordinary.state());
    EXPECT_EQ(notes, "");
    EXPECT_TRUE(inlay::verify<step>(launched, 1));
    EXPECT_TRUE(inlay::verify<choose>(launched));
  }
}

TEST(Members, OfAnObjectThatComesTwiceChangeInOrder) {
  for (const int size : kSizes) {
    World ordinary(size);
    World launched(size);
    const auto listOf = [&](const World& world) {
      std::vector<Agent*> list;
      list.reserve(size + 2);
      for (int i = 0; i < size + 2; ++i) list.push_back(world.agents[i % size].get());
      return list;
    };
    stepAll(listOf(ordinary));
    const std::string notes = notesOf([&] { launch<stepAll>(listOf(launched)); });
    EXPECT_EQ(launched.state(), ordinary.state());
    if (size == kSizes[0]) {
      EXPECT_THAT(notes, HasSubstr("the object of 'stepAll.agents[9]' comes twice"));
    }
  }
}

struct Counter {
  virtual ~Counter() = default;
  virtual int next() { return ++count; }
  int count = 4;
};

struct Clock {
  Counter* fast;
  Counter* slow;
};

INLAY_ENTRY_POINT int advance(Counter& counter) { return counter.next() + counter.next(); }

INLAY_ENTRY_POINT int exchange(Clock& clock) {
  std::swap(clock.fast, clock.slow);
  return clock.fast->next();
}

TEST(Members, OfObjectsThatAreBoundSinglyComeBack) {
  Counter first;
  Counter second;
  EXPECT_EQ(launch<::advance>(first), 11);
  EXPECT_EQ(first.count, 6);
  Clock clock{&first, &second};
  EXPECT_EQ(launch<::exchange>(clock), 5);
  EXPECT_EQ(std::tie(clock.fast, clock.slow, second.count), std::tuple(&second, &first, 5));
}

struct Link {
  Link* next = nullptr;
  int value = 0;
  const int* cursor = nullptr;
};

INLAY_ENTRY_POINT void skip(std::vector<Link>& links, In table) {
  parallel_for(links.size(), [&](size_t i) {
    links[i].next = &links[(i + 2) % links.size()];
    links[i].cursor = table.data() + i;
  });
}

TEST(Pointers, MayLeadIntoArrays) {
  std::vector<Link> links(5);
  const Ints table(4);
  launch<skip>(links, table);
  for (size_t i = 0; i < links.size(); ++i) {
    EXPECT_EQ(links[i].next, &links[(i + 2) % 5]);
    EXPECT_EQ(links[i].cursor, table.data() + i);
  }
  Resident resident(links);
  EXPECT_THAT(errorOf([&] { launch<skip>(resident, Ints(4)); }), HasSubstr("put both into the Resident"));
}

INLAY_ENTRY_POINT void feed(std::span<Link> links) {
  parallel_for(links.size(), [&](size_t i) { links[i].next->value += 1; });
}

TEST(Pointers, ThatShareATargetUpdateItAtomically) {
  std::vector<Link> sinks(3);
  std::vector<Link> links(3000);
  for (size_t i = 0; i < links.size(); ++i) links[i].next = &sinks[i % 3];
  EXPECT_EQ(notesOf([&] { launch<feed>(links); }), "");
  EXPECT_EQ(sinks[2].value, 1000);
}

INLAY_ENTRY_POINT void point(Link& head, std::vector<Link>& links) {
  head.next = links.empty() ? nullptr : &links.back();
}

TEST(Pointers, MayBeChosenByATest) {
  Link head;
  std::vector<Link> links(2);
  launch<point>(head, links);
  EXPECT_EQ(head.next, &links[1]);
}

struct Score {
  virtual ~Score() = default;
  virtual void count() = 0;
  int value = 0;
};
struct Up : Score {
  void count() override { value += 1; }
};
struct Down : Score {
  void count() override { value -= 2; }
};

INLAY_ENTRY_POINT void countAll(const std::vector<std::unique_ptr<Score>>& all) {
  parallel_for(all.size(), [&](size_t i) { all[i]->count(); });
}

TEST(Members, OfClassesThatAreLaidOutAlikeKeepTheirCode) {
  for (const size_t size : {256, 700, 3000}) {
    for (const size_t stretch : {1, 100}) {
      std::vector<std::unique_ptr<Score>> all;
      all.reserve(size);
      const auto isUp = [&](size_t i) { return i / stretch % 2 == 0; };
      for (size_t i = 0; i < size; ++i)
        all.push_back(isUp(i) ? std::unique_ptr<Score>(std::make_unique<Up>()) : std::make_unique<Down>());
      launch<countAll>(all);
      for (size_t i = 0; i < size; ++i) ASSERT_EQ(all[i]->value, isUp(i) ? 1 : -2) << i << " of " << size;
    }
  }
}

struct Flags {
  unsigned isAlive : 1 = 0;
  unsigned colour : 9 = 3;
  char letter = 0;
  int count = 0;
};

INLAY_ENTRY_POINT void revive(std::vector<Flags>& all) {
  parallel_for(all.size(), [&](size_t i) {
    all[i].isAlive = 1;
    all[i].count = 1;
  });
}

TEST(WrittenResident, KeepsWhatTheHostHasChangedBeside) {
  std::vector<Flags> all(3);
  Resident resident(all);
  launch<revive>(resident);
  all[1] = {.colour = 300, .letter = 'a', .count = 256};
  resident.download();
  EXPECT_EQ(std::tuple(+all[1].isAlive, +all[1].colour, all[1].letter, all[1].count),
            std::tuple(1, 300, 'a', 1));
}

struct Packed {
  virtual ~Packed() = default;
  unsigned steps : 3 = 1;
  unsigned kept : 2 = 3;
  unsigned colour : 9 = 77;
};

INLAY_ENTRY_POINT void repaint(Packed& packed) {
  ++packed.steps;
  packed.colour = 300 + packed.kept;
}

TEST(WrittenResident, TakesEachChangedBitFieldWhole) {
  Packed packed;
  Resident resident(packed);
  launch<repaint>(resident);
  packed.kept = 1;
  packed.colour = 16;
  resident.download();
  EXPECT_EQ(std::tuple(+packed.steps, +packed.kept, +packed.colour), std::tuple(2, 1, 303));
}

TEST(WrittenResident, KeepsItsChangesBetweenEntryPoints) {
  for (const int size : kSizes) {
    World ordinary(size);
    World launched(size);
    Resident resident(launched);
    for (int epoch = 0; epoch < 3; ++epoch) {
      const auto before = launched.state();
      const std::string notes = notesOf([&] {
        for (int round = 0; round < 3; ++round) {
          EXPECT_EQ(launch<census>(resident), census(ordinary));
          step(ordinary, 3), tick(ordinary), choose(ordinary), look(ordinary);
          launch<step>(resident, 3), launch<tick>(resident), launch<choose>(resident), launch<look>(resident);
        }
      });
      EXPECT_EQ(notes, "");
      EXPECT_EQ(launched.state(), before);
      resident.download();
      EXPECT_EQ(launched.state(), ordinary.state());
      if (epoch == 1) resident.refresh();
    }
  }
}

TEST(WrittenResident, LosesNoChangeSilently) {
  for (const int size : kSizes) {
    World ordinary(size);
    World launched(size);
    step(ordinary, 2);
    {
      Resident resident(launched);
      const Resident other(launched);
      launch<census>(other);
      launch<step>(resident, 2);
      EXPECT_THAT(errorOf([&] { resident.refresh(); }), HasSubstr("call download() first"));
      EXPECT_THAT(errorOf([&] { launch<census>(launched); }), HasSubstr("call download() on that Resident"));
      EXPECT_THAT(errorOf([&] { launch<census>(other); }), HasSubstr("call download() on that Resident"));
      launched.agents[1]->seen = ordinary.agents[1]->seen = 5;
      resident.download();
      EXPECT_EQ(launch<census>(other), census(ordinary));
      launch<step>(resident, 7);
      resident.discard();
      launch<step>(resident, 1);
    }
    step(ordinary, 1);
    EXPECT_EQ(launched.state(), ordinary.state());
  }
}

INLAY_ENTRY_POINT void nudge(std::span<const std::unique_ptr<Agent>> agents) {
  parallel_for(agents.size(), [&](size_t i) { ++agents[i]->x; });
}

TEST(WrittenResident, DoesNotDownloadIntoWhatTheHostHasRemoved) {
  World world(2000);
  Resident resident(world.agents);
  launch<nudge>(resident);
  world.agents.emplace_back(new Walker);
  resident.download();
  EXPECT_EQ(world.agents[1]->x, 38);
  launch<nudge>(resident);
  const std::unique_ptr<Agent> removed = std::move(world.agents[1]);
  EXPECT_THAT(errorOf([&] { resident.download(); }), HasSubstr("moved or removed"));
  EXPECT_EQ(removed->x, 38);
  resident.discard();
}

INLAY_ENTRY_POINT void scatter(Out out, In order) {
  parallel_for(order.size(), [&](size_t i) { out[order[i]] += out[order[i]] + 1; });
}

INLAY_ENTRY_POINT void shift(In in, Out out) {
  parallel_for(out.size() - 1, [&](size_t i) { out[i + 1] = in[i]; });
}

TEST(WrittenResident, OfAnArrayIsCheckedForConflicts) {
  Ints values(40000, 1);
  Ints others(40000);
  Resident resident(values);
  launch<scatter>(resident, Ints{3, 39999});
  launch<shift>(resident, Resident(others));
  EXPECT_EQ(std::tie(values[3], others[4]), std::tuple(1, 3));
  EXPECT_THAT(errorOf([&] { launch<scatter>(resident, Ints{5, 6, 5}); }), HasSubstr("out[5]"));
  EXPECT_THAT(errorOf([&] { launch<shift>(resident, resident); }), HasSubstr("which the kernel writes"));
  EXPECT_THAT(errorOf([&] { launch<shift>(values, resident); }), HasSubstr("which kernels write"));
  resident.download();
  EXPECT_EQ(values[39999], 3);
  const Resident fixed(std::as_const(values));
  EXPECT_THAT(errorOf([&] { launch<scatter>(fixed, Ints{1}); }), HasSubstr("made from a const object"));
}

INLAY_ENTRY_POINT void relink(std::vector<Link>& links) {
  parallel_for(links.size(), [&](size_t i) { links[i].next = &links[(i + 1) % links.size()]; });
}

INLAY_ENTRY_POINT void pull(std::vector<Link>& links) {
  parallel_for(links.size(),
               [&](size_t i) { links[i].value += links[i].next != nullptr ? links[i].next->value : 1; });
}

TEST(WrittenResident, IsUploadedAgainIfPointersDecideAboutConflicts) {
  std::vector<Link> ordinary(50);
  std::vector<Link> launched(50);
  Resident resident(launched);
  const std::string notes = notesOf([&] {
    for (int round = 0; round < 3; ++round) {
      pull(ordinary), relink(ordinary);
      launch<pull>(resident), launch<relink>(resident);
    }
  });
  EXPECT_THAT(notes, HasSubstr("cannot share the upload"));
  EXPECT_EQ(launched[7].next, nullptr);
  resident.download();
  for (size_t i = 0; i < launched.size(); ++i) EXPECT_EQ(launched[i].value, ordinary[i].value);
  EXPECT_EQ(launched[7].next, &launched[8]);
}

struct Node {
  virtual ~Node() = default;
  [[nodiscard]] virtual int at(int x) const = 0;
};
struct Leaf : Node {
  explicit Leaf(int* calls) : calls(calls) {}
  [[nodiscard]] int at(int x) const override {
    std::atomic_ref(*calls).fetch_add(1, std::memory_order_relaxed);
    return x * x;
  }
  int* calls;
};
struct Memo : Node {
  explicit Memo(const Node* inner) : inner(inner) {}
  [[nodiscard]] int at(int x) const override {
    if (x != key) {
      value = inner->at(x);
      key = x;
    }
    return value;
  }
  const Node* inner;
  mutable int key = -1;
  mutable int value = 0;
};
struct Plus : Node {
  Plus(const Node* left, const Node* right) : left(left), right(right) {}
  [[nodiscard]] int at(int x) const override {
    const int first = left->at(x);
    const int second = right->at(x);
    terms[0] = first;
    terms[1] = second;
    return terms[0] + terms[1];
  }
  const Node* left;
  const Node* right;
  mutable std::array<int, 2> terms = {};
};

INLAY_ENTRY_POINT void evaluate(const Node& node, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = node.at(static_cast<int>(i)); });
}

TEST(Scratch, CachesInASetSaveTheirWork) {
  int calls = 0;
  const Leaf leaf(&calls);
  const Memo first(&leaf);
  const Plus twice(&first, &first);
  const Memo second(&twice);
  const Plus all(&second, &second);
  Ints out(500);
  launch<evaluate>(all, out);
  EXPECT_EQ(out[21], 4 * 21 * 21);
  EXPECT_EQ(calls, 500);
}

struct Solver {
  [[nodiscard]] int solve(int x) const {
    for (size_t k = 0; k < work.size(); ++k) work[k] = x + static_cast<int>(k);
    return std::accumulate(work.begin(), work.end(), 0);
  }
  mutable Ints work;
};

struct Stack {
  [[nodiscard]] int digits(int x) const {
    items.clear();
    for (; x != 0; x /= 3) items.push_back(x % 3);
    return static_cast<int>(items.size()) * 10 + (items.empty() ? 0 : static_cast<int>(items.back()));
  }
  mutable std::vector<long> items = {1, 2};
};

struct Branch {
  [[nodiscard]] int total(int x) const {
    sum = x;
    for (const Branch& child : children) {
      const int part = child.total(x + 1);
      sum += part;
    }
    return sum;
  }
  std::vector<Branch> children;
  mutable int sum = 0;
};

struct Plant {
  Branch root;
};

INLAY_ENTRY_POINT void totals(const Plant& plant, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = plant.root.total(static_cast<int>(i)); });
}

TEST(PerThread, InATreeWhoseRootIsAMember) {
  Plant plant;
  plant.root.children.resize(2);
  plant.root.children[1].children.resize(3);
  expectSameOutput<totals>(999, plant);
}

struct Filter {
  [[nodiscard]] int apply(int x) const {
    for (int k = 0; k < 3; ++k) taps[k] = x * gain + k;
    return taps[x % 3];
  }
  int gain;
  mutable int taps[3] = {};
};

INLAY_ENTRY_POINT void scratches(const std::vector<Solver>& solvers, const Stack& stack,
                                 const std::vector<Filter>& filters, Out out) {
  parallel_for(out.size(), [&](size_t i) {
    const int x = static_cast<int>(i);
    out[i] = solvers[i % 2].solve(x) + stack.digits(x) + filters[i % 2].apply(x);
  });
  parallel_for(out.size(), [&](size_t i) { out[i] += solvers[0].solve(out[i]); });
}

TEST(Scratch, InContainersAndVectorsIsEachIterationsOwn) {
  const std::vector<Filter> filters = {{2}, {5}};
  expectSameOutput<scratches>(20000, std::vector<Solver>{{Ints(3)}, {Ints(40)}}, Stack(), filters);
  Ints out(4);
  EXPECT_THAT(
      errorOf([&] { launch<scratches>(std::vector<Solver>(2, {Ints(9000)}), Stack(), filters, out); }),
      HasSubstr("raise 'heap_per_thread'"));
}

class Lazy {
 public:
  [[nodiscard]] int at(int x) const {
    calculate();
    if (table_.empty()) table_.assign(4, quote_);
    if (!offset_) offset_ = std::make_unique<int>(3);
    std::call_once(once_, [&] { scale_ = 2; });
    return rate_ * x + table_[x % 4] + *offset_ + scale_ + bias();
  }

 private:
  void calculate() const {
    if (!isCalculated_ && !isFrozen_) {
      isCalculated_ = true;
      try {
        rate_ = quote_ / 2;
      } catch (...) {
        isCalculated_ = false;
        throw;
      }
    }
  }
  [[nodiscard]] int bias() const {
    if (hasBias_) return bias_;
    bias_ = quote_ + 1;
    hasBias_ = true;
    return bias_;
  }

  int quote_ = 8;
  bool isFrozen_ = false;
  mutable bool isCalculated_ = false;
  mutable bool hasBias_ = false;
  mutable int rate_ = 0;
  mutable int bias_ = 0;
  mutable int scale_ = 0;
  mutable Ints table_;
  mutable std::unique_ptr<int> offset_;
  mutable std::once_flag once_;
};

INLAY_ENTRY_POINT void useLazy(const Lazy& lazy, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = lazy.at(static_cast<int>(i)); });
}

TEST(FirstUse, IsTheHostsBusiness) {
  const Lazy lazy;
  Ints out(100);
  EXPECT_THAT(errorOf([&] { launch<useLazy>(lazy, out); }),
              AllOf(HasSubstr("state_test.cpp:"), HasSubstr("on first use")));
  expectSameOutput<useLazy>(100, lazy);
  launch<useLazy>(Resident(lazy), out);
  EXPECT_EQ(out[5], lazy.at(5));
}

struct Area {
  [[nodiscard]] int get() const {
    if (!known) known = side * side;
    return *known;
  }
  int side;
  mutable std::optional<int> known = {};
};

INLAY_ENTRY_POINT void areas(const std::vector<Area>& all, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = all[i].get(); });
}

TEST(FirstUse, OfAnIterationsOwnObjectRunsOnTheDevice) {
  const std::vector<Area> all = {{2}, {3}};
  Ints out(2);
  launch<areas>(all, out);
  EXPECT_EQ(out, (Ints{4, 9}));
  EXPECT_EQ(all[1].known, 9);
}

struct Tally {
  std::atomic<long> count = 0;
  std::atomic<unsigned char> bits = 0;
  std::atomic<float> weight = 0;
  std::atomic<double> most = 0;
  std::atomic<bool> any = false;
  std::atomic_flag lock = ATOMIC_FLAG_INIT;
};

INLAY_ENTRY_POINT int tally(int count, Tally& all, Out slots) {
  std::atomic<int> next = 0;
  std::atomic<int> firsts = 0;
  parallel_for(count, [&](int i) {
    ++all.count;
    all.count.fetch_sub(2, std::memory_order_acq_rel);
    all.bits |= 1U << i % 5;
    all.weight.fetch_add(0.5F);
    for (double seen = all.most.load(std::memory_order_acquire);
         seen < i % 77 && !all.most.compare_exchange_weak(seen, i % 77);) {
    }
    if (i == 9) all.any.store(true, std::memory_order_release);
    if (!all.lock.test_and_set()) ++firsts;
    std::atomic_thread_fence(std::memory_order_seq_cst);
    std::atomic_ref(slots[next++ % 4]) += 3;
  });
  return next + firsts.exchange(0);
}

TEST(Atomics, OfTheStandardLibrary) {
  Tally all;
  Ints slots(4);
  EXPECT_EQ(launch<tally>(8000, all, slots), 8001);
  EXPECT_EQ(std::tuple(all.count.load(), all.bits.load(), all.weight.load(), all.most.load(), all.any.load()),
            std::tuple(-8000, 31, 4000, 76, true));
  EXPECT_EQ(slots, Ints(4, 6000));
}
