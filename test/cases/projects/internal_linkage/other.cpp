static int helper(int x) { return x * 100; }
static const int kTable[] = {7, 8};

namespace {
struct State {
  double a = 0.5, b = 4;
  int get() const { return static_cast<int>(a * b); }
};
}  // namespace

int fromOther(int i) { return helper(kTable[i]) + State().get(); }
