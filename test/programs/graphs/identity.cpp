// Two ways to one of the host's objects give equal pointers, or else the launch is refused.
#include <inlay/runtime.hpp>

#include <string_view>

struct Item {
  const Item* next;
  int count;
};

struct Queue {
  const Item* head;
  const Item* tail;
};

INLAY_ENTRY_POINT int sumBetween(const Queue& queue, const Item& marked) {
  int sum = 0;
  for (const Item* item = queue.head; item != queue.tail; item = item->next)
    sum += item == &marked ? 100 : item->count;
  return sum;
}

struct Weight {
  virtual ~Weight() = default;
  virtual int of() const { return 2; }
};

struct Chain {
  virtual ~Chain() = default;
  virtual int total() const { return weight->of() + (next != nullptr ? next->total() : 0); }
  const Chain* next = nullptr;
  const Weight* weight = nullptr;
};

INLAY_ENTRY_POINT int both(const Chain* first, const Chain* second) {
  return first == second ? 0 : first->total() + second->total();
}

template <class Launch>
bool isRefused(const Launch& launch, std::string_view why) {
  try {
    launch();
  } catch (const inlay::Error& error) {
    return std::string_view(error.what()).find(why) != std::string_view::npos;
  }
  return false;
}

int main() {
  const Item fourth{nullptr, 8};
  const Item third{&fourth, 4};
  const Item second{&third, 2};
  const Item first{&second, 1};
  const Queue queue{&first, &fourth};
  if (inlay::launch<sumBetween>(queue, second) != sumBetween(queue, second)) return 1;

  const Weight weight;
  Chain chain;
  chain.weight = &weight;
  const Chain other = chain;
  if (inlay::launch<both>(&chain, &other) != both(&chain, &other)) return 2;
  return isRefused([&] { inlay::launch<both>(&chain, &chain); }, "lead to one object") ? 0 : 3;
}
