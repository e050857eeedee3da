#include "align/output/sorting/signature.hpp"

#include <htslib/sam.h>

#include <algorithm>
#include <charconv>

namespace gpualign {
namespace {

std::int64_t sum_of_good_qualities(const BamRecord& read) {
  constexpr unsigned char kGoodQuality = 15;
  std::uint64_t sum = 0;
  for (const unsigned char quality : read.qualities()) sum += quality >= kGoodQuality ? quality : 0;
  return static_cast<std::int64_t>(sum);
}

/// The first and the last base of a read along its contig, clipped ones included.
struct ReadEnds {
  std::int64_t left;
  std::int64_t right;
  bool reverse;

  explicit ReadEnds(const BamRecord& read) : reverse(read.has(BAM_FREVERSE)) {
    const Interval span = read.unclipped_span();
    left = span.begin;
    right = span.end - 1;
  }

  std::int64_t start() const { return reverse ? right : left; }
};

}  // namespace

Signature signature_of(const BamRecord& read, std::uint32_t library) {
  const ReadEnds ends(read);
  return {.place = {ends.start(), read.contig(), library},
          .kind = Signature::Kind::single,
          .reverse = ends.reverse,
          .is_at_start = true,
          .score = sum_of_good_qualities(read),
          .aligned_position = read.position()};
}

Signature signature_of(const BamRecord& read, const BamRecord& mate, std::uint32_t library) {
  const ReadEnds own(read);
  const ReadEnds other(mate);
  const bool is_on_the_left =
      read.contig() != mate.contig() ? read.contig() < mate.contig() : own.start() <= other.start();
  Signature signature = signature_of(read, library);
  signature.kind = Signature::Kind::pair;
  signature.score += sum_of_good_qualities(mate);
  signature.mate_contig = mate.contig();
  signature.mate_position = other.start();
  const bool same_strand = own.reverse == other.reverse;
  if (same_strand) {
    signature.place.position = is_on_the_left ? own.left : own.right;
    signature.mate_position = is_on_the_left ? other.right : other.left;
    signature.is_at_start = signature.place.position == own.start();
  }
  // A pair on one strand may have been read from either end of its molecule.
  const bool direction = same_strand ? own.reverse != read.has(BAM_FREAD1) : own.reverse;
  signature.layout = static_cast<std::uint8_t>(4 * is_on_the_left + 2 * same_strand + direction);
  return signature;
}

/// The coordinates are the last two of four, five or seven fields. An eighth field is a UMI.
std::optional<ClusterPlace> ClusterPlace::in(std::string_view name) {
  const auto colons = std::ranges::count(name, ':');
  if (colons != 3 && colons != 4 && colons != 6 && colons != 7) return std::nullopt;
  if (colons == 7) name = name.substr(0, name.rfind(':'));
  const std::size_t y = name.rfind(':') + 1;
  const std::size_t x = name.rfind(':', y - 2) + 1;
  const auto number_at = [&](std::size_t at) -> std::optional<std::int32_t> {
    std::int32_t number = 0;
    const auto [end, fault] = std::from_chars(name.data() + at, name.data() + name.size(), number);
    return fault == std::errc() ? std::optional(number) : std::nullopt;
  };
  if (!number_at(x) || !number_at(y)) return std::nullopt;
  return ClusterPlace{name.substr(0, x), *number_at(x), *number_at(y)};
}

}  // namespace gpualign
