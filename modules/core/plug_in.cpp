// Opening a library runs its constructors, so a plug-in's version is first read from its file. The
// version is the text of an ELF section that cmake/plug_in.cpp.in adds.
#include <weft/core/plug_in.hpp>

#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include <weft/core/error.hpp>

namespace weft {
namespace {

constexpr std::string_view kVersion = WEFT_PLUG_IN_VERSION;
constexpr std::string_view kVersionSection = ".weft_version";

/// Bytes past the end of the file read as zeros.
template <class T>
T read_at(std::istream& file, std::uint64_t offset) {
  T value{};
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

/// Reads up to 64 bytes, and stops at the first that is not printable.
std::string text_at(std::istream& file, std::uint64_t offset) {
  const auto bytes = read_at<std::array<char, 64>>(file, offset);
  return {bytes.begin(), std::ranges::find_if(bytes, [](char c) { return c < ' ' || c > '~'; })};
}

/// Returns nullopt if the file has no version section. The section table is at the end of an ELF
/// file, so a truncated file also gives nullopt.
std::optional<std::string> version_in(std::istream& file) {
  if (!text_at(file, EI_MAG1).starts_with("ELF")) return std::nullopt;
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::size_t number) {
    return read_at<Elf64_Shdr>(file, header.e_shoff + number * sizeof(Elf64_Shdr));
  };
  const std::uint64_t names = section(header.e_shstrndx).sh_offset;
  for (std::size_t number = 0; number < header.e_shnum; ++number) {
    const Elf64_Shdr each = section(number);
    if (text_at(file, names + each.sh_name) == kVersionSection)
      return text_at(file, each.sh_offset);
  }
  return std::nullopt;
}

void check_version(const std::filesystem::path& path) {
  std::error_code fault;
  if (!std::filesystem::is_regular_file(path, fault)) {
    throw Error("cannot read the plug-in {}: {}", path.string(),
                fault ? fault.message() : "it is not a file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw Error("cannot read the plug-in {}: {}", path.string(),
                std::generic_category().message(errno));
  }
  const std::optional<std::string> version = version_in(file);
  if (!version) throw Error("{} is not a plug-in that weft_add_module built", path.string());
  if (version != kVersion) {
    throw Error("{} was built against Weft {}, but this is Weft {}: build it again", path.string(),
                *version, kVersion);
  }
}

template <class Function>
Function* entry_of(void* library, const char* name) {
  void* const entry = library == nullptr ? nullptr : ::dlsym(library, name);
  if (entry == nullptr) throw Error("cannot load the plug-in: {}", ::dlerror());
  return reinterpret_cast<Function*>(entry);
}

}  // namespace

PlugIn load_plug_in(const std::filesystem::path& path, Registry& registry) {
  check_version(path);
  // Given a bare name, dlopen would search other folders for it.
  void* const library = ::dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  const auto add_kernels = entry_of<void(Registry&)>(library, "weft_add_kernels");
  const PlugIn plug_in{
      entry_of<void(int, const std::function<void()>&)>(library, "weft_run_on_threads")};
  Registry larger = registry;
  try {
    add_kernels(larger);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
  // Entries that are already there stay where they are, since a caller may be holding them.
  for (const std::string& name : larger.names()) {
    if (!registry.contains(name)) registry.add(name, larger.at(name));
  }
  return plug_in;
}

}  // namespace weft
