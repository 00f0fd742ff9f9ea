// With LD_PRELOAD, gives any program the stand-in driver. Unlike the CPU device, which works on arrays in
// place, that copies data in and out as a GPU does, and so shows whether the glue describes every read and
// write.
#include <cstdlib>
#include <iostream>

#include "play_on_cpu.hpp"

namespace inlay::test {
namespace {

struct Installer {
  Installer() {
    unsetenv("LD_PRELOAD");  // not for the compilers that the program starts
    standInDriver().play = playOnCpu;
  }

  ~Installer() {
    for (const std::string& violation : standInDriver().violations) std::cerr << violation << '\n';
    if (!standInDriver().violations.empty()) std::_Exit(EXIT_FAILURE);
  }
};

const Installer kInstaller;

}  // namespace
}  // namespace inlay::test
