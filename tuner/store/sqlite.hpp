// As much of SQLite as the store needs. Every fault is thrown as an Error that names the file.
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

  /// Of any number of statements.
  void execute(const std::string& sql) const;

 private:
  friend class Statement;

  void check(int status) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  /// The values take the places of the question marks.
  template <class... Values>
  Statement(const Database& database, std::string_view sql, const Values&... values)
      : Statement(database, sql) {
    (bind(values), ...);
  }
  Statement(const Database& database, std::string_view sql);

  /// Moves to the next row, if there is one. These then take its columns, in order.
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
