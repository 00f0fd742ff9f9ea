// Interfaces, however they are held, and the choice of a kernel by the live objects.
#include <memory>
#include <utility>

#include "compare.hpp"
#include "second_source.hpp"

struct Function {
  virtual ~Function() = default;
  virtual int of(int x) const = 0;
};

class Scale : public Function {
 public:
  explicit Scale(int factor) : factor_(factor) {}
  int of(int x) const override { return factor_ * x; }
  void set(int factor) { factor_ = factor; }

 private:
  std::string label_ = "never read on the device";
  int factor_;
};

class Shift : public Function {
 public:
  explicit Shift(int amount) : amount_(amount) {}
  int of(int x) const override { return x + amount_; }

 private:
  int amount_;
};

struct Negate : Function {
  int of(int x) const override { return -x; }
};

INLAY_ENTRY_POINT void tabulate(const Function& function, Out out) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = function.of(static_cast<int>(i)); });
}
INLAY_ENTRY_POINT int byPointer(const Function* function, int x) { return function->of(x); }
INLAY_ENTRY_POINT int byUnique(const std::unique_ptr<Function>& function, int x) { return function->of(x); }
INLAY_ENTRY_POINT int byShared(const std::shared_ptr<const Function>& function, int x) {
  return function->of(x);
}

TEST(Interfaces, ByReference) { expectSameOutput<tabulate>(1000, Scale(3)); }

TEST(Interfaces, ByPointer) {
  const Scale scale(4);
  EXPECT_SAME_RESULT(byPointer, &scale, 5);
}

TEST(Interfaces, BySmartPointer) {
  EXPECT_SAME_RESULT(byUnique, std::make_unique<Scale>(6), 5);
  EXPECT_SAME_RESULT(byShared, std::make_shared<Scale>(7), 5);
}

class Chain : public Function {
 public:
  Chain(std::unique_ptr<Function> first, std::shared_ptr<Function> second)
      : first_(std::move(first)), second_(std::move(second)) {}
  int of(int x) const override { return second_->of(first_->of(x)); }

 private:
  std::unique_ptr<Function> first_;
  std::shared_ptr<Function> second_;
};

class Borrowed : public Function {
 public:
  Borrowed(const Function& inner, const Function* outer, const int& bias)
      : inner_(inner), outer_(outer), bias_(bias) {}
  int of(int x) const override { return outer_->of(inner_.of(x)) + bias_; }

 private:
  const Function& inner_;
  const Function* outer_;
  const int& bias_;
};

INLAY_ENTRY_POINT int nested(const Function& function, int x) { return function.of(x); }

TEST(Interfaces, NestThroughSmartPointersReferencesAndPointers) {
  const Shift inner(2);
  const Scale outer(10);
  int bias = 300;
  const Chain chain(std::make_unique<Borrowed>(inner, &outer, bias), std::make_shared<Shift>(4000));
  EXPECT_SAME_RESULT(nested, chain, 5);
  bias = 600;
  EXPECT_SAME_RESULT(nested, chain, 5);
}

INLAY_ENTRY_POINT int applyAll(const std::vector<std::unique_ptr<Function>>& functions, int x) {
  for (const auto& function : functions) x = function->of(x) + 1;
  return x;
}

TEST(Interfaces, InAVector) {
  std::vector<std::unique_ptr<Function>> functions;
  EXPECT_SAME_RESULT(applyAll, functions, 5);
  for (const int factor : {2, 3, 4}) functions.push_back(std::make_unique<Scale>(factor));
  EXPECT_SAME_RESULT(applyAll, functions, 5);
}

struct Weighted {
  virtual ~Weighted() = default;
  virtual int weight() const { return weight_; }
  int weight_ = 70;
};

// Function is not the first base, so a reference to it is not the address of the object.
class Labelled : public Weighted, public Function {
 public:
  explicit Labelled(int offset) : offset_(offset) {}
  int weight() const override { return weight_ + 1; }
  int of(int x) const override { return weight() * x + offset_; }

 private:
  int offset_;
};

INLAY_ENTRY_POINT int secondBase(const Function& function, int x) { return function.of(x); }
INLAY_ENTRY_POINT int bothBases(const Function& function, const Labelled& labelled) {
  const Weighted& weighted = labelled;
  return function.of(weighted.weight());
}

TEST(Interfaces, WithMultipleInheritance) {
  Labelled labelled(3);
  labelled.weight_ = 20;
  EXPECT_SAME_RESULT(secondBase, labelled, 5);
  EXPECT_SAME_RESULT(bothBases, labelled, labelled);
}

class Optional : public Function {
 public:
  explicit Optional(std::unique_ptr<Function> inner) : inner_(std::move(inner)) {}
  int of(int x) const override { return inner_ ? inner_->of(x) : x + 9; }

 private:
  std::unique_ptr<Function> inner_;
};

