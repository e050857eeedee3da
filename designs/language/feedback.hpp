// `{ link = feedback(rounds = 64) }` in a chain. Unlike the other values of `link`, it is part of
// the graph: it belongs to one link, has no alternates, and cannot be tuned or set.
#pragma once

#include <optional>

#include <weft/core/design.hpp>
#include <weft_designs/language/syntax.hpp>

namespace weft::designs {

/// Whether the assignment gives `link` the value `feedback`, alone or among others.
bool marks_feedback(const syntax::Assignment& assignment);

/// The limits of the link that enters this stop, or nullopt if it is an ordinary link. Throws a
/// Mistake at alternates, an unknown limit, or a value outside its domain.
std::optional<Feedback> feedback_at(const syntax::Stop& stop);

}  // namespace weft::designs
