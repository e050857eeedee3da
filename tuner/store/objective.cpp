#include "tuner/store/objective.hpp"

#include <fmt/core.h>

namespace weft::tuner {
namespace {

constexpr std::string_view kMaximised = " (maximised)";

}  // namespace

Objective Objective::named(std::string_view text) {
  const bool maximised = text.ends_with(kMaximised);
  if (maximised) text.remove_suffix(kMaximised.size());
  return {std::string(text), maximised};
}

std::string name_of(const Objective& objective) {
  return fmt::format("{}{}", objective.name, objective.maximised ? kMaximised : "");
}

std::string cost_text(double cost, const Objective& objective, int digits) {
  const double value = objective.value_of(cost);
  const auto in = [&](double scale, std::string_view prefix, std::string_view unit) {
    return fmt::format("{:.{}g}{}{}", value / scale, value / scale < 999 ? digits : 6, prefix,
                       unit);
  };
  if (objective == Objective::memory) return value < 1e6 ? in(1e3, " k", "B") : in(1e6, " M", "B");
  const bool timed = objective == Objective::time || objective == Objective::cpu_time;
  if (!timed && objective != Objective::energy) return in(1, "", "");
  const char* const unit = timed ? "s" : "J";
  if (value >= 1 || value == 0) return in(1, " ", unit);
  return value >= 1e-3 ? in(1e-3, " m", unit) : in(1e-6, " u", unit);
}

}  // namespace weft::tuner
