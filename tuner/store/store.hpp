#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tuner/store/sqlite.hpp"
#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// The database of all trials: one SQLite file, which processes may share. Each change is atomic,
/// and is on disk when its call returns.
class Store {
 public:
  /// Creates the file and its folder if necessary. Throws, having changed nothing, if the file is
  /// not a store that this version can read.
  static Store open_or_create(const std::filesystem::path& file);

  /// Returns nullopt if the file does not exist or is empty.
  static std::optional<Store> open(const std::filesystem::path& file);

  /// Returns the id of the study with this setup, input and source. A new study is added, without
  /// its trials. An existing one gains any traits that it lacked.
  std::int64_t enrol(const Study& study);

  /// Adds the trials with consecutive ids and one time, by which a round of finals is known.
  void add(std::int64_t study, std::span<const Trial> trials);

  /// Returns the study's trials whose ids are greater than `after`.
  std::vector<Trial> trials_of(std::int64_t study, std::int64_t after = 0) const;

  /// Returns the studies that have trials. If `wanted` is given, returns only those that it
  /// accepts; it is called before a study's trials are read.
  std::vector<Study> studies(const std::function<bool(const Study&)>& wanted = {}) const;

  std::vector<Study> studies_of(const Setup& setup) const {
    return studies([&](const Study& study) { return study.setup == setup; });
  }

 private:
  Store(const std::filesystem::path& file, bool create) : database_(file, create) {}

  /// Returns true for an empty database and false for a store of this version. Otherwise it throws.
  bool is_blank(const std::filesystem::path& file) const;

  sqlite::Database database_;
};

/// Returns the studies of this setup in the store `file`, or none if there is no store.
inline std::vector<Study> stored_studies(const std::filesystem::path& file, const Setup& setup) {
  const std::optional<Store> store = Store::open(file);
  return store ? store->studies_of(setup) : std::vector<Study>();
}

}  // namespace weft::tuner
