// Runs the .cu of one of test/cases on the device, and prints what its ordinary call does.
#include <inlay/runtime.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "system.hpp"

int main(int argc, char** argv) try {
  if (argc != 2) throw inlay::Error("usage: run_case FILE.cu");
  const bool isParallel = inlay::runtime::readFile(argv[1]).find("INLAY_FOR") != std::string::npos;
  inlay::Buffer<long long> out(std::vector<long long>(32));
  inlay::StandaloneKernel(argv[1], "probe")(isParallel ? inlay::Grid{2, 32} : inlay::Grid{1, 1}, out);
  for (int i = 0; const long long value : out.toVector()) std::printf("\nout[%d] = %lld", i++, value);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
