#include "tuner/store/store.hpp"

#include <algorithm>

#include <weft/core/error.hpp>

#include "tuner/store/json.hpp"

namespace weft::tuner {
namespace {

using sqlite::Statement;

constexpr std::int64_t kApplication = 0x57656674;  // "Weft"
constexpr std::int64_t kVersion = 1;

constexpr const char* kSchema = R"(
CREATE TABLE studies (
  id INTEGER PRIMARY KEY,
  design TEXT NOT NULL, digest TEXT NOT NULL, build TEXT NOT NULL, machine TEXT NOT NULL,
  objective TEXT NOT NULL, input TEXT NOT NULL, source TEXT NOT NULL, features TEXT NOT NULL,
  UNIQUE (design, digest, build, machine, objective, input, source));
CREATE TABLE trials (
  id INTEGER PRIMARY KEY,
  study INTEGER NOT NULL REFERENCES studies,
  settings TEXT NOT NULL, phase TEXT NOT NULL, outcome TEXT NOT NULL, fault TEXT NOT NULL,
  cost REAL CHECK (cost > 0), samples TEXT NOT NULL, seconds REAL, bytes REAL, joules REAL,
  expected REAL, modelled REAL, counters TEXT NOT NULL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')));
CREATE INDEX trials_by_study ON trials (study);
)";

template <class Enum>
Enum word_in(Statement& row, std::span<const std::string_view> names) {
  const std::string word = row.text();
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) throw Error("the store is damaged: it holds the word {:?}", word);
  return static_cast<Enum>(found - names.begin());
}

template <class T>
T json_in(Statement& row) {
  try {
    return nlohmann::json::parse(row.text()).get<T>();
  } catch (const nlohmann::json::exception&) {
    throw Error("the store is damaged: it holds a column of bad JSON");
  }
}

/// Runs `change` in a write transaction, for which other writers wait. If `change` throws, the
/// transaction is rolled back when the database is closed.
void in_transaction(const sqlite::Database& database, const auto& change) {
  database.execute("BEGIN IMMEDIATE");
  change();
  database.execute("COMMIT");
}

}  // namespace

Store Store::open_or_create(const std::filesystem::path& file) {
  if (file.empty()) throw Error("there is no place for the store: give --store, or set WEFT_STORE");
  if (std::error_code left_to_sqlite; file.has_parent_path())
    create_directories(file.parent_path(), left_to_sqlite);
  Store store(file, true);
  in_transaction(store.database_, [&] {
    if (!store.is_blank(file)) return;
    store.database_.execute(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}",
                                        kSchema, kApplication, kVersion));
  });
  return store;
}

std::optional<Store> Store::open(const std::filesystem::path& file) {
  if (std::error_code absent; !exists(file, absent)) return std::nullopt;
  Store store(file, false);
  if (store.is_blank(file)) return std::nullopt;
  return store;
}

bool Store::is_blank(const std::filesystem::path& file) const {
  Statement header(database_,
                   "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                   "FROM pragma_application_id, pragma_user_version");
  header.step();
  const std::int64_t application = header.integer();
  const std::int64_t version = header.integer();
  if (application == 0 && header.integer() == 0) return true;
  if (application != kApplication) throw Error("{} is not a store of trials", file.native());
  if (version != kVersion) {
    throw Error("the store {} has version {}, and this Weft knows version {}", file.native(),
                version, kVersion);
  }
  return false;
}

std::int64_t Store::enrol(const Study& study) {
  const auto& [design, digest, build, machine, objective] = study.setup;
  Statement row(database_,
                "INSERT INTO studies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
                "SET features = json_patch(excluded.features, features) RETURNING id",
                design, digest, build, machine, name_of(objective), study.input, study.source,
                dumped(study.traits));
  row.step();
  const std::int64_t id = row.integer();
  row.step();  // finishing the statement commits it
  return id;
}

void Store::add(std::int64_t study, std::span<const Trial> trials) {
  in_transaction(database_, [&] {
    Statement clock(database_, "SELECT strftime('%Y-%m-%dT%H:%M:%fZ')");
    clock.step();
    const std::string time = clock.text();
    for (const Trial& trial : trials) {
      Statement(
          database_,
          "INSERT INTO trials (study, settings, phase, outcome, fault, cost, samples, seconds,"
          " bytes, joules, expected, modelled, counters, time) VALUES "
          "(?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
          study, dumped(trial.settings), name_of(trial.phase), name_of(trial.outcome), trial.fault,
          trial.succeeded() ? std::optional(trial.cost) : std::nullopt, dumped(trial.samples),
          trial.seconds, trial.bytes, trial.joules, trial.expected, trial.modelled,
          dumped(trial.counters), time)
          .step();
    }
  });
}

std::vector<Trial> Store::trials_of(std::int64_t study, std::int64_t after) const {
  std::vector<Trial> trials;
  for (Statement row(database_,
                     "SELECT id, settings, phase, outcome, fault, cost, samples, seconds, bytes, "
                     "joules, expected, modelled, counters, time FROM trials "
                     "WHERE study = ? AND id > ? ORDER BY id",
                     study, after);
       row.step();) {
    trials.push_back({row.integer(), json_in<Settings>(row), word_in<Phase>(row, kPhases),
                      word_in<Outcome>(row, kOutcomes), row.text(), row.real().value_or(kFailed),
                      json_in<std::vector<double>>(row), row.real(), row.real(), row.real(),
                      row.real(), row.real(), json_in<std::vector<ModuleCount>>(row), row.text()});
  }
  return trials;
}

std::vector<Study> Store::studies(const std::function<bool(const Study&)>& wanted) const {
  std::vector<Study> found;
  for (Statement row(database_, "SELECT * FROM studies ORDER BY id"); row.step();) {
    Study study{row.integer(),
                {row.text(), row.text(), row.text(), row.text(), Objective::named(row.text())},
                row.text(),
                row.text(),
                json_in<Traits>(row)};
    if (!wanted || wanted(study)) found.push_back(std::move(study));
  }
  for (Study& study : found) study.trials = trials_of(study.id);
  std::erase_if(found, [](const Study& study) { return study.trials.empty(); });
  return found;
}

}  // namespace weft::tuner
