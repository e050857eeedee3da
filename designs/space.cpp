#include <weft_designs/space.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>
#include <weft_designs/language/settings.hpp>
#include <weft_designs/solver/no_effect.hpp>
#include <weft_designs/solver/shuffle.hpp>
#include <weft_designs/solver/solution.hpp>

namespace weft::designs {
namespace {

/// The indexes of the values that one move can give an axis, as a list for each direction. Each
/// other word is a direction. Numbers have two, down and up, each with the nearest value first.
std::vector<std::vector<int>> moves_of(const Axis& axis, int own) {
  std::vector<std::vector<int>> directions(axis.numbers.empty() ? 0 : 2);
  for (int value = 0; value < std::ssize(axis.values); ++value) {
    if (value == own) continue;
    if (axis.numbers.empty()) {
      directions.push_back({value});
    } else {
      directions[axis.numbers[value] < axis.numbers[own] ? 0 : 1].push_back(value);
    }
  }
  if (axis.numbers.empty()) return directions;
  for (std::vector<int>& values : directions) {
    std::ranges::sort(values, {},
                      [&](int value) { return std::abs(axis.numbers[value] - axis.numbers[own]); });
  }
  return directions;
}

}  // namespace

Space::Space(std::shared_ptr<const Outline> outline, const Features& features, Budget& steps)
    : solution_(std::make_shared<Solution>(std::move(outline), features, steps)) {}

Design Space::design(const std::vector<std::string>& settings) const {
  const Space narrowed = pinned(settings);
  return narrowed.design_at(narrowed.default_point());
}

Space Space::pinned(const std::vector<std::string>& settings) const {
  if (settings.empty()) return *this;
  const auto changed = std::make_shared<Outline>(outline());
  pin(*changed, settings);
  Budget steps = Budget::of_steps();
  return {changed, solution_->features, steps};
}

Space Space::without(const std::vector<std::string>& settings) const {
  if (settings.empty()) return *this;
  const auto changed = std::make_shared<Outline>(outline());
  forbid(*changed, settings);
  Budget steps = Budget::of_steps();
  try {
    return {changed, solution_->features, steps};
  } catch (const Error&) {
    throw Error("{} has no point without {}", name(), fmt::join(settings, " "));
  }
}

Space Space::given(const Features& features) const {
  Budget steps = Budget::of_steps();
  return {solution_->outline, features, steps};
}

const std::string& Space::name() const { return outline().name; }
const Outline& Space::outline() const { return *solution_->outline; }
std::span<const Axis> Space::axes() const { return solution_->public_axes; }
const Count& Space::size() const { return solution_->points->size(); }
bool Space::contains(const Point& point) const { return solution_->points->contains(point); }

std::optional<Point> Space::equivalent(Point point) const {
  if (!contains(point) && solution_->default_point)
    point = with_defaults_where_no_effect(std::move(point), default_point(), outline(), axes());
  if (!contains(point)) return std::nullopt;
  return point;
}

const Point& Space::default_point() const {
  if (!solution_->default_point) throw Error("{} needs a GPU, and none is in use", name());
  return *solution_->default_point;
}

Point Space::at(const Count& index) const {
  if (index >= size())
    throw Error("{} has {} points, and so no point {}", name(), size().text(), index.text());
  return solution_->points->at(index);
}

Count Space::index_of(const Point& point) const {
  expect_inside(point);
  return solution_->points->index_of(point);
}

std::vector<Point> Space::sample(std::size_t count, std::uint64_t seed) const {
  std::vector<Point> points;
  for (Shuffle shuffle(size(), seed); points.size() < count;) {
    const std::optional<Count> index = shuffle.next();
    if (!index) break;
    points.push_back(at(*index));
  }
  return points;
}

std::vector<Point> Space::neighbours(const Point& point) const {
  expect_inside(point);
  std::vector<Point> result;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    if (point[axis] == kAbsent) continue;
    for (const std::vector<int>& direction : moves_of(axes()[axis], point[axis])) {
      std::optional<Point> next;
      for (auto value = direction.begin(); !next && value != direction.end(); ++value) {
        next = solution_->points->nearest(point, axis, *value);
      }
      if (next && std::ranges::count(result, *next) == 0) result.push_back(*next);
    }
  }
  return result;
}

std::size_t Space::score(const Point& point) const {
  expect_inside(point);
  return std::ranges::count_if(solution_->preferences,
                               [&](const PointSet& keeps) { return keeps.contains(point); });
}

std::string Space::settings_at(const Point& point) const {
  expect_inside(point);
  std::vector<std::string> settings;
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (point[i] != kAbsent) settings.push_back(axes()[i].name + '=' + axes()[i].values[point[i]]);
  }
  return fmt::to_string(fmt::join(settings, " "));
}

Design Space::design_at(const Point& point) const {
  expect_inside(point);
  if (const auto& read = outline().unwritten_read) fail(read->place, read->message);
  Design design{.name = name(), .links = outline().links};
  for (Link& link : design.links) {
    if (link.to.starts_with(std::string(kOutput) + '.')) link.to = kOutput;
  }
  for (const ModuleOutline& module : outline().modules) {
    design.modules.push_back({module.name, module.vocabulary->kernel()});
  }
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (point[i] == kAbsent) continue;
    design.set(axes()[i].name + '=' + axes()[i].values[point[i]]);
  }
  return design;
}

void Space::expect_inside(const Point& point) const {
  if (!contains(point)) throw Error("that point is not in the space of {}", name());
}

}  // namespace weft::designs
