// Overloaded &&, comma, ->, * and & are ordinary calls: no short circuit, no built-in meaning.
// flat
#include <inlay/inlay.hpp>

struct Flag {
  bool on;
  Flag operator&&(Flag other) const { return {on && other.on}; }
  Flag operator!() const { return {!on}; }
  int operator,(int n) const { return n + 100; }
};

struct Item {
  int value;
  int operator&() const { return 77; }
  int doubled() const { return value * 2; }
};

struct Pointer {
  Item* item;
  Item* operator->() const { return item; }
  Item& operator*() const { return *item; }
};

struct Proxy {
  Pointer inner;
  Pointer operator->() const { return inner; }
};

Flag counted(long long& calls) { return {++calls > 0}; }
Item& larger(Item& a, Item& b) {
  if (a.value > b.value) return a;
  return b;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = (!(Flag{false} && counted(out[1]))).on;
  out[2] = (Flag{true}, 5);
  Item items[2] = {{4}, {9}};
  const Proxy proxy{{items}};
  proxy->value += 1;
  out[3] = proxy->doubled() + &*proxy.inner;
  larger(items[0], items[1]).value = 1;
  out[4] = items[1].value;
}
