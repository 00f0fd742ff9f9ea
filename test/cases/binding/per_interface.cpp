// Two interfaces, each bound once for all its uses.
// bind: Algorithm=Doubler
// bind: Function=Squares
// flat
#include <inlay/inlay.hpp>

#include <memory>

struct Function {
  virtual ~Function() = default;
  virtual int sum(int n) const = 0;
};

struct Plain : Function {
  int sum(int n) const override { return n * (n + 1) / 2; }
};

struct Squares : Function {
  int sum(int n) const override {
    int total = 0;
    for (int i = 1; i <= n; ++i) total += i * i;
    return total;
  }
};

struct Algorithm {
  virtual ~Algorithm() = default;
  virtual void run(long long* out) const = 0;
};

class Doubler : public Algorithm {
 public:
  void run(long long* out) const override {
    for (int i = 0; i < 4; ++i) out[i] = 2 * shared_->sum(i) + owned_.get()->sum(i + 1);
  }

 private:
  std::shared_ptr<Function> shared_ = std::make_shared<Squares>();
  std::unique_ptr<const Function> owned_ = std::make_unique<Squares>();
};

INLAY_ENTRY_POINT void probe(const Algorithm& algorithm, long long* out) { algorithm.run(out); }
