// Vectors that device code makes: they grow, nest, are returned and copied, and give their memory back.
// config: heap_per_thread: 4096
#include <inlay/inlay.hpp>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

long long hashOf(std::span<const int> values) {
  long long hash = values.size();
  for (const int value : values) hash = (hash * 31 + value) % 1000003;
  return hash;
}

std::vector<int> squares(int count) {
  std::vector<int> found;
  for (int i = 0; i < count; ++i) found.push_back(i * i);
  return found;
}

struct Path {
  std::vector<int> steps;
  int id = 0;
  Path(int count, int id) : steps(count, id), id(id) {}
};

struct Alive {
  long long* count;
  explicit Alive(long long* count) : count(count) { ++*count; }
  Alive(const Alive& other) : count(other.count) { ++*count; }
  Alive& operator=(const Alive&) = default;
  ~Alive() { --*count; }
};

struct Term {
  virtual int at(int x) const = 0;
};
struct Twice : Term {
  int at(int x) const override { return 2 * x; }
};
struct Next : Term {
  int at(int x) const override { return x + 1; }
};

int leaves(std::vector<int> stack, int depth) {
  stack.push_back(depth);
  return depth == 0 ? std::accumulate(stack.begin(), stack.end(), 0) : leaves(stack, depth - 1) + leaves(std::move(stack), depth - 1);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const int three = out[31] + 3;
  for (int round = 0; round < 100; ++round) out[0] += hashOf(squares(round));

  std::vector<int> a = {5, 6, 7};
  std::vector<int> b(three);
  std::vector<int> c(a.begin() + 1, a.end());
  a.push_back(a[0]);
  a.insert(a.begin() + 1, 9);
  a.insert(a.end() - 1, 2, a[2]);
  a.insert(a.begin(), c.begin(), c.end());
  a.insert(a.begin() + 3, {1, 2});
  out[1] = *a.erase(a.begin() + 4) + 100 * *a.erase(a.begin(), a.begin() + 2);
  a.emplace(a.begin(), 4);
  a.pop_back();
  out[2] = hashOf(a);
  b.resize(5, 8);
  c = b;
  b.resize(2);
  b.swap(a);
  out[3] = hashOf(a) + hashOf(b) + hashOf(c);
  c.assign(three, 4);
  a = {1, 2, 3, 4};
  std::copy_if(a.begin(), a.end(), std::back_inserter(c), [](int x) { return x % 2 == 0; });
  b = std::move(c);
  out[4] = hashOf(b) + c.size() + (a == b) + (a < b);

  std::vector<std::vector<int>> rows(three, std::vector<int>(2, 1));
  for (int i = 0; i < 6; ++i) rows.push_back(squares(i));
  rows.erase(rows.begin());
  std::sort(rows.begin(), rows.end());
  for (const auto& row : rows) out[5] = out[5] * 3 + hashOf(row);

  std::vector<Path> paths;
  paths.reserve(1);
  for (int i = 0; i < 5; ++i) paths.emplace_back(i, i + 10);
  const Path last = paths.back();
  paths.clear();
  out[6] = hashOf(last.steps) + paths.empty();

  {
    std::vector<Alive> alive(2, Alive(&out[7]));
    for (int i = 0; i < 5; ++i) alive.emplace_back(&out[7]);
    alive.erase(alive.begin());
    out[8] = out[7];
  }

  const Twice twice;
  const Next next;
  std::vector<const Term*> terms;
  for (int i = 0; i < 5; ++i) terms.push_back(i % 2 == 0 ? static_cast<const Term*>(&twice) : &next);
  for (const Term* term : terms) out[9] = term->at(out[9] + 1);

  out[10] = leaves({1}, three);
}
