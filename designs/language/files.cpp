#include <weft_designs/language/files.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include <weft_designs/language/text.hpp>
#include <weft_designs/limits.hpp>
#include <weft_designs/mistake.hpp>

#include <weft/core/text.hpp>

namespace weft::designs {
namespace {

namespace fs = std::filesystem;

/// The path of `name` relative to the file that names it, or nullopt if it must not be looked up on
/// disk. A built-in file imports only built-in files, so that it means the same everywhere.
std::optional<fs::path> beside(const Place& from, std::string_view name) {
  if (name.starts_with(kBuiltIn)) return std::nullopt;
  if (!from.source) return fs::path(name);
  if (from.source->path.empty()) return std::nullopt;
  return from.source->path.parent_path() / name;
}

[[noreturn]] void cannot_read(const fs::path& path, const Place& from, std::string_view cause) {
  fail(from, fmt::format("cannot read '{}': {}", printable(path.native()), cause));
}

/// Reads at most one byte more than the limit, so that an endless file is refused too.
std::string read_bytes(const fs::path& path, const fs::file_status& status, const Place& from) {
  if (fs::is_directory(status)) cannot_read(path, from, "it is a folder");
  // A pipe is fine on the command line, but importing one might wait for ever.
  if (from.source && !fs::is_regular_file(status)) cannot_read(path, from, "it is not a file");
  std::ifstream file(path, std::ios::binary);
  std::string bytes(limits::kFileBytes + 1, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (!file.is_open() || file.bad()) {
    cannot_read(path, from, std::generic_category().message(errno));
  }
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

std::optional<std::string> why_unreadable(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos)
    return "this is binary data or UTF-16; save it as UTF-8";
  if (bytes.size() > limits::kFileBytes) {
    return fmt::format("a design file holds at most {} bytes", limits::kFileBytes);
  }
  return std::nullopt;
}

std::shared_ptr<const Source> make_source(std::string name, std::string_view bytes, fs::path path) {
  if (const auto cause = why_unreadable(bytes)) {
    throw Mistake("{}:1:1: {}", printable(name), *cause);
  }
  std::string text;
  char before = '\0';
  for (const char byte : without_byte_order_mark(bytes)) {
    if (byte != '\n' || before != '\r') text += byte == '\r' ? '\n' : byte;
    before = byte;
  }
  return std::make_shared<const Source>(Source{std::move(name), std::move(text), std::move(path)});
}

/// A hint with the file name nearest to one that was not found. Empty if no name is near.
std::string suggest_file(std::string_view name, const std::optional<fs::path>& path,
                         const Sources& sources) {
  std::vector<std::string> names;
  names.reserve(sources.built_in.size());
  for (const BuiltIn& file : sources.built_in) names.emplace_back(file.name);
  if (path) {
    std::error_code error;
    fs::directory_iterator entry(path->has_parent_path() ? path->parent_path() : ".", error);
    for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
      if (entry->path().extension() != ".design") continue;
      names.push_back(fs::path(name).replace_filename(entry->path().filename()));
    }
  }
  std::ranges::sort(names);
  return nearest(name, names).empty() ? std::string() : suggest(name, names);
}

}  // namespace

std::shared_ptr<const Source> read_source(std::string_view name, const Place& from,
                                          const Sources& sources) {
  const std::optional<fs::path> path = beside(from, name);
  if (path) {
    std::error_code error;
    const fs::file_status status = fs::status(*path, error);
    if (fs::exists(status)) return make_source(*path, read_bytes(*path, status, from), *path);
    if (status.type() != fs::file_type::not_found) cannot_read(*path, from, error.message());
  }
  if (name.starts_with(kBuiltIn)) name.remove_prefix(kBuiltIn.size());
  const auto file = std::ranges::find(sources.built_in, name, &BuiltIn::name);
  if (file == sources.built_in.end()) {
    fail(from, fmt::format("there is no design file '{}'", printable(name)),
         suggest_file(name, path, sources));
  }
  return make_source(fmt::format("{}{}", kBuiltIn, name), file->text, {});
}

std::string identity(const Source& source) {
  std::error_code error;
  const fs::path canonical = fs::canonical(source.path, error);
  return error ? source.name : canonical.native();
}

bool is_plug_in(std::string_view name) { return name.ends_with(".so"); }

fs::path find_plug_in(std::string_view name, const Place& from) {
  std::error_code error;
  fs::path path = fs::canonical(beside(from, name).value_or(fs::path()), error);
  if (error || !fs::is_regular_file(path, error)) {
    fail(from, fmt::format("there is no plug-in {} beside this file", quote(name)));
  }
  return path;
}

}  // namespace weft::designs
