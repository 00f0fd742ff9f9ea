// The standard containers, as the host has filled them.
#include <algorithm>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <valarray>
#include <variant>

#include "compare.hpp"

using std::size_t;
using testing::ContainsRegex;

template <class Keyed>
int lookUp(const Keyed& keyed, int key) {
  const auto [first, last] = keyed.equal_range(key);
  return static_cast<int>(keyed.count(key) + 10 * std::distance(keyed.begin(), keyed.find(key)) +
                          1000 * std::distance(first, last) + (keyed.contains(key) ? 100'000 : 0));
}

struct Keyed {
  std::map<int, double> map;
  std::multimap<int, int, std::greater<>> multimap;
  std::set<int> set;
  std::unordered_map<int, float> hashed;
  std::unordered_multiset<int> bag;
};

INLAY_ENTRY_POINT void lookUpAll(const Keyed& keyed, Out out) {
  parallel_for(static_cast<int>(out.size() / 6), [&](int key) {
    const Out row = out.subspan(6 * static_cast<size_t>(key), 6);
    row[0] = lookUp(keyed.map, key);
    row[1] = lookUp(keyed.multimap, key);
    row[2] = lookUp(keyed.set, key);
    row[3] = lookUp(keyed.hashed, key);
    row[4] = lookUp(keyed.bag, key);
    const auto above = keyed.map.upper_bound(key);
    row[5] = above == keyed.map.begin()
                 ? -1
                 : static_cast<int>(std::prev(above)->second + keyed.map.rbegin()->second);
  });
}

TEST(Containers, KeysAreFoundAsOnTheHost) {
  for (const int count : {0, 1, 2, 100}) {
    Keyed keyed;
    for (int i = 0; i < count; ++i) {
      const int key = i * i % 61;
      keyed.map[key] = i;
      keyed.multimap.emplace(key, i);
      keyed.set.insert(key + 1);
      keyed.hashed[key * 64] = 1;
      keyed.bag.insert(key);
    }
    expectSameOutput<lookUpAll>(size_t{6} * 300, keyed);
  }
}

struct Model {
  std::string name;
  std::map<std::string, double> parameters;
  std::unordered_map<std::string, std::vector<int>> tables;
  std::unordered_set<double> knots;
};

INLAY_ENTRY_POINT double byName(const Model& model, const std::string& table, double x) {
  double sum =
      model.parameters.at("sigma") + model.tables.at(table)[1] + static_cast<double>(model.knots.count(x));
  for (const auto& [name, value] : model.parameters) sum += name.starts_with("a") ? value : 0;
  const std::string longer = model.name + "/" + table.substr(1);
  return sum + static_cast<double>(longer.find('/') + longer.size()) + (model.name == "heston" ? 0.5 : 0);
}

TEST(Containers, StringsAreKeysAndValues) {
  const std::string longName = "a name that does not fit in the string itself";
  Model model{
      "heston", {{"sigma", 0.25}, {longName, 8}}, {{"short", {1, 2}}, {longName, {3, 4}}}, {0.0, 1.5}};
  EXPECT_SAME_RESULT(byName, model, "short", -0.0);
  model.name = longName;
  EXPECT_SAME_RESULT(byName, model, longName, 1.5);
  EXPECT_THAT(errorOf([&] { launch<byName>(model, "none", 0); }), HasSubstr("threw 'std::out_of_range'"));
}

struct Force {
  virtual ~Force() = default;
  [[nodiscard]] virtual int at(int x) const = 0;
};
struct Spring : Force {
  [[nodiscard]] int at(int x) const override { return -x; }
};
struct Drag : Force {
  std::list<int> terms = {2, 3};
  [[nodiscard]] int at(int x) const override { return terms.front() * x + terms.back(); }
};

struct Sequences {
  std::list<std::unique_ptr<Force>> forces;
  std::map<int, std::shared_ptr<Force>> byId;
  std::deque<int> deque;
  std::forward_list<int> chain;
  std::vector<bool> mask;
  std::valarray<int> weights;
};

INLAY_ENTRY_POINT void walk(const Sequences& all, Out out) {
  parallel_for(static_cast<int>(out.size()), [&](int i) {
    int sum = all.byId.at(i % 2)->at(i) + all.deque[i] + *(all.deque.end() - 1 - i) + (all.mask[i] ? 7 : 0);
    for (const auto& force : all.forces) sum = 3 * sum + force->at(i);
    // NOLINTNEXTLINE(modernize-loop-convert): the iterator is the point
    for (auto link = all.chain.begin(); link != all.chain.end(); link++) sum += *link;
    int copied[3];
    std::copy(all.deque.begin() + i, all.deque.begin() + i + 3, copied);
    const std::valarray<int> scaled = all.weights * i + all.weights;
    out[i] = sum + copied[2] + scaled.sum() +
             static_cast<int>(std::count(all.mask.begin(), all.mask.end(), true) +
                              (std::ranges::lower_bound(all.deque, i) - all.deque.begin()));
  });
}

TEST(Containers, SequencesKeepTheirOrder) {
  Sequences all;
  all.forces.push_back(std::make_unique<Spring>());
  all.forces.push_front(std::make_unique<Drag>());
  all.byId = {{0, std::make_shared<Drag>()}, {1, std::make_shared<Spring>()}};
  for (int i = 0; i < 1000; ++i) {
    all.deque.push_front(500 - i);
    all.mask.push_back(i % 3 == 0);
  }
  all.chain = {4, 5};
  all.weights = {1, 2, 3};
  expectSameOutput<walk>(300, all);
}

INLAY_ENTRY_POINT void scale(std::deque<int>& deque, std::map<int, std::vector<int>>& rows,
                             std::valarray<int>& sums) {
  parallel_for(deque.size(), [&](size_t i) { deque[i] *= 2; });
  parallel_for(3, [&](int i) { sums[i] = ++rows[i][1]; });
}

TEST(Containers, ElementsMayBeWritten) {
  std::deque<int> deque(1000, 3);
  std::map<int, std::vector<int>> rows = {{0, {1, 2}}, {1, {3, 4}}, {2, {5, 6}}};
  std::valarray<int> sums(3);
  launch<scale>(deque, rows, sums);
  EXPECT_EQ(deque, std::deque<int>(1000, 6));
  EXPECT_EQ(rows[2], (Ints{5, 7}));
  EXPECT_EQ(sums.sum(), 15);
  EXPECT_TRUE(inlay::verify<scale>(deque, rows, sums));
  rows.erase(1);
  EXPECT_THAT(errorOf([&] { launch<scale>(deque, rows, sums); }),
              ContainsRegex("containers_test.cpp:[0-9]+: a key is not in the map"));
}

INLAY_ENTRY_POINT void shift(const std::deque<int>& in, std::deque<int>& out) {
  parallel_for(out.size() - 1, [&](size_t i) { out[i + 1] = in[i] + 1; });
}

TEST(Containers, OneThatIsPassedTwiceIsOne) {
  std::deque<int> deque(2000);
  launch<shift>(deque, deque);
  EXPECT_EQ(deque.back(), 1999);
}

INLAY_ENTRY_POINT int makeOwn(const std::map<int, int>& given, int key) {
  static const std::map<int, int> kTable = {{3, 30}, {1, 10}, {3, 31}, {2, 20}};
  const std::unordered_multiset<int> bag = {5, 1, 5, 2};
  std::map<int, int> copy;
  copy = given;
  copy[1] += 100;
  std::vector<bool> isSeen(10);
  isSeen[key] = isSeen[9] = true;
  isSeen.back().flip();
  isSeen.push_back(isSeen[key]);
  for (auto bit : isSeen) bit = !bit;
  return kTable.at(key) + copy.at(1) + given.at(1) +
         static_cast<int>(bag.count(5) + std::count(isSeen.begin(), isSeen.end(), true));
}

TEST(Containers, DeviceCodeCopiesThemAndMakesThemFromBraces) {
  EXPECT_SAME_RESULT(makeOwn, (std::map<int, int>{{1, 2}}), 3);
}

struct Table {
  Ints values;
};
struct Choices {
  std::optional<Ints> samples;
  std::optional<std::string> label;
  std::vector<std::variant<std::monostate, Table, double, std::list<int>, std::optional<Table>>> parts;
};

INLAY_ENTRY_POINT void choose(const Choices& choices, Out out) {
  parallel_for(choices.parts.size(), [&](size_t i) {
    const auto& part = choices.parts[i];
    int value = (choices.samples ? choices.samples->at(1) : -1) + (choices.label == "on" ? 100 : 0);
    if (const auto* table = std::get_if<Table>(&part)) value += table->values[1];
    if (part.index() == 2) value += static_cast<int>(std::get<2>(part));
    if (part.index() == 3) value += std::get<3>(part).back();
    if (part.index() == 4 && std::get<4>(part)) value += std::get<4>(part)->values[0];
    out[i] = value;
  });
}

TEST(Containers, AnOptionalOrAVariantTakesWhatItHolds) {
  Choices choices{
      {},
      "on",
      {{}, Table{{1, 2}}, 30.0, std::list{4, 5}, std::optional<Table>(), std::optional(Table{{6}})}};
  expectSameOutput<choose>(6, choices);
  choices.samples = {7, 8};
  choices.label.reset();
  expectSameOutput<choose>(6, choices);
}

struct Material {
  std::string name = "steel";
  std::map<std::string, std::string> notes;
  int density = 8;
};

INLAY_ENTRY_POINT void heavier(const std::vector<Material>& materials, Out out) {
  parallel_for(out.size(), [&](size_t i) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the copy is the point
    Material own = materials[i % materials.size()];
    Material other;
    other = own;
    other.density += static_cast<int>(i);
    out[i] = own.density + other.density;
  });
}

TEST(Containers, AMemberThatIsOnlyCopiedTakesNoHeap) {
  expectSameOutput<heavier>(10, std::vector<Material>{{std::string(100'000, 'x'), {{"a", "b"}}, 3}, {}});
}

INLAY_ENTRY_POINT int valueOf(const std::map<const Table*, int>& values, const Table* key) {
  return values.at(key);
}

TEST(Containers, PointersKeepTheirOrderAsKeys) {
  const std::vector<Table> tables(20);
  std::map<const Table*, int> values;
  for (const Table& table : tables) values.emplace(&table, values.size());
  EXPECT_SAME_RESULT(valueOf, values, &tables[13]);
}

INLAY_ENTRY_POINT void countResidual(std::map<std::string, int>& counts, std::string& word) {
  const std::string other = "ab";
  counts["residual"] += 1;
  word[0] = other[1];
}

TEST(Strings, MayBeShortAndWrittenBesideTheDevicesOwn) {
  std::map<std::string, int> counts = {{"residual", 1}};
  std::string word = "cat";
  inlay::launch<countResidual>(counts, word);
  EXPECT_EQ(counts.at("residual"), 2);
  EXPECT_EQ(word, "bat");
}
