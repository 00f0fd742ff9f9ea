// An interpreter whose scopes are locals that point to each other, and whose guards evaluate on the way out.
#include <inlay/runtime.hpp>

struct Scope;
struct Environment {
  const Scope* top = nullptr;
  int log = 0;
};

struct Node {
  virtual ~Node() = default;
  virtual int run(Environment& environment) const = 0;
};

struct Entry {
  explicit Entry(Environment& environment) : environment(environment) { ++environment.log; }
  ~Entry() { environment.log *= 2; }
  Environment& environment;
};

struct Scope : Entry {
  Scope(Environment& environment, const Node* value, const Node* atExit)
      : Entry(environment), parent(environment.top), value(value), atExit(atExit) {
    environment.top = this;
  }
  ~Scope() {
    environment.top = parent;
    if (atExit != nullptr) environment.log += atExit->run(environment);
  }
  const Scope* parent;
  const Node* value;
  const Node* atExit;
};

struct Number : Node {
  explicit Number(int value) : value(value) {}
  int run(Environment& /*environment*/) const override { return value; }
  int value;
};

struct SumOfScopes : Node {
  int run(Environment& environment) const override {
    int sum = 0;
    for (const Scope* scope = environment.top; scope != nullptr; scope = scope->parent)
      sum = 10 * sum + scope->value->run(environment);
    return sum;
  }
};

struct Let : Node {
  Let(const Node* value, const Node* body, const Node* atExit) : value(value), body(body), atExit(atExit) {}
  int run(Environment& environment) const override {
    const Scope scope(environment, value, atExit);
    return body->run(environment);
  }
  const Node* value;
  const Node* body;
  const Node* atExit;
};

struct Cursor {
  explicit Cursor(const Node* node) : self(this), node(node) {}
  const Cursor* self;
  const Node* node;
};

INLAY_ENTRY_POINT int evaluate(const Node& program) {
  Environment environment;
  const Cursor cursor(&program);
  const int value = cursor.self->node->run(environment);
  return 1000 * value + environment.log;
}

struct Link {
  const Link* next;
  const Node* node;
};

// Locals that copy the host's links, and lead to those or to each other.
int reversed(const Link* rest, const Link* done, Environment& environment) {
  if (rest != nullptr) {
    Link copy = *rest;
    copy.next = done;
    return reversed(rest->next, &copy, environment);
  }
  int digits = 0;
  for (; done != nullptr; done = done->next) digits = 10 * digits + done->node->run(environment);
  return digits;
}

INLAY_ENTRY_POINT int splice(const Link* links) {
  Environment environment;
  return reversed(links, links, environment);
}

int main() {
  const Number three(3);
  const Number seven(7);
  const SumOfScopes sum;
  const Let inner(&seven, &sum, &sum);
  const Let outer(&three, &inner, nullptr);
  const Link last{nullptr, &seven};
  const Link first{&last, &three};
  return inlay::launch<evaluate>(outer) == evaluate(outer) && inlay::launch<splice>(&first) == splice(&first)
             ? 0
             : 1;
}
