#include "tuner/exchange/recorded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <unordered_map>

#include <weft/core/error.hpp>

#include "tuner/exchange/python_json.hpp"
#include "tuner/exchange/t4.hpp"
#include "tuner/store/identity.hpp"
#include "tuner/store/json.hpp"

namespace weft::tuner {
namespace {

using nlohmann::json;

/// Returns the member `key`, or JSON null if `object` is not an object or lacks that key.
const json& field(const json& object, const char* key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string text_in(const json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : dumped(value);
}

/// Some versions of Kernel Tuner record a failure as a time of 1e20, or of the largest double.
bool is_a_measure(const json& value) { return value.is_number() && value > 0 && value < 1e19; }

Outcome failure_named(const std::string& name) {
  if (name.find("Compilation") != std::string::npos) return Outcome::uncompiled;
  return name.find("Invalid") != std::string::npos ? Outcome::excluded : Outcome::crashed;
}

/// Kernel Tuner's caches do not record the direction, so it is known only for the usual names.
std::optional<bool> is_maximised(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char each) { return std::tolower(each); });
  for (const char* end : {"/s", "/w", "/j", "flops", "throughput", "fitness"}) {
    if (name.ends_with(end)) return true;
  }
  for (const char* end : {"time", "energy", "power", "memory", "cost", "loss"}) {
    if (name.ends_with(end)) return false;
  }
  return std::nullopt;
}

/// Returns the size of a T4 measurement's unit in joules or bytes. Other units are kept.
double scale_of(const std::string& unit) {
  const std::map<std::string, double> scales{{"kJ", 1e3}, {"mJ", 1e-3}, {"uJ", 1e-6},
                                             {"kB", 1e3}, {"MB", 1e6},  {"GB", 1e9}};
  return scales.contains(unit) ? scales.at(unit) : 1;
}

/// Converts each entry as it is parsed, so that a large file is never held as one JSON tree.
class Reader {
 public:
  explicit Reader(ObjectiveChoice choice) : choice_(std::move(choice)) {}

  Recorded read(const std::string& text) {
    const json top = json::parse(text, [this](int depth, json::parse_event_t event, json& value) {
      return keeps(depth, event, value);
    });
    if (!top.contains("results") && (!top.contains("cache") || keys_.empty()))
      throw Error("it is neither a Kernel Tuner cache nor T4 results");
    // A cache may name its objective only after its entries, which must then be read again.
    const std::string stated = text_in(field(top, "objective"));
    if (!choice_.name && !stated.empty() && stated != objective_)
      return Reader({stated, choice_.maximised}).read(text);
    for (const json& entry : field(top, "cache")) add_cached(entry);
    if (recorded_.entries.empty()) throw Error("it holds no trials");

    const json& about = top.contains("metadata") ? top["metadata"] : top;
    recorded_.kernel = text_in(field(about, "kernel_name"));
    recorded_.device = text_in(field(about, "device_name"));
    recorded_.problem = text_in(field(about, "problem_size"));
    set_objective(field(about, "objective_higher_is_better"));
    finish(seconds_in(text_in(field(about, "timeunit"))));
    return std::move(recorded_);
  }

 private:
  bool keeps(int depth, json::parse_event_t event, const json& value) {
    using Event = json::parse_event_t;
    if (depth == 1 && event == Event::key) section_ = value;
    if (depth == 1 && event == Event::array_end && section_ == "tune_params_keys") keys_ = value;
    if (depth == 1 && event == Event::value && section_ == "objective" && objective_.empty())
      objective_ = text_in(value);
    if (depth != 2 || event != Event::object_end) return true;
    if (section_ == "results") {
      add_result(value);
    } else if (section_ == "cache" && !keys_.empty()) {
      add_cached(value);
    } else {
      return true;
    }
    return false;
  }

