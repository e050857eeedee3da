// Parses SAM and checks each record against the reference. It shares no code with the SAM writer.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/kernels/smith_waterman/reference.hpp>

#include "align/batch/options.hpp"

namespace gpualign::testing {

inline std::string other_strand(std::string_view bases) {
  constexpr std::string_view kLetters = "ACGTRYKMBDHVSWN";
  constexpr std::string_view kComplements = "TGCAYRMKVHDBSWN";
  std::string result(bases.rbegin(), bases.rend());
  for (char& letter : result) letter = kComplements.at(kLetters.find(letter));
  return result;
}

struct SamRecord {
  std::string name, contig, cigar, mate_contig, bases, qualities;
  int flag = 0, position = 0, quality = 0, mate_position = 0, length = 0;
  std::map<std::string, std::string> tags;

  explicit SamRecord(const std::string& line) {
    std::istringstream in(line);
    in >> name >> flag >> contig >> position >> quality >> cigar >> mate_contig >> mate_position >>
        length >> bases >> qualities;
    for (std::string tag; in >> tag;) tags[tag.substr(0, 2)] = tag.substr(5);
  }

  bool mapped() const { return (flag & 4) == 0; }
  bool reverse() const { return (flag & 16) != 0; }
  bool proper() const { return (flag & 2) != 0; }
  bool supplementary() const { return (flag & 0x800) != 0; }
  int score() const { return mapped() ? std::stoi(tags.at("AS")) : 0; }

  /// The contig, position, strand and CIGAR, such as "a:101+ 70M30S".
  std::string place() const {
    return contig + ':' + std::to_string(position) + (reverse() ? "- " : "+ ") + cigar;
  }
};

inline std::vector<SamRecord> parse_sam(const std::string& text) {
  std::vector<SamRecord> records;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) {
    if (line.front() != '@') records.emplace_back(line);
  }
  return records;
}

/// The best local alignment score of the record's bases, anywhere near its position.
inline int best_local_score(const SamRecord& record, const std::string& contig,
                            const Options& options) {
  const weft::sw::Options question{.scoring = options.scoring()};
  const auto length = static_cast<int>(record.bases.size());
  const auto read = question.scoring.encode(record.bases);
  const auto near = question.scoring.encode(
      contig.substr(std::max(record.position - length, 1) - 1, 4 * record.bases.size()));
  return weft::sw::align_reference({read, near}, question).score;
}

inline void expect_true_tags(const SamRecord& record, const std::string& contig,
                             const Options& options, bool is_long) {
  const TwoPieceScores scores =
      is_long ? options.long_scores
              : TwoPieceScores{options.match, options.mismatch, options.gaps, options.gaps};
  const auto known = [](char base) {
    return std::string_view("ACGT").find(base) != std::string::npos;
  };
  std::size_t q = 0;
  std::size_t r = record.position - 1;
  int score = 0;
  int edits = 0;
  int run = 0;
  std::string md;
  std::istringstream cigar(record.cigar);
  for (int length = 0; cigar >> length;) {
    const auto op = static_cast<char>(cigar.get());
    if (op == 'I' || op == 'D') {
      score -=
          scores.of_gap(op == 'I' ? weft::sw::Edit::insertion : weft::sw::Edit::deletion, length);
      edits += length;
    }
    if (op == 'D') md += std::to_string(std::exchange(run, 0)) + '^' + contig.substr(r, length);
    for (int i = 0; op == 'M' && i < length; ++i) {
      const char a = record.bases.at(q + i);
      const char b = contig.at(r + i);
      score += !known(a) || !known(b) ? -1 : a == b ? scores.match : -scores.mismatch;
      if (a == b && a != 'N') {
        ++run;
      } else {
        md += std::to_string(std::exchange(run, 0)) + b;
        ++edits;
      }
    }
    if (op != 'D' && op != 'H') q += length;
    if (op == 'M' || op == 'D') r += length;
  }
  EXPECT_EQ(q, record.bases.size()) << record.name;
  EXPECT_EQ(record.score(), score) << record.name;
  const int least = (record.flag & 0x809) == 1 ? options.min_rescued_score() : options.min_score;
  if (is_long) {
    EXPECT_GE(score, options.min_long_score) << record.name;
  } else if (score < least) {
    EXPECT_GE(best_local_score(record, contig, options), least) << record.name;
  }
  EXPECT_EQ(record.tags.at("NM"), std::to_string(edits)) << record.name;
  EXPECT_EQ(record.tags.at("MD"), md + std::to_string(run)) << record.name;
}

inline void expect_knows_its_mate(const SamRecord& record, const SamRecord& mate) {
  SCOPED_TRACE(record.name);
  EXPECT_EQ((record.flag & 8) == 0, mate.mapped());
  EXPECT_EQ((record.flag & 32) != 0, mate.reverse());
  EXPECT_EQ(record.proper(), mate.proper());
  EXPECT_EQ(record.mate_contig == "=" ? record.contig : record.mate_contig, mate.contig);
  EXPECT_EQ(record.mate_position, mate.position);
  EXPECT_EQ(record.length, -mate.length);
  EXPECT_EQ(record.tags.contains("MC") ? record.tags.at("MC") : "*", mate.cigar);
}

}  // namespace gpualign::testing
