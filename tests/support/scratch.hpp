#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace weft::testing {

/// A fresh temporary folder, removed with all it holds when the test ends.
class Scratch {
 public:
  Scratch() : folder_(std::filesystem::temp_directory_path() / "weft-test-XXXXXX") {
    if (::mkdtemp(folder_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), folder_);
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string path(std::string_view name) const { return std::filesystem::path(folder_) / name; }

  /// Makes or replaces a file, and returns its path.
  std::string write(std::string_view name, std::string_view text) const {
    std::ofstream file(path(name), std::ios::binary);
    if (!(file << text << std::flush)) throw std::runtime_error("cannot write " + path(name));
    return path(name);
  }

  std::string read(std::string_view name) const {
    const std::ifstream file(path(name), std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path(name));
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
  }

 private:
  std::string folder_;
};

}  // namespace weft::testing
