#include <weft_designs/language/links.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <weft_designs/language/feedback.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

/// One end of a link as it was written: `module` or `module.channel`.
struct End {
  std::string module;
  std::string channel;
  Place place;
  Place channel_place;

  explicit End(const syntax::Word& path)
      : module(path.text.substr(0, path.text.find('.'))), place(path.place), channel_place(place) {
    if (module.size() == path.text.size()) return;
    channel = path.text.substr(module.size() + 1);
    channel_place.offset += module.size() + 1;
  }
};

/// Turns chains into links, and infers what the file leaves unsaid: a module's only channel, and
/// the types of the input and the outputs. It leaves the graph's rules to check_graph.
class LinkReader {
 public:
  LinkReader(const syntax::Design& design, std::span<const Part> parts)
      : design_(design), parts_(parts) {
    for (const Part& part : parts) {
      ports_.modules.push_back({part.name.text, part.input_type, part.channels});
    }
  }

  Wired read() {
    for (const syntax::Chain& chain : design_.chains) add(chain);
    try {
      check_graph(ports_, links_);
    } catch (const GraphError& error) {
      report(error);
    }
    for (Port& output : ports_.outputs) {
      output.name = output.name == kOutput ? std::string(kOnlyChannel)
                                           : output.name.substr(kOutput.size() + 1);
    }
    return {std::move(links_), std::move(ports_.input_type), std::move(ports_.outputs)};
  }

 private:
  void add(const syntax::Chain& chain) {
    if (!chain.front().assignments.empty()) {
      fail(chain.front().assignments.front().key.place,
           "a link's parameters follow the module that it enters");
    }
    for (std::size_t i = 1; i < chain.size(); ++i) add(End(chain[i - 1].path), chain[i]);
    if (const End last(chain.back().path); last.module != kOutput && !last.channel.empty()) {
      fail(last.channel_place, "a link enters a module, not one of its channels");
    }
  }

  void add(const End& from, const syntax::Stop& stop) {
    const End to(stop.path);
    Link link{.from = from.module,
              .channel = from.channel,
              .to = to.module,
              .feedback = feedback_at(stop)};
    if (from.module == kInput) {
      if (!from.channel.empty()) fail(from.channel_place, "the input has no channels");
      if (to.module == kOutput) fail(to.place, "the input must be linked to a module");
      link.channel = kOnlyChannel;
      const Part* const first = part_named(to.module);
      if (first != nullptr && ports_.input_type.empty()) ports_.input_type = first->input_type;
    }
    const Port* const channel = channel_at(from);
    if (channel != nullptr) link.channel = channel->name;
    if (to.module == kOutput) {
      // `output.out` is another name for `output`. The first link gives an output its type.
      if (to.channel != kOnlyChannel) link.to = stop.path.text;
      if (channel != nullptr && std::ranges::count(ports_.outputs, link.to, &Port::name) == 0) {
        ports_.outputs.push_back({link.to, channel->type});
      }
    }
    links_.push_back(std::move(link));
    ends_.emplace_back(from, to);
  }

  const Part* part_named(std::string_view name) const {
    const auto found =
        std::ranges::find_if(parts_, [&](const Part& part) { return part.name.text == name; });
    return found == parts_.end() ? nullptr : &*found;
  }

  /// Null if there is no such module or channel.
  const Port* channel_at(const End& end) const {
    const Part* const part = part_named(end.module);
    if (part == nullptr) return nullptr;
    if (end.channel.empty() && part->channels.size() == 1) return &part->channels.front();
    const auto found = std::ranges::find(part->channels, end.channel, &Port::name);
    return found == part->channels.end() ? nullptr : &*found;
  }

  /// Throws the error again as a Mistake at its place in the file.
  [[noreturn]] void report(const GraphError& error) const {
    using Faulty = GraphFault::Part;
    const auto& [part, index, valid_names, earlier_link] = error.fault;
    std::string message = error.what();
    if (part == Faulty::graph) fail(design_.name.place, message);
    if (part == Faulty::module) fail(parts_[index].name.place, message);
    if (earlier_link) message += ", at " + ends_[*earlier_link].first.place.text();
    const End& end = part == Faulty::link_target ? ends_[index].second : ends_[index].first;
    if (part == Faulty::link_channel) {
      fail(end.channel_place, message, suggest(end.channel, valid_names));
    }
    fail(end.place, message, suggest(end.module, valid_names));
  }

  const syntax::Design& design_;
  std::span<const Part> parts_;
  GraphPorts ports_;
  std::vector<Link> links_;
  std::vector<std::pair<End, End>> ends_;  ///< the source and the target of each link
};

}  // namespace

Wired wire(const syntax::Design& design, std::span<const Part> parts) {
  return LinkReader(design, parts).read();
}

std::vector<Link> unchecked_links(const syntax::Design& design, std::span<const Part> parts) {
  const auto is_part = [&](const End& end) {
    return std::ranges::any_of(parts,
                               [&](const Part& part) { return part.name.text == end.module; });
  };
  std::vector<Link> links;
  for (const syntax::Chain& chain : design.chains) {
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const End from(chain[i - 1].path);
      const End to(chain[i].path);
      if (from.module != kInput && !is_part(from)) return {};
      if (to.module != kOutput && !is_part(to)) return {};
      links.push_back({from.module, from.channel.empty() ? std::string(kOnlyChannel) : from.channel,
                       to.module == kOutput ? chain[i].path.text : to.module});
    }
  }
  return links;
}

}  // namespace weft::designs