INLAY_ENTRY_POINT int optional(const Function& function, int x) { return function.of(x); }

TEST(Interfaces, BoundToNull) {
  EXPECT_SAME_RESULT(optional, Optional(nullptr), 5);
  EXPECT_THAT(errorOf([] { launch<optional>(Optional(std::make_unique<Negate>()), 5); }),
              HasSubstr("bindings:\n  optional.function.inner_: Negate"));
}

struct Logger {
  virtual ~Logger() = default;
  virtual void log(const std::string& text) = 0;
};
struct SilentLogger : Logger {
  void log(const std::string&) override {}
};
struct FailingLogger : Logger {
  void log(const std::string& text) override { ADD_FAILURE() << text; }
};

class Pipeline {
 public:
  Pipeline(std::shared_ptr<Logger> logger, int factor, int amount)
      : logger_(std::move(logger)),
        first_(std::make_unique<Scale>(factor)),
        last_(std::make_unique<Shift>(amount)) {}

  INLAY_ENTRY_POINT int run(int x) const { return last_->of(first_->of(x)); }

 private:
  std::shared_ptr<Logger> logger_;
  std::unique_ptr<Function> first_;
  std::unique_ptr<Function> last_;
};

TEST(Interfaces, ThatAreNeverReadNeedNoBinding) {
  EXPECT_SAME_RESULT(&Pipeline::run, Pipeline(nullptr, 2, 3), 5);
  EXPECT_SAME_RESULT(&Pipeline::run, Pipeline(std::make_shared<SilentLogger>(), 4, 5), 5);
  EXPECT_SAME_RESULT(&Pipeline::run, Pipeline(std::make_shared<FailingLogger>(), 6, 7), 5);
}

namespace {

int adjust(int x) { return x - 7; }

class Hidden : public Function {
 public:
  explicit Hidden(int modulus) : modulus_(modulus) {}
  int of(int x) const override { return adjust(x % modulus_); }

 private:
  int modulus_;
};

INLAY_ENTRY_POINT int hidden(const Function& function, int x) { return function.of(x); }

}  // namespace

TEST(Classes, InAnAnonymousNamespace) { EXPECT_SAME_RESULT(hidden, Hidden(7), 40); }

class Factory {
 public:
  static std::unique_ptr<Function> make(int seed) { return std::make_unique<Product>(seed); }

 private:
  struct Step {
    int factor;
    int amount;
  };

  class Product : public Function {
   public:
    explicit Product(int seed) : steps_{{seed, 1}, {2, seed}} {}
    int of(int x) const override {
      for (const Step& step : steps_) x = x * step.factor + step.amount;
      return x;
    }

   private:
    std::vector<Step> steps_;
  };
};

INLAY_ENTRY_POINT int privateClass(const Function& function, int x) { return function.of(x); }

TEST(Classes, PrivateAndNested) { EXPECT_SAME_RESULT(privateClass, *Factory::make(3), 5); }

INLAY_ENTRY_POINT void plot(const Curve& curve, Out out) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = adjust(curve.at(static_cast<int>(i))); });
}

TEST(Classes, InASecondSource) {
  expectSameOutput<plot>(20, Polynomial({2, -3, 5}));
  expectSameOutput<plot>(20, *makeStairs(3));
}

TEST(EntryPoints, InASecondSource) {
  EXPECT_SAME_RESULT(slopeOf, Polynomial({2, -3, 5}), 4);
  EXPECT_SAME_RESULT(slopeOf, *makeStairs(5), 4);
}

TEST(LiveObjects, AreReadAtEachLaunch) {
  Scale scale(3);
  expectSameOutput<tabulate>(10, scale);
  scale.set(-8);
  expectSameOutput<tabulate>(10, scale);
}

TEST(LiveObjects, PickTheVariant) {
  std::unique_ptr<Function> function = std::make_unique<Negate>();
  EXPECT_SAME_RESULT(byUnique, function, 5);
  function = std::make_unique<Scale>(3);
  EXPECT_SAME_RESULT(byUnique, function, 5);
}

TEST(LiveObjects, ThatMatchNoKernelGetTheBindingThatWould) {
  Ints out(1);
  EXPECT_THAT(errorOf([&] { launch<tabulate>(Shift(1), out); }),
              HasSubstr("bindings:\n  tabulate.function: Shift"));

  const Scale scale(1);
  const Shift shift(1);
  const int bias = 0;
  const Chain chain(std::make_unique<Borrowed>(shift, &scale, bias), std::make_shared<Negate>());
  EXPECT_THAT(errorOf([&] { launch<nested>(chain, 1); }),
              HasSubstr("bindings:\n  nested.function.second_: Negate"));
}

TEST(LiveObjects, WithNoStateAreStillChecked) {
  expectSameOutput<tabulate>(10, Negate());
  EXPECT_THAT(errorOf([] { launch<byPointer>(nullptr, 1); }), HasSubstr("byPointer.function: null"));
}
