// A minimal wrapper of SQLite, for the store. Every failure throws an Error that names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace weft::tuner::sqlite {

class Database {
 public:
  Database(std::filesystem::path file, bool create);

  /// Runs `sql`, which may hold any number of statements.
  void execute(const std::string& sql) const;

 private:
  friend class Statement;

  void check(int status) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  /// Binds `values`, in order, to the question marks in `sql`.
  template <class... Values>
  Statement(const Database& database, std::string_view sql, const Values&... values)
      : Statement(database, sql) {
    (bind(values), ...);
  }
  Statement(const Database& database, std::string_view sql);

  /// `step` moves to the next row, and returns false if there is none. Each call of the other three
  /// then reads that row's next column.
  bool step();
  std::int64_t integer();
  std::optional<double> real();
  std::string text();

 private:
  void bind(std::int64_t value);
  void bind(std::optional<double> value);
  void bind(std::string_view value);

  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int bound_ = 0;
  int column_ = 0;
};

}  // namespace weft::tuner::sqlite
