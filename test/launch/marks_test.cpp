// Pointers that kernels only compare or overwrite, and behind which there may be no object.
#include <sys/mman.h>

#include "compare.hpp"

using inlay::Resident;

struct Label {
  std::vector<int> digits;
};

struct Selection {
  const int* number;
  const Label* label;
};

INLAY_ENTRY_POINT int countSelected(std::span<const Selection> all) {
  int count = 0;
  for (const Selection& one : all) count += (one.number == all[0].number) + 10 * (one.label == all[0].label);
  return count;
}

TEST(Marks, AreNotFollowed) {
  void* forbidden = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto* numbers = static_cast<const int*>(forbidden);
  const auto* labels = static_cast<const Label*>(forbidden) + 8;
  const std::vector<Selection> all = {{numbers, labels}, {numbers + 1, labels}, {numbers, labels + 1}};
  EXPECT_EQ(launch<countSelected>(Resident(all)), countSelected(all));
  munmap(forbidden, 4096);
}

INLAY_ENTRY_POINT int readSelected(const Selection& selection, const int* number) {
  return selection.number == number ? *number : 0;
}

TEST(Marks, LeadToAnotherArgument) {
  const Ints numbers = {1, 2, 3};
  const Selection selection{&numbers[1], nullptr};
  const Resident resident(selection);
  for (const int i : {0, 1, 2, 1})
    EXPECT_EQ(launch<readSelected>(resident, &numbers[i]), readSelected(selection, &numbers[i]));
}

INLAY_ENTRY_POINT int findLabel(const Selection& selection, std::span<const Label> labels) {
  for (const Label& label : labels) {
    if (&label == selection.label) return label.digits[1];
  }
  return selection.label == labels.data() + labels.size() ? -1 : 0;
}

TEST(Marks, LeadToObjectsThatAnotherPathReads) {
  const std::vector<Label> labels = {{{0, 10}}, {{0, 20}}, {{0, 30}}, {{0, 40}}};
  const std::span some = std::span(labels).first(2);
  for (const Label& label : labels) {
    const Selection selection{nullptr, &label};
    EXPECT_SAME_RESULT(findLabel, selection, some);
  }
  const Selection selection{nullptr, &labels[1]};
  EXPECT_THAT(errorOf([&] { launch<findLabel>(Resident(selection), labels); }),
              HasSubstr("compares the address"));
  EXPECT_THAT(errorOf([&] { launch<findLabel>(Resident(selection), Resident(labels)); }),
              HasSubstr("shares objects"));
}

struct Menu {
  std::vector<Label> labels;
  const Label* chosen;
  const Label* hovered;
};

INLAY_ENTRY_POINT int readChosen(const Menu& menu) {
  for (const Label& label : menu.labels) {
    if (&label == menu.chosen) return label.digits[1];
  }
  return 0;
}

INLAY_ENTRY_POINT int readHovered(const Menu& menu) {
  return menu.hovered == menu.labels.data()
             ? menu.labels[0].digits[1] + static_cast<int>(menu.hovered->digits.size())
             : 0;
}

TEST(Marks, LeadToObjectsOfTheirOwnResident) {
  Menu menu{{{{0, 10}}, {{0, 20}}}, nullptr, nullptr};
  menu.chosen = &menu.labels[1];
  menu.hovered = menu.labels.data();
  EXPECT_EQ(launch<readChosen>(Resident(menu)), 20);
  EXPECT_THAT(errorOf([&] { launch<readHovered>(Resident(menu)); }), HasSubstr("lead to one object"));
}

INLAY_ENTRY_POINT bool isSelected(const Selection& selection, const int* number) {
  return selection.number == number;
}

TEST(Marks, EqualAnotherArgumentsMark) {
  const Ints numbers(2);
  const Selection selection{&numbers[1], nullptr};
  const Resident resident(selection);
  EXPECT_FALSE(launch<isSelected>(resident, numbers.data()));
  EXPECT_TRUE(launch<isSelected>(resident, &numbers[1]));
}

INLAY_ENTRY_POINT int isAtEnd(const Selection& selection, In table) {
  return selection.number == table.data() + table.size() ? table[0] : -1;
}

TEST(Marks, AtTheEndOfAnotherArgumentAreRefused) {
  const Ints table = {7, 8};
  const Selection selection{table.data() + 2, nullptr};
  EXPECT_EQ(launch<isAtEnd>(selection, table), 7);
  EXPECT_THAT(errorOf([&] { launch<isAtEnd>(Resident(selection), table); }), HasSubstr("lies partly in"));
  EXPECT_THAT(errorOf([&] { launch<isAtEnd>(Resident(selection), Resident(table)); }),
              HasSubstr("shares objects with"));
}

struct Window {
  const int* end;
  In numbers;
};

INLAY_ENTRY_POINT void copyIfWhole(const Window& window, Out out) {
  if (window.end == window.numbers.data() + window.numbers.size()) out[0] = window.numbers[1];
}

TEST(Marks, AtTheEndOfTheGraphsArrayDoNotClaimWhatFollows) {
  Ints both = {1, 2, 0, 0};
  const Window window{&both[2], In(both).first(2)};
  launch<copyIfWhole>(Resident(window), Out(both).last(2));
  EXPECT_EQ(both[2], 2);
}

