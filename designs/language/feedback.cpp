#include <weft_designs/language/feedback.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>

#include <weft_designs/language/text.hpp>
#include <weft_designs/language/vocabulary.hpp>

namespace weft::designs {
namespace {

const syntax::Alternate& only_value_of(const syntax::Assignment& assignment) {
  const syntax::Alternate& last = assignment.alternates.back();
  if (assignment.alternates.size() > 1 || last.range) {
    fail(last.value.place, "a feedback link and its limits are not tuned, and have no alternates");
  }
  return last;
}

std::size_t limit_in(const syntax::Assignment& assignment, const Parameter& parameter) {
  const auto& [text, place] = only_value_of(assignment).value;
  const Domain domain{.key = std::string(parameter.name), .bounds = {parameter}};
  return static_cast<std::size_t>(value_in(domain, text, place).number.value_or(0));
}

Feedback limits_in(const syntax::Alternate& feedback) {
  Feedback limits;
  std::set<std::string> given;
  for (const syntax::Assignment& limit : feedback.nested) {
    const auto& [key, place] = limit.key;
    if (!given.insert(key).second) fail(place, fmt::format("{} is already given", key));
    if (key == Feedback::kRounds.name) {
      limits.rounds = limit_in(limit, Feedback::kRounds);
    } else if (key == Feedback::kItems.name) {
      limits.items = limit_in(limit, Feedback::kItems);
    } else {
      fail(place, fmt::format("a feedback link has no parameter {}", quote(key)),
           suggest(key, {std::string(Feedback::kRounds.name), std::string(Feedback::kItems.name)}));
    }
  }
  return limits;
}

}  // namespace

bool marks_feedback(const syntax::Assignment& assignment) {
  return assignment.key.text == kLink &&
         std::ranges::any_of(assignment.alternates, [](const syntax::Alternate& alternate) {
           return alternate.value.text == Feedback::kName;
         });
}

std::optional<Feedback> feedback_at(const syntax::Stop& stop) {
  std::optional<Feedback> limits;
  for (const syntax::Assignment& assignment : stop.assignments) {
    if (!marks_feedback(assignment)) continue;
    if (limits) fail(assignment.key.place, "this link is already marked as feedback");
    limits = limits_in(only_value_of(assignment));
  }
  return limits;
}

}  // namespace weft::designs