  static double seconds_in(const std::string& unit) {
    if (unit == "seconds" || unit == "s") return 1;
    if (unit == "microseconds" || unit == "us") return 1e-6;
    if (unit == "nanoseconds" || unit == "ns") return 1e-9;
    if (unit.empty() || unit == "ms" || unit.starts_with("mil")) return 1e-3;
    throw Error("its unit of time, {:?}, is unknown", unit);
  }

  void set_objective(const json& higher_is_better) {
    if (!has_objective_ && objective_ != "time")
      throw Error("no entry has a value for the objective {:?}", objective_);
    std::optional<bool> maximised = choice_.maximised;
    if (!maximised && higher_is_better.is_boolean()) maximised = higher_is_better.get<bool>();
    if (!maximised) maximised = is_maximised(objective_);
    if (!maximised) {
      throw Error("it does not say whether more {:?} is better: give --maximise or --minimise",
                  objective_);
    }
    recorded_.objective = {objective_, *maximised};
  }

  /// Makes the entry's cost the value of an objective other than time.
  void set_value(Recorded::Entry& entry, const json& value, double scale) {
    has_objective_ |= !value.is_null();
    // A maximised objective records a failure as the lowest double.
    if (value.is_number() && value <= 0 && value > -1e19 && entry.seconds) {
      throw Error("entry {} has {} for {:?}, and the tuner needs values above 0",
                  recorded_.entries.size() + 1, dumped(value), objective_);
    }
    if (is_a_measure(value)) {
      entry = {.cost = scale * value.get<double>(), .seconds = entry.seconds};
    } else if (value.is_string() || entry.outcome == Outcome::correct) {
      entry = {.outcome = failure_named(text_in(value))};
    }
  }

  void add_cached(const json& cached) {
    if (objective_.empty()) objective_ = "time";
    Recorded::Entry entry = timed(field(cached, "time"), field(cached, "times"));
    if (objective_ != "time") set_value(entry, field(cached, objective_.c_str()), 1);
    for (const std::string& key : keys_) {
      if (!cached.contains(key))
        throw Error("entry {} lacks the parameter {:?}", recorded_.entries.size() + 1, key);
      place(entry.point, key, cached[key]);
    }
    recorded_.entries.push_back(std::move(entry));
  }

  void add_result(const json& result) {
    const json& configuration = field(result, "configuration");
    if (!configuration.is_object())
      throw Error("result {} has no configuration", recorded_.entries.size() + 1);
    // Of several objectives, the first is used.
    const json& objectives = field(result, "objectives");
    if (objective_.empty())
      objective_ = objectives.is_array() && !objectives.empty() ? text_in(objectives[0]) : "time";
    json time;
    json measured;
    for (const json& measurement : field(result, "measurements")) {
      if (field(measurement, "name") == "time") time = field(measurement, "value");
      if (field(measurement, "name") == objective_) measured = measurement;
    }
    Recorded::Entry entry = timed(time, field(field(result, "times"), "runtimes"));
    if (objective_ != "time") {
      const bool has_unit = objective_ == "energy" || objective_ == "memory";
      set_value(entry, field(measured, "value"),
                has_unit ? scale_of(text_in(field(measured, "unit"))) : 1);
    }
    const auto* const invalidity =
        std::ranges::find(kInvalidities, text_in(field(result, "invalidity")));
    if (invalidity != kInvalidities.begin() && invalidity != kInvalidities.end())
      entry = {.outcome = static_cast<Outcome>(invalidity - kInvalidities.begin())};
    const json& correctness = field(result, "correctness");
    if (entry.outcome == Outcome::correct && (correctness == 0 || correctness == false))
      entry = {.outcome = Outcome::wrong};
    for (const auto& item : configuration.items()) place(entry.point, item.key(), item.value());
    recorded_.entries.push_back(std::move(entry));
  }

