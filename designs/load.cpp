#include <weft_designs/load.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include <weft/core/error.hpp>
#include <weft_designs/language/files.hpp>
#include <weft_designs/language/flatten.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

/// Reads a file and all that it imports, each once, and checks every design in them.
class Loader {
 public:
  struct File {
    Library visible;
    std::vector<Space> own;
  };

  Loader(const Registry& registry, const Sources& sources)
      : registry_(registry), sources_(sources) {}

  const File& read(std::string_view name, const Place& from) {
    const std::shared_ptr<const Source> source = read_source(name, from, sources_);
    const std::string id = identity(*source);
    if (const auto known = files_.find(id); known != files_.end()) return known->second;
    refuse_loop(*source, from);
    if (sources_.on_read && !source->path.empty()) sources_.on_read(source->path);
    if (files_.size() + open_.size() > limits::kImports) {
      fail(from, fmt::format("at most {} files can be imported", limits::kImports));
    }
    const syntax::File text = syntax::parse(source);
    File file;
    open_.push_back(source);
    for (const syntax::Word& import : text.imports) bring_in(import, file.visible);
    open_.pop_back();
    for (const syntax::Design& design : text.designs) define(design, file);
    return files_[id] = std::move(file);
  }

 private:
  void refuse_loop(const Source& source, const Place& from) const {
    auto file = std::ranges::find_if(
        open_, [&](const auto& each) { return identity(*each) == identity(source); });
    if (file == open_.end()) return;
    std::string loop;
    for (; file != open_.end(); ++file) loop += (*file)->name + " -> ";
    fail(from, fmt::format("these imports form a loop: {}", printable(loop + source.name)));
  }

  void bring_in(const syntax::Word& import, Library& visible) {
    if (is_plug_in(import.text)) return plug_in(import);
    for (const auto& [name, design] : read(import.text, import.place).visible) {
      // A design with new settings hides its base of the same name, whichever is imported first.
      auto& known = visible.emplace(name, design).first->second;
      if (design->derives_from(*known)) known = design;
      if (known == design || known->derives_from(*design)) continue;
      fail(import.place, fmt::format("there are two designs named {}: at {} and at {}", name,
                                     known->place.text(), design->place.text()));
    }
  }

  void plug_in(const syntax::Word& import) {
    if (!sources_.load_plug_in) return;
    const std::filesystem::path path = find_plug_in(import.text, import.place);
    try {
      if (plug_ins_.insert(path).second) sources_.load_plug_in(path);
    } catch (const Error& error) {
      fail(import.place, printable(error.what()));
    }
  }

  /// A file's own design hides an imported one of the same name, which it may be made from.
  void define(const syntax::Design& design, File& file) {
    if (std::ranges::count(file.own, design.name.text, &Space::name) > 0) {
      fail(design.name.place,
           fmt::format("this file already has a design {}", quote(design.name.text)));
    }
    const FindBuiltIn find_built_in = [&](const std::string& name) {
      return built_in_design(name, design.name.place);
    };
    const auto outline = std::make_shared<const Outline>(
        flatten(design, file.visible, registry_, parts_, find_built_in));
    file.own.emplace_back(outline, Features{}, steps_);
    file.visible[design.name.text] = outline;
  }

  /// Finds the built-in design that a file migrates to. Returns null if there is none, or if `from`
  /// is in a built-in file: those are current, and are never migrated.
  std::shared_ptr<const Outline> built_in_design(const std::string& name, const Place& from) {
    const std::string file = name + ".design";
    if (from.source->path.empty() ||
        std::ranges::count(sources_.built_in, file, &BuiltIn::name) == 0) {
      return nullptr;
    }
    const Library& visible = read(std::string(kBuiltIn) + file, from).visible;
    return visible.contains(name) ? visible.at(name) : nullptr;
  }

  const Registry& registry_;
  const Sources& sources_;
  Budget parts_ = Budget::of_parts();
  Budget steps_ = Budget::of_steps();
  std::map<std::string, File> files_;
  std::vector<std::shared_ptr<const Source>> open_;
  std::set<std::filesystem::path> plug_ins_;
};

}  // namespace

Space load(std::string_view file, const Registry& registry, const Sources& sources,
           std::string_view design) {
  const std::vector<Space> spaces = check(file, registry, sources);
  if (spaces.empty()) throw Error("{} has no design of its own", printable(file));
  if (design.empty()) return spaces.back();
  std::vector<std::string> names;
  for (const Space& space : spaces) {
    if (space.name() == design) return space;
    names.push_back(space.name());
  }
  fail({}, fmt::format("{} has no design {}", printable(file), quote(design)),
       suggest(design, names));
}

std::vector<Space> check(std::string_view file, const Registry& registry, const Sources& sources) {
  return Loader(registry, sources).read(file, {}).own;
}

}  // namespace weft::designs
