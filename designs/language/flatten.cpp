#include <weft_designs/language/flatten.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include <weft_designs/language/alternates.hpp>
#include <weft_designs/language/clauses.hpp>
#include <weft_designs/language/columns.hpp>
#include <weft_designs/language/feedback.hpp>
#include <weft_designs/language/links.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

void check_length(const syntax::Word& name) {
  if (name.text.size() <= limits::kNameLength) return;
  fail(name.place, fmt::format("a name has at most {} characters", limits::kNameLength));
}

class Flattener {
 public:
  Flattener(const Library& library, const Registry& registry, Budget& parts,
            const FindBuiltIn& find_built_in)
      : library_(library), registry_(registry), budget_(parts), find_built_in_(find_built_in) {}

  Outline flatten(const syntax::Design& design) {
    check_length(design.name);
    outline_.name = design.name.text;
    outline_.place = design.name.place;
    if (design.derivation) {
      derive(*design.derivation);
    } else {
      build(design);
    }

    std::size_t parameters = 0;
    for (const ModuleOutline& module : outline_.modules) parameters += module.parameters.size();
    if (parameters > limits::kParameters) {
      fail(outline_.place, fmt::format("a design has at most {} parameters", limits::kParameters));
    }
    outline_.unwritten_read = check_columns(outline_);
    return std::move(outline_);
  }

 private:
  /// Where a declared module is in the outline. An inner design has several modules there.
  struct Instance {
    std::size_t first_module;
    const Outline* inner;  ///< null for a kernel

    std::size_t entry() const { return first_module + (inner != nullptr ? inner->entry() : 0); }
  };

  void build(const syntax::Design& design) {
    for (const syntax::Module& module : design.modules) declare(module);
    const std::optional<Migration> migration = find_migration(
        outline_.modules, all_links(unchecked_links(design, parts_)), find_built_in_);
    if (!migration) connect(wire(design, parts_));
    for (const syntax::Chain& chain : design.chains) {
      for (const syntax::Stop& stop : chain) assign_link(stop);
    }
    for (const syntax::Clause& clause : design.clauses)
      outline_.clauses.push_back(resolve(clause, outline_));
    if (migration) outline_ = migration->apply(outline_);
  }

  void derive(const syntax::Derivation& derivation) {
    const auto& [name, place] = derivation.base;
    const auto found = library_.find(name);
    if (found == library_.end()) {
      fail(place, fmt::format("there is no earlier design {}", quote(name)),
           suggest(name, design_names()));
    }
    const Outline& base = *found->second;
    inherit(base, "", place);
    outline_.base = found->second;
    outline_.links = base.links;
    outline_.input_type = base.input_type;
    outline_.outputs = base.outputs;
    for (const syntax::Assignment& assignment : derivation.assignments) {
      const auto [module, domain] =
          outline_.parameter_at(assignment.key.text, assignment.key.place);
      list_alternates(outline_.modules[module], domain, assignment, budget_);
    }
  }

  std::vector<std::string> design_names() const {
    std::vector<std::string> names;
    for (const auto& design : library_) names.push_back(design.first);
    return names;
  }

  void declare(const syntax::Module& module) {
    const auto& [name, place] = module.name;
    check_length(module.name);
    if (name == kInput || name == kOutput || instances_.contains(name)) {
      fail(place, fmt::format("the name {} is taken", quote(name)));
    }
    const auto design =
        module.kernels.size() == 1 ? library_.find(module.kernels.front().text) : library_.end();
    const Instance instance{outline_.modules.size(),
                            design == library_.end() ? nullptr : design->second.get()};
    instances_.emplace(name, instance);
    if (instance.inner != nullptr) {
      nest(module.name, *instance.inner);
    } else {
      std::vector<NamedKernel> kernels;
      kernels.reserve(module.kernels.size());
      for (const syntax::Word& word : module.kernels) kernels.push_back({word, kernel_at(word)});
      budget_.at(place).spend(kernels.size());
      const auto vocabulary = std::make_shared<Vocabulary>(kernels);
      outline_.modules.push_back({name, vocabulary});
      parts_.push_back({module.name, vocabulary->input_type(), vocabulary->channels()});
    }
    for (ModuleOutline& added : std::span(outline_.modules).subspan(instance.first_module)) {
      added.place = place;
    }
    if (outline_.modules.size() > limits::kModules) {
      fail(place, fmt::format("a design has at most {} modules", limits::kModules));
    }
    for (const syntax::Assignment& assignment : module.assignments) assign(instance, assignment);
  }

