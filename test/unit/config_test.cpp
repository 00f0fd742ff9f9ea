#include "config/config.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "config/config_name.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

struct Parsed {
  explicit Parsed(std::string text) : file{"inlay.yaml", std::move(text)} {
    Diagnostics diagnostics(messages);
    config = config::parse(file, diagnostics);
  }
  SourceFile file;
  std::ostringstream messages;
  config::Config config;
};

TEST(Config, ReadsBindingsWithTheirPlaces) {
  const Parsed parsed("bindings:\n  Function: NormalSum\n  Scaled::inner_: null\n");
  ASSERT_EQ(parsed.config.bindings.size(), 2U);
  const config::Text& name = parsed.config.bindings[0].classes.at(0);
  EXPECT_EQ(name.text, "NormalSum");
  EXPECT_EQ(name.location.line, 2U);
  EXPECT_EQ(name.location.column, 13U);
  EXPECT_EQ(parsed.config.bindings[1].key.text, "Scaled::inner_");
  EXPECT_TRUE(parsed.config.bindings[1].classes.empty());
}

TEST(Config, ReadsNumbersAsYamlDoes) {
  const Parsed parsed(
      "constants: {a: 010, b: -009, c: 0o10, d: 0x10, e: 0, f: 00.5, g: -.inf}\nextents: {p: 010}\n");
  std::vector<std::string> inCpp;
  std::ranges::transform(parsed.config.constants, std::back_inserter(inCpp),
                         [](const config::Pair& pair) { return pair.value.text; });
  EXPECT_EQ(join(inCpp), "10, -9, 010, 0x10, 0, 00.5, -__builtin_inf()");
  EXPECT_EQ(parsed.config.extents.at(0).value.text, "10");
}

TEST(Config, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {"\xEF\xBB\xBF"
                           "bindings:\r\n  A: B\r\n",
                           R"({"bindings": {"A": "B"}})", "---\n# caf\xC3\xA9\nbindings: {A: 'B'}  \n\n"}) {
    const Parsed parsed(text);
    EXPECT_EQ(parsed.messages.str(), "") << text;
    ASSERT_EQ(parsed.config.bindings.size(), 1U) << text;
    EXPECT_EQ(parsed.config.bindings[0].key.text, "A");
    EXPECT_EQ(parsed.config.bindings[0].classes.at(0).text, "B");
  }
}

TEST(Config, AnEmptyFileOrSectionSaysNothing) {
  for (const char* text : {"", "# nothing yet\n", "bindings:\nentry_points:\n"}) {
    EXPECT_EQ(Parsed(text).messages.str(), "") << text;
  }
}

TEST(Config, ReportsEveryFault) {
  const std::string messages = Parsed("bindngs: {}\nreplace: [a]\nreplace: {}\n").messages.str();
  EXPECT_NE(messages.find("inlay.yaml:1:1: error: unknown key 'bindngs'; did you mean 'bindings'?"),
            std::string::npos);
  EXPECT_NE(messages.find("error: expected entries of the form 'key: value'"), std::string::npos);
  EXPECT_NE(messages.find("inlay.yaml:3:1: error: duplicate key 'replace'"), std::string::npos);
}

TEST(ConfigName, SplitsOutsideBrackets) {
  const auto name = splitName("::ns::Box<a::B, 3>::get<int>(const c::D&) const").value();
  EXPECT_EQ(name.scope, "ns::Box<a::B, 3>");
  EXPECT_EQ(name.last, "get");
  EXPECT_EQ(name.arguments, "<int>");
  EXPECT_EQ(name.signature, "(const c::D&) const");
}

TEST(ConfigName, KnowsOperators) {
  EXPECT_EQ(splitName("Vec::operator ()(int)").value().last, "operator()");
  EXPECT_EQ(splitName("Vec::operator ()(int)").value().signature, "(int)");
  EXPECT_EQ(splitName("operator<(Vec, Vec)").value().last, "operator<");
}

TEST(ConfigName, RefusesWhatIsNoName) {
  for (const char* text : {"", "A; int x", "A<B", "A)", "\"A\"", "A // B"})
    EXPECT_FALSE(splitName(text)) << text;
}

TEST(Text, StaysTextInGeneratedCode) {
  EXPECT_EQ(stringLiteral(std::string("a\"\\\n\0"
                                      "1\xC3",
                                      7)),
            R"("a\"\\\n\0001\303")");
  EXPECT_EQ(commentText("one\ntwo \\ "), "one two");
}

}  // namespace
}  // namespace inlay
