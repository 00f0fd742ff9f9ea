// Compiles .cu files as the CUDA device would for sm_90. Fails on any error or warning.
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "cuda/nvrtc.hpp"
#include "inlay/error.hpp"
#include "system.hpp"

namespace {

using inlay::runtime::cuda::Nvrtc;

/// Empty if the file compiles cleanly.
std::string complaintsAbout(const std::filesystem::path& file, const std::vector<std::string>& includes) {
  try {
    std::vector<std::string> options = Nvrtc::optionsFor(90);
    options.insert(options.begin(), includes.begin(), includes.end());
    options.insert(options.begin(), "-I" + std::filesystem::absolute(file).parent_path().string());
    return Nvrtc::get().compile({.name = file.c_str(), .text = inlay::runtime::readFile(file)}, options).log;
  } catch (const inlay::Error& error) {
    return error.what();
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> includes;
  std::vector<std::string> files;
  for (int i = 1; i < argc; ++i) {
    std::string word = argv[i];
    if (word == "-I" && i + 1 < argc) word += argv[++i];
    (word.starts_with("-I") ? includes : files).push_back(word);
  }
  if (files.empty()) {
    std::cerr << "usage: inlay_nvrtc_check [-I dir]... FILE.cu...\n";
    return 2;
  }

  int status = 0;
  for (const std::string& file : files) {
    const std::string complaints = complaintsAbout(file, includes);
    if (complaints.empty()) continue;
    std::cerr << file << ":\n" << complaints << '\n';
    status = 1;
  }
  return status;
}
