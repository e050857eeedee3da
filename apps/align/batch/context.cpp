#include "align/batch/context.hpp"

#include "align/index/hash.hpp"

namespace gpualign {

void Context::load(const Reads& batch) {
  batch_ = batch;
  bases_.clear();
  bases_.append(batch.bases);
  bases_.append_other_strand();
  starts_.assign(1, 0);
  for (const Read& read : reads()) starts_.push_back(starts_.back() + std::ssize(read.bases));
  evidence.assign(reads().size(), {});
  chained.assign(reads().size(), false);
  cigars.clear();
  on_gpu.reset();
}

void Context::symbols(ReadIndex read, bool reverse, std::span<weft::sw::Symbol> text,
                      int begin) const {
  bases_.symbols(start(read, reverse) + begin, text);
  const std::string_view letters =
      reads()[read].bases.substr(reverse ? length(read) - begin - text.size() : begin, text.size());
  if (!has_ambiguous(letters)) return;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (!gpualign::is_ambiguous(letters[i])) continue;
    text[reverse ? letters.size() - 1 - i : i] = weft::sw::Scoring::kAmbiguousBase;
  }
}

std::uint64_t Context::tie_break(ReadIndex read) const {
  std::uint64_t hash = 0;
  for (std::string_view name = reads()[read].name; !name.empty();) {
    std::uint64_t bytes = 0;
    name.remove_prefix(name.copy(reinterpret_cast<char*>(&bytes), sizeof bytes));
    hash = hash_with(hash, bytes);
  }
  const Interval strand = forward_strand(read);
  for (Position at = strand.begin; at < strand.end; at += PackedBases::kWordBases) {
    const auto count = std::min<Position>(PackedBases::kWordBases, strand.end - at);
    hash = hash_with(hash, bases_.word(at) & first_bases(static_cast<int>(count)));
  }
  return hash;
}

}  // namespace gpualign
