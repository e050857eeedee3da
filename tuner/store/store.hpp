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

/// Every trial, in one SQLite file that processes may share. Each change is on disk, whole or not
/// at all, when its call returns.
class Store {
 public:
  /// Makes the file and its folder if need be. Throws, having changed nothing, if the file is not a
  /// store that this version knows.
  static Store open_or_create(const std::filesystem::path& file);

  /// Nothing, if there is no such file or it is empty.
  static std::optional<Store> open(const std::filesystem::path& file);

  /// The id of the study with this setup, input and source. It is added, without its trials, if it
  /// is new. Otherwise it gains the traits that it lacked.
  std::int64_t enrol(const Study& study);

  void add(std::int64_t study, std::span<const Trial> trials);

  /// Those with greater ids than `after`.
  std::vector<Trial> trials_of(std::int64_t study, std::int64_t after = 0) const;

  /// Those that have trials: all of them, or those that are wanted, which it asks before reading
  /// any.
  std::vector<Study> studies(const std::function<bool(const Study&)>& wanted = {}) const;

  std::vector<Study> studies_of(const Setup& setup) const {
    return studies([&](const Study& study) { return study.setup == setup; });
  }

 private:
  Store(const std::filesystem::path& file, bool create) : database_(file, create) {}

  /// Throws unless it is that, or a store.
  bool is_blank(const std::filesystem::path& file) const;

  sqlite::Database database_;
};

/// None, if there is no store.
inline std::vector<Study> stored_studies(const std::filesystem::path& file, const Setup& setup) {
  const std::optional<Store> store = Store::open(file);
  return store ? store->studies_of(setup) : std::vector<Study>();
}

}  // namespace weft::tuner