  const KernelEntry& kernel_at(const syntax::Word& word) const {
    if (registry_.contains(word.text)) return registry_.at(word.text);
    if (library_.contains(word.text)) {
      fail(word.place,
           fmt::format("{} is a design, and only kernels can be alternates", quote(word.text)));
    }
    if (word.text == outline_.name) fail(word.place, "a design cannot be a module of itself");
    std::vector<std::string> names = registry_.names();
    std::ranges::move(design_names(), std::back_inserter(names));
    fail(word.place, fmt::format("there is no kernel or earlier design {}", quote(word.text)),
         suggest(word.text, names));
  }

  /// Copies the modules and the clauses of another design.
  void inherit(const Outline& inner, const std::string& prefix, const Place& place) {
    outline_.nesting = std::max(outline_.nesting, inner.nesting + 1);
    if (outline_.nesting > limits::kNesting) {
      fail(place, fmt::format("designs nest at most {} deep", limits::kNesting));
    }
    std::size_t size = inner.modules.size();
    for (const Clause& clause : inner.clauses) {
      outline_.clauses.push_back(relocated(clause, outline_.modules.size(), size));
    }
    for (const ModuleOutline& module : inner.modules) {
      ModuleOutline& copy = outline_.modules.emplace_back(module);
      copy.name.insert(0, prefix);
      if (!copy.alias.empty()) copy.alias.insert(0, prefix);
      size += copy.inherit();
    }
    budget_.at(place).spend(size);
  }

  void nest(const syntax::Word& name, const Outline& inner) {
    const std::string prefix = name.text + '.';
    inherit(inner, prefix, name.place);
    for (const Link& link : inner.links) {
      if (link.from == kInput || output_of(link)) continue;
      Link& copy = outline_.links.emplace_back(link);
      copy.from.insert(0, prefix);
      copy.to.insert(0, prefix);
    }
    parts_.push_back({name, inner.input_type, inner.outputs});
  }

  /// The name of the output that a link enters, if it does.
  static std::optional<std::string_view> output_of(const Link& link) {
    if (link.to == kOutput) return kOnlyChannel;
    if (!link.to.starts_with(std::string(kOutput) + '.')) return std::nullopt;
    return std::string_view(link.to).substr(kOutput.size() + 1);
  }

  void connect(Wired wired) {
    outline_.input_type = std::move(wired.input_type);
    outline_.outputs = std::move(wired.outputs);
    outline_.links = all_links(std::move(wired.links));
  }

  /// The links within inner designs, and then these links between parts, as links between kernels.
  std::vector<Link> all_links(std::vector<Link> between_parts) const {
    std::vector<Link> links = outline_.links;
    for (Link& link : between_parts) {
      if (!output_of(link)) link.to = outline_.modules[instances_.at(link.to).entry()].name;
      const Outline* inner = link.from == kInput ? nullptr : instances_.at(link.from).inner;
      if (inner == nullptr) {
        links.push_back(link);
        continue;
      }
      for (const Link& last : inner->links) {
        if (output_of(last) != link.channel) continue;
        Link& copy = links.emplace_back(link);
        copy.from += '.' + last.from;
        copy.channel = last.channel;
      }
    }
    return links;
  }

  /// In the braces of an inner design, a key starts with the name of one of its modules, unless it
  /// is a link's parameter.
  void assign(const Instance& instance, const syntax::Assignment& assignment) {
    const auto& [key, place] = assignment.key;
    if (instance.inner == nullptr || is_link_key(key)) {
      ModuleOutline& module = outline_.modules[instance.entry()];
      return list_alternates(module, module.vocabulary->domain_at(key, place), assignment, budget_);
    }
    const auto [module, domain] = instance.inner->parameter_at(key, place);
    list_alternates(outline_.modules[instance.first_module + module], domain, assignment, budget_);
  }

  void assign_link(const syntax::Stop& stop) {
    const auto instance = instances_.find(stop.path.text.substr(0, stop.path.text.find('.')));
    for (const syntax::Assignment& assignment : stop.assignments) {
      const auto& [key, place] = assignment.key;
      if (marks_feedback(assignment)) continue;
      if (instance == instances_.end()) fail(place, "a link into the output has no parameters");
      if (!is_link_key(key)) {
        fail(place, fmt::format("a link has no parameter {}", quote(key)),
             suggest(key, {std::string(kLink), std::string(Link::kCapacity.name)}));
      }
      assign(instance->second, assignment);
    }
  }

  const Library& library_;
  const Registry& registry_;
  Budget& budget_;
  const FindBuiltIn& find_built_in_;
  Outline outline_;
  std::vector<Part> parts_;
  std::map<std::string, Instance> instances_;
};

}  // namespace

Outline flatten(const syntax::Design& design, const Library& library, const Registry& registry,
                Budget& parts, const FindBuiltIn& find_built_in) {
  return Flattener(library, registry, parts, find_built_in).flatten(design);
}

}  // namespace weft::designs
