#include <weft_designs/language/links.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

/// `module` or `module.channel`, split.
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

class Wirer {
 public:
  explicit Wirer(std::span<const Part> parts) : parts_(parts) {}

  void add(const syntax::Chain& chain) {
    if (!chain.front().assignments.empty()) {
      fail(chain.front().assignments.front().key.place,
           "a link's parameters follow the module that it enters");
    }
    for (std::size_t i = 1; i < chain.size(); ++i) link(End(chain[i - 1].path), End(chain[i].path));
    if (const End last(chain.back().path); last.module != kOutput && !last.channel.empty()) {
      fail(last.channel_place, "a link enters a module, not one of its channels");
    }
  }

  Wired finish(const syntax::Design& design) {
    if (wired_.input_type.empty()) fail(design.name.place, "the input is not linked to any module");
    for (const Part& part : parts_) {
      if (std::ranges::count(wired_.links, part.name.text, &Link::to) == 0) {
        fail(part.name.place, fmt::format("nothing is linked into {}", part.name.text));
      }
      for (const Port& channel : part.channels) {
        if (place_of(part.name.text, channel.name) != nullptr) continue;
        fail(part.name.place, fmt::format("the channel {}.{} is dangling: it is linked to nothing",
                                          part.name.text, channel.name));
      }
    }
    return std::move(wired_);
  }

 private:
  const Part& part_at(const End& end, std::string_view also) const {
    std::vector<std::string> names{std::string(also)};
    for (const Part& part : parts_) {
      if (part.name.text == end.module) return part;
      names.push_back(part.name.text);
    }
    fail(end.place, fmt::format("there is no module {}", quote(end.module)),
         suggest(end.module, names));
  }

  const Port& channel_at(const End& end) const {
    const std::vector<Port>& channels = part_at(end, kInput).channels;
    if (end.channel.empty() && channels.size() == 1) return channels.front();
    std::vector<std::string> names;
    for (const Port& channel : channels) {
      if (channel.name == end.channel) return channel;
      names.push_back(channel.name);
    }
    fail(end.channel_place,
         end.channel.empty() ? fmt::format("say which channel of {} this is", end.module)
                             : fmt::format("{} has no channel {}", end.module, quote(end.channel)),
         suggest(end.channel, names));
  }

  void link(const End& from, const End& to) {
    if (from.module == kOutput) fail(from.place, "no link can leave the output");
    if (to.module == kInput) fail(to.place, "no link can enter the input");
    const bool enters = from.module == kInput;
    const bool leaves = to.module == kOutput;
    if (enters && !from.channel.empty()) fail(from.channel_place, "the input has no channels");
    if (enters && leaves) fail(to.place, "the input must be linked to a module");

    const Port source = enters ? Port{std::string(kOnlyChannel), part_at(to, kOutput).input_type}
                               : channel_at(from);
    if (const Place* earlier = place_of(from.module, source.name)) {
      fail(from.place, fmt::format("this channel is already linked, at {}", earlier->text()));
    }
    if (enters) wired_.input_type = source.type;
    const std::string name =
        leaves && !to.channel.empty() ? to.module + '.' + to.channel : to.module;
    const std::string& wanted =
        leaves ? output_type(to, source.type) : part_at(to, kOutput).input_type;
    if (source.type != wanted) {
      fail(to.place, fmt::format("{} takes {}, but {}.{} emits {}", name, wanted, from.module,
                                 source.name, source.type));
    }
    if (std::vector<std::string_view> way, seen; leads_to(to.module, from.module, way, seen)) {
      fail(to.place,
           fmt::format("this link closes a cycle: {} -> {}", from.module, fmt::join(way, " -> ")));
    }
    wired_.links.push_back({from.module, source.name, name});
    places_.push_back(from.place);
  }

  /// The first link into an output gives it its type.
  const std::string& output_type(const End& end, const std::string& offered) {
    const std::string name = end.channel.empty() ? std::string(kOnlyChannel) : end.channel;
    const auto known = std::ranges::find(wired_.outputs, name, &Port::name);
    return known != wired_.outputs.end() ? known->type
                                         : wired_.outputs.emplace_back(Port{name, offered}).type;
  }

  const Place* place_of(std::string_view module, std::string_view channel) const {
    const auto link = std::ranges::find_if(wired_.links, [&](const Link& each) {
      return each.from == module && each.channel == channel;
    });
    return link == wired_.links.end() ? nullptr : &places_[link - wired_.links.begin()];
  }

  bool leads_to(std::string_view from, std::string_view goal, std::vector<std::string_view>& way,
                std::vector<std::string_view>& seen) const {
    if (std::ranges::count(seen, from) > 0) return false;
    seen.push_back(from);
    way.push_back(from);
    if (from == goal) return true;
    for (const Link& link : wired_.links) {
      if (link.from == from && leads_to(link.to, goal, way, seen)) return true;
    }
    way.pop_back();
    return false;
  }

  std::span<const Part> parts_;
  Wired wired_;
  std::vector<Place> places_;  ///< of each link
};

}  // namespace

Wired wire(const syntax::Design& design, std::span<const Part> parts) {
  Wirer wirer(parts);
  for (const syntax::Chain& chain : design.chains) wirer.add(chain);
  return wirer.finish(design);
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
