#include "align/output/sorting/duplicate_finder.hpp"

#include <htslib/sam.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

#include <weft/core/text.hpp>

#include "align/index/hash.hpp"
#include "align/output/header.hpp"

namespace gpualign {
namespace {

using Kind = Signature::Kind;

std::uint64_t hash_of(const Signature::Place& place) {
  const auto [position, contig, library] = place;
  return hash_with(hash_with(hash_with(0, position), contig), library) >>
         (64 - ExternalSort::kKeyBits);
}

/// Signatures at one place are copies of each other if this is equal.
auto molecule_of(const Signature& read) {
  return std::tuple(read.kind, read.kind == Kind::pair ? read.layout : read.reverse,
                    read.mate_contig, read.mate_position);
}

/// Removes the leading elements that are equal under `key`, and returns them.
template <class T>
std::span<T> take_equal(std::span<T>& elements, const auto& key) {
  const auto other = std::ranges::find_if(
      elements, [&](const T& each) { return key(each) != key(elements.front()); });
  return {std::exchange(elements, {other, elements.end()}).begin(), other};
}

}  // namespace

DuplicateFinder::DuplicateFinder(std::string_view header, int optical_distance, std::size_t memory,
                                 std::filesystem::path temp)
    : optical_distance_(optical_distance), signatures_(std::in_place, memory, std::move(temp)) {
  for (const std::string_view line : weft::parts_of(header, '\n')) {
    const std::string_view name = line.starts_with("@RG") ? header_value("LB", line) : "";
    if (name.empty()) continue;
    const std::size_t library =
        std::ranges::find(counts_, name, &DuplicateCounts::library) - counts_.begin();
    if (library == counts_.size()) counts_.push_back({std::string(name)});
    library_of_group_.emplace(header_value("ID", line), library);
  }
}

void DuplicateFinder::sign(std::string_view bam_records, Signatures& signatures) const {
  auto& [named, counts] = signatures;
  named.clear();
  counts.assign(counts_.size(), {});
  const auto add_signature = [&](Signature signature, const BamRecord& read, std::uint64_t number) {
    if (read.has(BAM_FQCFAIL)) return;
    signature.record = number;
    named.emplace_back(signature, read.name());
    DuplicateCounts& own = counts[signature.place.library];
    ++(signature.kind == Kind::pair ? own.paired : own.single);
    if (signature.is_at_start) return;
    named.emplace_back(signature_of(read, signature.place.library), "").first.kind =
        Kind::start_of_a_pair;
  };
  std::optional<std::pair<BamRecord, std::uint64_t>> first_mate;
  for (std::uint64_t number = 0; !bam_records.empty(); ++number) {
    const BamRecord read = BamRecord::take(bam_records);
    const std::uint32_t library = library_of(read);
    if (read.has(BAM_FSECONDARY | BAM_FSUPPLEMENTARY)) {
      ++counts[library].not_primary;
    } else if (read.has(BAM_FUNMAP)) {
      ++counts[library].unmapped;
    } else if (!read.has(BAM_FPAIRED) || read.has(BAM_FMUNMAP)) {
      add_signature(signature_of(read, library), read, number);
    } else if (const auto waiting = std::exchange(first_mate, std::nullopt)) {
      const auto& [mate, its_number] = *waiting;
      add_signature(signature_of(mate, read, library), mate, its_number);
      add_signature(signature_of(read, mate, library), read, number);
    } else {
      first_mate.emplace(read, number);
    }
  }
}

void DuplicateFinder::add(const Signatures& signatures, std::uint64_t first_record) {
  std::string item;
  for (auto [signature, name] : signatures.named) {
    signature.record += first_record;
    item.assign(reinterpret_cast<const char*>(&signature), sizeof signature).append(name);
    signatures_->add(hash_of(signature.place), item);
  }
  for (auto total = counts_.begin(); const DuplicateCounts& more : signatures.counts) {
    total->single += more.single;
    total->paired += more.paired;
    total->not_primary += more.not_primary;
    total++->unmapped += more.unmapped;
  }
}

void DuplicateFinder::finish(std::uint64_t records) {
  is_duplicate_.resize(records);
  is_optical_.resize(records);
  signatures_->finish();
  std::vector<Read> reads;  // its first `count` have the same hash; the others keep their memory
  std::size_t count = 0;
  std::uint64_t hash = 0;
  while (const std::optional<SortedItem> item = signatures_->next()) {
    if (std::exchange(hash, item->key) != item->key) judge({reads.data(), std::exchange(count, 0)});
    Read& read = count++ < reads.size() ? reads[count - 1] : reads.emplace_back();
    std::memcpy(&read.signature, item->bytes.data(), sizeof read.signature);
    read.name = item->bytes.substr(sizeof read.signature);
  }
  judge({reads.data(), count});
  signatures_.reset();
}

std::uint32_t DuplicateFinder::library_of(const BamRecord& record) const {
  if (library_of_group_.empty()) return 0;
  const auto group = library_of_group_.find(record.text_of("RG"));
  return group != library_of_group_.end() ? group->second : 0;
}

/// Sorts the reads so that copies are neighbours, with the one to keep first.
void DuplicateFinder::judge(std::span<Read> reads) {
  if (reads.size() < 2) return;
  std::ranges::sort(reads, {}, [](const Read& read) {
    const Signature& own = read.signature;
    return std::tuple(own.place, molecule_of(own), -own.score,
                      own.kind == Kind::pair ? std::string_view(read.name) : "",
                      own.aligned_position, own.record);
  });
  while (!reads.empty())
    judge_place(take_equal(reads, [](const Read& read) { return read.signature.place; }));
}

/// The pairs come before the single reads.
void DuplicateFinder::judge_place(std::span<const Read> reads) {
  std::array<bool, 2> starts_a_pair{};  // on each strand
  while (!reads.empty()) {
    const std::span copies =
        take_equal(reads, [](const Read& read) { return molecule_of(read.signature); });
    const Signature& best = copies.front().signature;
    if (best.kind == Kind::single) {
      if (starts_a_pair[best.reverse]) mark(best);
    } else {
      for (const Read& read : copies)
        starts_a_pair[read.signature.reverse] |= read.signature.is_at_start;
    }
    if (best.kind != Kind::start_of_a_pair) mark_all_but_first(copies);
  }
}

void DuplicateFinder::mark_all_but_first(std::span<const Read> copies) {
  if (copies.size() > 1 && optical_distance_ > 0) mark_optical(copies);
  for (const Read& read : copies.subspan(1)) mark(read.signature);
}

/// A copy is optical if a better one lies near it on the same tile.
void DuplicateFinder::mark_optical(std::span<const Read> copies) {
  std::vector<std::pair<ClusterPlace, std::size_t>> clusters;
  for (std::size_t rank = 0; rank < copies.size(); ++rank) {
    if (const auto place = ClusterPlace::in(copies[rank].name)) clusters.emplace_back(*place, rank);
  }
  std::ranges::sort(clusters);
  for (const auto& [place, rank] : clusters) {
    const ClusterPlace first{place.tile, place.x - optical_distance_, INT64_MIN};
    const ClusterPlace last{place.tile, place.x + optical_distance_, INT64_MAX};
    auto other = std::ranges::lower_bound(clusters, std::pair(first, std::size_t{0}));
    for (; other != clusters.end() && other->first <= last; ++other) {
      if (other->second >= rank || std::abs(other->first.y - place.y) > optical_distance_) continue;
      is_optical_[copies[rank].signature.record] = true;
      break;
    }
  }
}

void DuplicateFinder::mark(const Signature& duplicate) {
  is_duplicate_[duplicate.record] = true;
  DuplicateCounts& counts = counts_[duplicate.place.library];
  ++(duplicate.kind == Kind::pair ? counts.paired_duplicates : counts.single_duplicates);
  if (duplicate.kind == Kind::pair && is_optical_[duplicate.record]) ++counts.paired_optical;
}

}  // namespace gpualign
