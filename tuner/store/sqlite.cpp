#include "tuner/store/sqlite.hpp"

#include <sqlite3.h>

#include <utility>

#include <weft/core/error.hpp>

namespace weft::tuner::sqlite {

Database::Database(std::filesystem::path file, bool create)
    : file_(std::move(file)), handle_(nullptr, sqlite3_close) {
  // Even a reader opens the file for writing, since it may have to roll back a transaction that a
  // killed tuner left unfinished.
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(absolute(file_).c_str(), &opened,
                      SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  handle_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, create ? 60'000 : 2'000);
}

void Database::execute(const std::string& sql) const {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  throw Error("the store {}: {}", file_.native(), sqlite3_errmsg(handle_.get()));
}

Statement::Statement(const Database& database, std::string_view sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql.data(),
                                    static_cast<int>(sql.size()), &prepared, nullptr));
  handle_.reset(prepared);
}

bool Statement::step() {
  const int status = sqlite3_step(handle_.get());
  database_.check(status);
  column_ = 0;
  return status == SQLITE_ROW;
}

std::int64_t Statement::integer() { return sqlite3_column_int64(handle_.get(), column_++); }

std::optional<double> Statement::real() {
  const int column = column_++;
  if (sqlite3_column_type(handle_.get(), column) == SQLITE_NULL) return std::nullopt;
  return sqlite3_column_double(handle_.get(), column);
}

std::string Statement::text() {
  const unsigned char* const start = sqlite3_column_text(handle_.get(), column_);
  return {start, start + sqlite3_column_bytes(handle_.get(), column_++)};
}

void Statement::bind(std::int64_t value) {
  database_.check(sqlite3_bind_int64(handle_.get(), ++bound_, value));
}

void Statement::bind(std::optional<double> value) {
  ++bound_;
  if (value) database_.check(sqlite3_bind_double(handle_.get(), bound_, *value));
}

void Statement::bind(std::string_view value) {
  database_.check(sqlite3_bind_text(handle_.get(), ++bound_, value.empty() ? "" : value.data(),
                                    static_cast<int>(value.size()), SQLITE_TRANSIENT));
}

}  // namespace weft::tuner::sqlite
