// Arrays that a kernel does not read are not copied in.
#include <numeric>

#include "kernels.hpp"
#include "launch/registry.hpp"
#include "marshal/placement.hpp"

namespace inlay::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr glue::Module kModule{.name = "copies.cu", .text = INLAY_TEST_PREAMBLE R"(
KERNEL fillWithSum(Span<const int> sized, Span<int> out, Span<const int> in) {
  int sum = sized.size;
  for (size_t i = 0; i < in.size; ++i) sum += in.data[i];
  for (size_t i = 0; i < out.size; ++i) out.data[i] = sum;
}
)"};

using In = std::span<const int>;
using Out = std::span<int>;
void fillWithSum(In, Out, In) { neverCalled(); }

const Layout* const kInt = bytes<int>();
const bool kDefined =
    define<fillWithSum>(kModule, {{"fillWithSum",
                                   {{"sized", sequence<In>({.unread = true}, kInt), false},
                                    {"out", sequence<Out>({.written = true, .unread = true}, kInt), false},
                                    {"in", sequence<In>({}, kInt), false}}}});

using Stretch = std::pair<std::size_t, std::size_t>;  // offset and count

class Unread : public testing::TestWithParam<std::size_t> {
 protected:
  Unread() { std::ranges::fill(values, 1); }

  /// Checks a launch on these stretches of `values`, counted in units, and returns what a GPU would be sent.
  std::vector<Stretch> copiedIn(Stretch sizedAt, Stretch outAt, Stretch inAt) {
    const auto at = [&](Stretch where) {
      return Out(values).subspan(where.first * unit, where.second * unit);
    };
    const In sized = at(sizedAt);
    const Out out = at(outAt);
    const In in = at(inAt);
    std::vector<int> expected = values;
    std::fill_n(expected.begin() + (out.data() - values.data()), out.size(),
                std::accumulate(in.begin(), in.end(), static_cast<int>(sized.size())));
    launch<fillWithSum>(sized, out, in);
    EXPECT_TRUE(values == expected);
    std::ranges::fill(values, 1);

    const glue::EntryPoint& entry = runtime::findEntryPoint(glue::keyOf(&fillWithSum));
    const detail::HostArgument arguments[] = {{&sized}, {&out}, {&in}};
    std::vector<Stretch> copies;
    const runtime::Placement placement =
        place(runtime::takeSnapshot(entry, entry.kernels[0], arguments), runtime::PlainRanges::Move);
    for (const runtime::Copy& copy : placement.copiesIn)
      copies.emplace_back((reinterpret_cast<const int*>(copy.host) - values.data()) / unit,
                          copy.size / 4 / unit);
    return copies;
  }

  std::size_t unit = GetParam();
  std::vector<int> values = std::vector<int>(10 * unit);
};

TEST_P(Unread, AnArrayIsCopiedInOnlyIfSomeAliasIsRead) {
  EXPECT_THAT(copiedIn({0, 2}, {3, 4}, {9, 0}), IsEmpty());
  EXPECT_THAT(copiedIn({0, 8}, {3, 4}, {9, 0}), IsEmpty());
  EXPECT_THAT(copiedIn({0, 1}, {2, 3}, {6, 2}), ElementsAre(Stretch{6, 2}));
  EXPECT_THAT(copiedIn({2, 3}, {2, 3}, {2, 3}), ElementsAre(Stretch{2, 3}));
  EXPECT_THAT(copiedIn({0, 0}, {4, 2}, {0, 10}), ElementsAre(Stretch{0, 10}));
  // A pointer may step from what is read to the rest of its array.
  EXPECT_THAT(copiedIn({0, 0}, {0, 10}, {4, 2}), ElementsAre(Stretch{0, 10}));
  EXPECT_THAT(copiedIn({0, 9}, {1, 4}, {3, 5}), ElementsAre(Stretch{0, 9}));
  EXPECT_THAT(copiedIn({0, 0}, {3, 5}, {1, 2}), ElementsAre(Stretch{1, 7}));
}

TEST_P(Unread, AResidentIsCopiedForTheArgumentsThatPointIntoIt) {
  int sum[1] = {};
  launch<fillWithSum>(Resident(values), sum, In(values).first(3));
  EXPECT_EQ(sum[0], static_cast<int>(values.size()) + 3);
}

INSTANTIATE_TEST_SUITE_P(StagedAndLarge, Unread, testing::Values(1, 20'000));

}  // namespace
}  // namespace inlay::test