INLAY_ENTRY_POINT void advanceLabels(Menu& menu) {
  for (Label& label : menu.labels) ++label.digits[1];
}

INLAY_ENTRY_POINT int readGiven(const Menu& menu, const Label* given) {
  for (const Label& label : menu.labels) {
    if (&label == given) return label.digits[1];
  }
  return given == menu.labels.data() + menu.labels.size() ? -1 : 0;
}

TEST(Marks, OfAnotherArgumentLeadIntoAResidentAlsoOnceItIsWritten) {
  Menu menu{{{{0, 10}}, {{0, 20}}}, nullptr, nullptr};
  const Label stranger;
  Resident resident(menu);
  for (int steps = 0; steps < 2; ++steps) {
    EXPECT_EQ(launch<readGiven>(resident, &menu.labels[1]), 20 + steps);
    EXPECT_EQ(launch<readGiven>(resident, menu.labels.data() + 2), -1);
    EXPECT_EQ(launch<readGiven>(resident, &stranger), 0);
    launch<advanceLabels>(resident);
  }
}

TEST(Marks, LetKernelsShareAnUpload) {
  Menu menu{{{{0, 10}}, {{0, 20}}}, nullptr, nullptr};
  menu.chosen = &menu.labels[1];
  Resident resident(menu);
  testing::internal::CaptureStderr();
  for (int steps = 1; steps < 3; ++steps) {
    launch<advanceLabels>(resident);
    EXPECT_EQ(launch<readChosen>(resident), 20 + steps);
  }
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::Not(HasSubstr("cannot share")));
}

INLAY_ENTRY_POINT int readAndAdvance(Menu& menu, const Label* given) {
  for (Label& label : menu.labels) {
    if (&label == given) return ++label.digits[1];
  }
  return 0;
}

TEST(Marks, OfAnotherArgumentLeadIntoAResidentThatTheSameKernelWrites) {
  Menu menu{{{{0, 10}}, {{0, 20}}}, nullptr, nullptr};
  Resident resident(menu);
  EXPECT_EQ(launch<readAndAdvance>(resident, &menu.labels[1]), 21);
  EXPECT_EQ(launch<readAndAdvance>(resident, &menu.labels[1]), 22);
}

INLAY_ENTRY_POINT bool isBefore(const Selection& selection, const int* number) {
  return number < selection.number;
}

INLAY_ENTRY_POINT int countBefore(const Ints& numbers, const int* end) {
  int count = 0;
  for (const int& number : numbers) count += &number < end ? number : 0;
  return count;
}

TEST(Marks, KeepTheirOrderOrAreRefused) {
  const Ints numbers = {1, 2, 4};
  const Selection selection{&numbers[1], nullptr};
  for (const int& number : numbers) {
    EXPECT_SAME_RESULT(isBefore, selection, &number);
    EXPECT_EQ(launch<countBefore>(Resident(numbers), &number), countBefore(numbers, &number));
  }
  EXPECT_THAT(errorOf([&] { launch<isBefore>(Resident(selection), &numbers[2]); }),
              HasSubstr("does not keep their order"));
}

struct Chain {
  int value = 1;
  Chain* parent = nullptr;
};

struct Chains {
  std::vector<Chain> all;
  Chain* chosen = nullptr;
};

struct Pointing {
  Chain* at;
};

INLAY_ENTRY_POINT void chooseFirst(Chains& chains) { chains.chosen = chains.all.data(); }
INLAY_ENTRY_POINT void point(Chains& chains, Pointing& pointing) { pointing.at = chains.chosen; }
INLAY_ENTRY_POINT bool pointsAtLast(const Chains& chains, const Pointing& pointing) {
  return pointing.at != chains.chosen && pointing.at == &chains.all[1];
}

TEST(Marks, IntoAnotherResidentAreRefused) {
  Chains chains{std::vector<Chain>(2)};
  Pointing pointing{&chains.all[1]};
  Resident first(chains);
  Resident second(pointing);
  launch<chooseFirst>(first);
  EXPECT_THAT(errorOf([&] { launch<point>(first, second); }), HasSubstr("put both into one Resident"));
  EXPECT_THAT(errorOf([&] { launch<pointsAtLast>(first, second); }), HasSubstr("shares objects"));
}

INLAY_ENTRY_POINT int readPicked(const Menu& menu, const Selection& selection) {
  for (const Label& label : menu.labels) {
    if (&label == selection.label) return label.digits[1];
  }
  return 0;
}

TEST(Marks, IntoAnotherResidentAreRefusedAlsoOnceKernelsShareItsUpload) {
  Menu menu{{{{0, 10}}, {{0, 20}}}, nullptr, nullptr};
  const Label stranger;
  const Selection inside{nullptr, &menu.labels[1]};
  const Selection outside{nullptr, &stranger};
  Resident resident(menu);
  testing::internal::CaptureStderr();
  launch<advanceLabels>(resident);
  EXPECT_EQ(launch<readPicked>(resident, Resident(outside)), 0);
  EXPECT_THAT(errorOf([&] { launch<readPicked>(resident, Resident(inside)); }), HasSubstr("shares objects"));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::Not(HasSubstr("cannot share")));
}