  /// If `time` is null, the mean of the samples is used.
  static Recorded::Entry timed(const json& time, const json& samples) {
    Recorded::Entry entry;
    for (const json& sample : samples) {
      if (is_a_measure(sample)) entry.samples.push_back(sample);
    }
    if (is_a_measure(time)) {
      entry.seconds = time.get<double>();
    } else if (time.is_null() && !entry.samples.empty()) {
      entry.seconds = std::reduce(entry.samples.begin(), entry.samples.end()) /
                      static_cast<double>(entry.samples.size());
    } else {
      entry.outcome = failure_named(text_in(time));
    }
    return entry;
  }

  void place(Point& point, const std::string& name, const json& value) {
    const auto [slot, is_new_axis] = axes_.try_emplace(name, recorded_.axes.size());
    if (is_new_axis) recorded_.axes.push_back({name});
    auto& [index, places] = slot->second;
    Axis& axis = recorded_.axes[index];
    const auto [known, is_new] = places.try_emplace(value, axis.values.size());
    if (is_new) {
      const bool bare = value.is_string() && !json::accept(value.get<std::string>());
      axis.values.push_back(bare ? value.get<std::string>() : dumped(value));
      if (value.is_number()) axis.numbers.push_back(value);
    }
    point.resize(std::max(point.size(), index + 1), kAbsent);
    point[index] = known->second;
  }

  void finish(double unit) {
    for (Axis& axis : recorded_.axes) {
      if (axis.numbers.size() < axis.values.size()) axis.numbers.clear();
    }
    for (Recorded::Entry& entry : recorded_.entries) {
      entry.point.resize(recorded_.axes.size(), kAbsent);
      if (entry.seconds) *entry.seconds *= unit;
      for (double& sample : entry.samples) sample *= unit;
      if (entry.outcome != Outcome::correct) continue;
      entry.cost = recorded_.objective.cost_of(objective_ == "time" ? *entry.seconds : entry.cost);
    }
  }

  struct Slot {
    explicit Slot(std::size_t axis) : index(axis) {}

    std::size_t index;
    std::map<json, int> places;
  };

  const ObjectiveChoice choice_;
  std::string objective_ = choice_.name.value_or("");  ///< empty until it is known
  bool has_objective_ = false;                         ///< whether any entry has its value
  Recorded recorded_;
  std::string section_;
  std::vector<std::string> keys_;
  std::unordered_map<std::string, Slot> axes_;
};

}  // namespace

Recorded Recorded::read(const std::filesystem::path& file, const ObjectiveChoice& choice) {
  try {
    const std::string text = read_python_json(file);
    Recorded recorded = Reader(choice).read(text);
    recorded.digest = digest_of(text);
    const std::string name = file.filename();
    if (recorded.kernel.empty()) recorded.kernel = name.substr(0, name.find('.', 1));
    return recorded;
  } catch (const json::exception& error) {
    const std::string_view what = error.what();
    throw Error("{}: bad JSON: {:.200}", file.native(), what.substr(what.find(' ') + 1));
  } catch (const Error& error) {
    throw Error("{}: {}", file.native(), error.what());
  }
}

Study Recorded::as_study() const {
  Study study{
      .setup = {kernel, kImported, kImported, device.empty() ? "unknown" : device, objective},
      .input = problem.empty() ? kImported : problem,
      .source = digest};
  for (const auto& [point, outcome, cost, seconds, samples] : entries) {
    Trial& trial = study.trials.emplace_back(Trial{.settings = settings_at(point, axes),
                                                   .outcome = outcome,
                                                   .cost = cost,
                                                   .samples = samples});
    if (!trial.succeeded()) continue;
    trial.seconds = seconds;
    if (objective == Objective::memory) trial.bytes = cost;
    if (objective.name.ends_with("energy")) trial.joules = objective.value_of(cost);
  }
  return study;
}

std::string typed(const std::string& value) { return json::accept(value) ? value : dumped(value); }

std::string configuration_at(std::span<const Axis> axes, const Point& point) {
  std::vector<std::string> members;
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (point[i] == kAbsent) continue;
    members.push_back(fmt::format("{}: {}", dumped(axes[i].name), typed(axes[i].values[point[i]])));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace weft::tuner
