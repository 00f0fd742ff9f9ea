#include "specialise/specialise.hpp"

#include "ir/serialise.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

using Serialise = Trees;

TEST_F(Serialise, GivesTheSameTreeBack) {
  Variable* x = program.parameter("x", integer);
  Function* twice = function("twice", integer, {x});
  twice->body = {returning(sum(read(x), call(twice, {number(-7)})))};
  Variable* k = local("k");
  entry().body = countingLoop(k, number(3), {program.store(element(read(k)), call(twice, {read(k)}))});
  const std::string bytes = serialise(kernel(), CallGraph(kernels).functions());
  const std::string before = printed(entry()) + printed(*twice);

  kernel() = deserialiseKernel(program, bytes);
  const CallGraph graph(kernels);
  EXPECT_NE(graph.functions()[0], twice);
  EXPECT_EQ(printed(entry()) + printed(*graph.functions()[0]), before);
  EXPECT_EQ(entry().location.brief(), "a.cpp:1");
}

TEST_F(Serialise, RefusesAnotherVersion) {
  PortableKernel portable;
  portable.recursionLimit = 9;
  std::string bytes = serialise(portable);
  EXPECT_EQ(deserialisePortable(bytes).recursionLimit, 9U);
  bytes.replace(0, bytes.find('\n'), "0.0.1-old");
  try {
    deserialisePortable(bytes);
    ADD_FAILURE();
  } catch (const std::runtime_error& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("its serialised tree has version 0.0.1-old, but"));
  }
}

/// The entry point's first parameter is a Span of floats.
class Specialise : public Trees {
 protected:
  std::string specialisedFor(const std::vector<float>& weights) {
    const Type* real = program.floatingType(32);
    Record* span = program.record("Span", {{"data", program.pointerTo(real)}, {"size", integer}});
    Variable* list = program.parameter("weights", program.qualified(program.typeOf(span), true));
    const auto part = [&](std::size_t i) { return program.load(program.member(at(list), span->fields[i])); };
    Variable* k = local("k");
    Expr* weight = program.convert(program.load(program.index(part(0), read(k))), integer);
    entry().body = countingLoop(k, part(1), {program.store(element(read(k)), weight)});
    entry().parameters = {list, out};
    kernel().arguments = {{list, list}, {out, out}};

    const std::array<int, 4> image = {0, 0, static_cast<int>(weights.size()), 0};
    const LiveLink link{0, 1, 0};
    const LiveGraph graph{
        {{256, std::as_bytes(std::span(image)).data(), 1, sizeof(image), 1, false, {&link, 1}},
         {512, std::as_bytes(std::span(weights)).data(), weights.size(), sizeof(float), 2, true}},
        {0},
        [](std::uint32_t, std::size_t) { return "weights"; }};
    KernelSpecialiser specialiser(program, kernels, graph);
    table = specialiser.finish(CallGraph(kernels));
    return printed(entry());
  }

  FilledTable table;
};

TEST_F(Specialise, UnrollsALoopOverAFewValues) {
  EXPECT_EQ(specialisedFor({1.5f, 2.5f}), R"({
  out[0] = values.weights1;
  out[1] = values.weights2;
}
)");
  EXPECT_EQ(entry().parameters.size(), 1U);
  EXPECT_EQ(table.bytes.size(), 2 * sizeof(float));
  EXPECT_FALSE(table.leadsToGraph);
}

TEST_F(Specialise, LeavesManyValuesAsData) {
  EXPECT_EQ(specialisedFor(std::vector<float>(99)), R"({
  for (int k = 0; k < 99; ++k) out[k] = values.weights1[k];
}
)");
  EXPECT_TRUE(table.leadsToGraph);
}

TEST(IndentCode, BreaksLongLinesAndIndentsCases) {
  const std::string word(60, 'a');
  EXPECT_EQ(indentCode("switch (x) {\ncase 1:\nf(" + word + ", g(" + word + ", 1));\n}\n", true),
            "switch (x) {\n  case 1:\n    f(" + word + ",\n        g(" + word + ", 1));\n}\n");
  const std::string message = "\"" + word + ", " + word + ", " + word + "\");\n";
  EXPECT_EQ(indentCode("f(" + word + ", " + message, true), "f(" + word + ",\n    " + message);
}

}  // namespace
}  // namespace inlay
