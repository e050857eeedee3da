// gpualign as a library: maps reads and searches databases, with sequences that are in memory.
// Link the CMake target weft::gpualign. docs/aligner_library.md has examples.
//
// Positions count from 0, and a range includes its start but not its end. Bad input throws a
// std::runtime_error whose message is fit to show to a user. All three classes are cheap to copy,
// and any number of threads may call their const functions at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace gpualign {

/// A GPU to run on. Only Weft's own programs can make one, since its back end is not installed.
struct GpuChoice;

/// A read or a query. Its letters may be of either case.
struct Sequence {
  std::string name;  ///< may be empty; it decides among places that are equally good
  std::string letters;
  std::string qualities{};  ///< as in FASTQ, or empty
};

/// A reference genome and its seeds.
class Index {
 public:
  struct Contig {
    std::string name;
    std::int64_t length = 0;
  };

  /// Builds the index of a FASTA file, plain or gzipped, or opens a saved index. With `threads` at
  /// 0, it uses every core that the process may.
  static Index load(const std::filesystem::path& file, int threads = 0);

  /// Writes the file that `gpualign index` would.
  void save(const std::filesystem::path& file) const;

  const std::vector<Contig>& contigs() const;

  /// What was odd about the file, such as a contig with no bases.
  const std::vector<std::string>& warnings() const;

 private:
  friend class Aligner;
  struct State;

  explicit Index(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

/// Each option that is left out has the default of the command line's flag, which is named here.
struct AlignerOptions {
  struct InsertSize {
    double mean = 0;
    double deviation = 0;
  };

  int threads = 0;                          ///< -t; 0 for every core that the process may use
  std::optional<std::string> preset{};      ///< -x, such as "map-ont"
  std::optional<int> match{};               ///< -A
  std::optional<int> mismatch{};            ///< -B
  std::optional<int> gap_open{};            ///< -O
  std::optional<int> gap_extend{};          ///< -E
  std::optional<int> clip{};                ///< -L
  std::optional<int> min_score{};           ///< -T
  std::optional<InsertSize> insert_size{};  ///< -I; otherwise it is learned in each call
  bool secondary = false;                   ///< --secondary
};

/// An alignment of a read, or of a part of it, to the reference.
struct Alignment {
  enum class Kind : std::uint8_t {
    primary,        ///< a mapped read has exactly one
    supplementary,  ///< another part of a split read
    secondary,      ///< another place for the same bases
  };

  std::size_t read = 0;  ///< the index of the read, or of its pair, in the call
  bool is_mate = false;  ///< whether it is the second read of its pair
  Kind kind = Kind::primary;
  std::string contig;
  std::int64_t start = 0;  ///< on the contig's forward strand
  std::int64_t end = 0;
  bool reverse = false;
  std::int64_t read_start = 0;  ///< on the read as it was given
  std::int64_t read_end = 0;
  std::string cigar;  ///< of M, I and D, along the contig's forward strand, without clips
  int score = 0;
  int mapq = 0;
  std::int64_t edit_distance = 0;  ///< SAM's NM
  bool proper_pair = false;        ///< SAM's flag 0x2

  bool operator==(const Alignment&) const = default;
};

/// Maps DNA reads of any length, on the CPU unless it is given a GPU.
///
/// A call gives the alignments that the command line gives for a file of the same reads. So it
/// learns the kind of reads and the insert size from its own reads, and never from another call's.
class Aligner {
 public:
  explicit Aligner(const Index& index, const AlignerOptions& options = {},
                   const GpuChoice* gpu = nullptr);

  /// The alignments are in the order of the reads, and a read's primary one comes first. A read
  /// that does not map has none.
  std::vector<Alignment> map(std::span<const Sequence> reads) const;

  /// Maps pairs: `mates[i]` is the mate of `reads[i]`, and has its name or none.
  std::vector<Alignment> map(std::span<const Sequence> reads,
                             std::span<const Sequence> mates) const;

  /// Returns a copy whose calls can be stopped. Once that is requested, a call finishes the batches
  /// that it has begun, and throws.
  Aligner stopped_by(std::stop_token stop) const;

 private:
  class State;

  std::shared_ptr<State> state_;
  std::stop_token stop_;
};

/// Each option that is left out has the default of the command line's flag, which is named here.
struct SearcherOptions {
  int threads = 0;                           ///< -t; 0 for every core that the process may use
  bool protein = false;                      ///< --protein
  std::optional<std::string> matrix{};       ///< --matrix, for protein
  std::optional<int> match{};                ///< -A, for DNA
  std::optional<int> mismatch{};             ///< -B, for DNA
  std::optional<int> gap_open{};             ///< -O
  std::optional<int> gap_extend{};           ///< -E
  std::optional<int> max_targets{};          ///< --top
  std::optional<int> max_hsps{};             ///< --max-hsps
  std::optional<double> max_evalue{};        ///< --evalue
  std::optional<std::string> sensitivity{};  ///< --sensitivity: "exact", "high" or "fast"
  bool translate = false;                    ///< --translate
  std::optional<int> genetic_code{};         ///< --genetic-code
  std::optional<std::size_t> memory{};       ///< --memory, in bytes; the returned hits do not count
  std::filesystem::path temp{};              ///< --temp
};

/// A local alignment of a query to a sequence of the database.
struct SearchHit {
  std::size_t query = 0;  ///< its index in the call
  std::string target;
  std::int64_t start = 0;  ///< on the target's forward strand
  std::int64_t end = 0;
  bool reverse = false;
  std::int64_t query_start = 0;  ///< on the query as it was given
  std::int64_t query_end = 0;
  std::string cigar;  ///< of M, I and D, along the target's forward strand, without clips
  std::int64_t identities = 0;
  int score = 0;
  double bit_score = 0;  ///< NaN, like `evalue`, under scores that have no such statistics
  double evalue = 0;
  int frame = 0;  ///< 1 to 3 or -1 to -3 for a translated query, whose CIGAR counts residues

  bool operator==(const SearchHit&) const = default;
};

/// Searches a database of DNA or protein with Smith-Waterman, on the CPU unless it is given a GPU.
class Searcher {
 public:
  /// Reads the database from a FASTA file, plain or gzipped, or from one that `gpualign index`
  /// saved.
  explicit Searcher(const std::filesystem::path& database, const SearcherOptions& options = {},
                    const GpuChoice* gpu = nullptr);

  /// The hits are in the order of the queries, then of their targets from the best down, and then
  /// of falling score.
  std::vector<SearchHit> search(std::span<const Sequence> queries) const;

  /// What was odd about the database's file.
  const std::vector<std::string>& warnings() const;

  /// As `Aligner::stopped_by`.
  Searcher stopped_by(std::stop_token stop) const;

 private:
  struct State;

  std::shared_ptr<State> state_;
  std::stop_token stop_;
};

}  // namespace gpualign
