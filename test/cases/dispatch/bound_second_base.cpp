// A bound class whose interface is its second base, calling across to the first.
// bind: Scorer=Combined
// flat
#include <inlay/inlay.hpp>

struct Weights {
  virtual ~Weights() = default;
  virtual int weight(int i) const { return i; }
  int doubled(int i) const { return 2 * weight(i); }
};

struct Scorer {
  virtual ~Scorer() = default;
  virtual int score(int i) const = 0;
};

struct Combined : private Weights, Scorer {
  int weight(int i) const override { return i * i; }
  int score(int i) const override { return doubled(i) + 1; }
};

INLAY_ENTRY_POINT void probe(const Scorer& scorer, long long* out) { out[0] = scorer.score(5); }
