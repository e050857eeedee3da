#pragma once

#include <span>
#include <string>

#include <weft_designs/space.hpp>

namespace weft::tuner {

/// A design file whose one point has these settings. It needs no other file but the plug-ins. A
/// module of an inner design, `outer.inner`, becomes `outer_inner`.
std::string design_file_of(const designs::Space& space, const Settings& settings,
                           std::span<const std::string> plug_ins);

}  // namespace weft::tuner
