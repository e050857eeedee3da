#include "align/index/database.hpp"

#include <fmt/core.h>

#include <cctype>
#include <tuple>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/index/index_file.hpp"
#include "align/input/alt_file.hpp"

namespace gpualign {
namespace {

bool have_the_same_contigs(const Reference& a, const Reference& b) {
  const auto contig = [](const Contig& each) { return std::tie(each.name, each.span); };
  const auto run = [](const AmbiguousRun& each) { return std::tie(each.span, each.letter); };
  return std::ranges::equal(a.contigs(), b.contigs(), {}, contig, contig) &&
         std::ranges::equal(a.ambiguous(), b.ambiguous(), {}, run, run) &&
         std::ranges::equal(a.bases().bytes(), b.bases().bytes());
}

std::string description_of(const ContigText& contig) {
  std::string text = contig.title.substr(contig.title.find(contig.name) + contig.name.size());
  std::ranges::replace_if(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

}  // namespace

Database::Database(Reference contigs, bool exhaustive) : reference(std::move(contigs)) {
  if (exhaustive) {
    symbols.resize(reference.bases().size());
    reference.view().symbols(0, symbols);
  } else {
    seeds.emplace(reference);
  }
}

Reference read_reference(ContigReader& file) {
  Reference reference;
  for (ContigText contig; file.next(contig);)
    reference.add(contig.name, contig.bases, description_of(contig));
  return reference;
}

void warn_of_contig_names(const Reference& reference, const Warn& warn) {
  constexpr std::string_view kForbidden = R"(\,"'`()[]{}<>)";
  const auto is_forbidden = [&](const Contig& contig) {
    return contig.name.find_first_of(kForbidden) != std::string::npos;
  };
  const auto count = std::ranges::count_if(reference.contigs(), is_forbidden);
  if (count == 0) return;
  const std::string& name = std::ranges::find_if(reference.contigs(), is_forbidden)->name;
  warn(fmt::format(
      "SAM forbids the {} in the contig name {}{}; names are kept, but other tools may refuse them",
      excerpt(name.substr(name.find_first_of(kForbidden), 1)), excerpt(name),
      count > 1 ? fmt::format(", and {} more such names", count - 1) : ""));
}

DatabaseFile::DatabaseFile(std::string path, bool ignores_alts)
    : path_(std::move(path)), ignores_alts_(ignores_alts) {
  if (!is_index_file(path_)) fasta_.emplace(path_);
}

Database DatabaseFile::load(bool exhaustive, const Warn& warn) {
  return with_alts(load_contigs(exhaustive, warn), warn);
}

Reference DatabaseFile::load_reference() {
  return fasta_ ? read_reference(*fasta_) : load_saved_reference(path_);
}

Database DatabaseFile::load_with_seeds_of(const std::string& saved, const Warn& warn) {
  Reference reference = read_reference(fasta_.value());
  std::ranges::for_each(fasta_->warnings(), warn);
  std::optional<Database> database;
  try {
    if (!is_index_file(saved)) throw weft::Error("{}: it is not an index", printable_path(saved));
    database = load_index(saved, warn);
    if (!have_the_same_contigs(database->reference, reference)) {
      throw weft::Error("{}: it was not made from {} as that is now; 'gpualign index' renews it",
                        printable_path(saved), printable_path(path_));
    }
    database->reference = std::move(reference);  // its descriptions may be newer
  } catch (const weft::Error& error) {
    warn(fmt::format("{}; the reference is indexed in memory instead", error.what()));
    database.emplace(std::move(reference), false);
  }
  return with_alts(std::move(*database), warn);
}

Database DatabaseFile::with_alts(Database database, const Warn& warn) const {
  const std::optional<std::string> alt_file = ignores_alts_ ? std::nullopt : alt_file_beside(path_);
  const auto alts = alt_file ? read_alt_names(*alt_file) : std::unordered_set<std::string>();
  warn_of_contig_names(database.reference, warn);
  if (alt_file || ignores_alts_) database.reference.set_alts(alts);
  if (alt_file && !database.reference.has_alts())
    warn(fmt::format("{}: it names no contig of the reference", printable_path(*alt_file)));
  return database;
}

Database DatabaseFile::load_contigs(bool exhaustive, const Warn& warn) {
  if (!fasta_)
    return exhaustive ? Database(load_saved_reference(path_), true) : load_index(path_, warn);
  Database built(read_reference(*fasta_), exhaustive);
  std::ranges::for_each(fasta_->warnings(), warn);
  return built;
}

}  // namespace gpualign
