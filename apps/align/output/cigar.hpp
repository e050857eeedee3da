// A placement's CIGAR and differences as records have them. All of this works on either device.
#pragma once

#include <cstddef>

#include "align/output/comparison.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// The maximum length of one CIGAR operation (a run). BAM has 28 bits for it, and htslib accepts no
/// longer one from SAM.
inline constexpr Position kLongestCigarRun = (Position{1} << 28) - 1;

/// In place of 'S' or 'H', for a CIGAR without clips.
inline constexpr char kNoClips = 0;

/// Calls `visit(operation, length)` never if the run is empty, and several times if it is too long.
template <class Visit>
constexpr void split_run(char operation, Position length, Visit& visit) {
  for (; length > 0; length -= kLongestCigarRun)
    visit(operation, std::min(length, +kLongestCigarRun));
}

/// Calls `visit(operation, length)` for each run of a record's CIGAR, with = and X in place of M if
/// the options ask for them.
template <class Visit>
WEFT_PORTABLE void for_each_operation(const BatchView& batch, const Placement& placement, char clip,
                                      Visit visit) {
  const auto add = [&](char operation, Position length) { split_run(operation, length, visit); };
  if (clip != kNoClips) add(clip, placement.begin);
  if (batch.options.eqx_cigar) {
    Comparison(batch, placement).for_each_run(add);
  } else {
    batch.for_each_run(placement, [&](CigarRun run, int /*offset*/, Position /*position*/) {
      add("MID"[static_cast<int>(run.edit)], run.length);
    });
  }
  if (clip != kNoClips) add(clip, batch.length(placement.read) - placement.end);
}

/// An upper bound on the bytes of a CIGAR, as text or in BAM. A run takes at most ten bytes, and
/// runs of = and X take at most four for each of their bases.
constexpr std::size_t room_for_cigar(const BatchView& batch, const Placement& placement) {
  constexpr Position kClipsAndOneRun = 3;
  const Position span = placement.span.length();
  const Position split = (span + batch.length(placement.read)) / kLongestCigarRun;
  return 10 * (placement.runs + kClipsAndOneRun + split) + (batch.options.eqx_cigar ? 4 * span : 0);
}

/// Writes a CIGAR as text, and returns its end.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline TextCursor put_cigar(TextCursor out, const BatchView& batch,
                                                            const Placement& placement,
                                                            char clip = 'S') {
  for_each_operation(batch, placement, clip,
                     [&](char operation, Position length) { out << length << operation; });
  return out;
}

/// An upper bound on the bytes of MD. A mismatch may take two, as in "0A", and a deletion two more
/// than it has bases.
constexpr std::size_t room_for_differences(const Placement& placement) {
  return 2 * placement.span.length() + placement.runs + 1;
}

/// Writes the value of MD and returns that of NM, both as `samtools calmd` computes them.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline Position put_differences(TextCursor& cursor,
                                                                const BatchView& batch,
                                                                const Placement& placement) {
  Comparison comparison(batch, placement);
  TextCursor out = cursor;
  Position matches = 0;
  Position edits = 0;
  batch.for_each_run(placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) edits += run.length;
    if (run.edit == Edit::deletion) {
      out << matches << '^';
      matches = 0;
      for (Position at = 0; at < run.length; ++at)
        out << comparison.reference_letter(position + at);
    }
    for (Position at = 0; run.edit == Edit::match && at < run.length; ++at) {
      const Position equal = comparison.matches_from(offset + at, position + at, run.length - at);
      matches += equal;
      at += equal;
      if (at == run.length) break;
      out << matches << comparison.reference_letter(position + at);
      matches = 0;
      ++edits;
    }
  });
  cursor = out << matches;
  return edits;
}

/// An upper bound on the bytes of cs, or 0 if records have none. A mismatch takes three.
constexpr std::size_t room_for_cs(const BatchView& batch, const Placement& placement) {
  if (batch.options.cs_tag == CsTag::none) return 0;
  return 3 * (placement.span.length() + placement.bases()) + sizeof "\tcs:Z:";
}

/// Writes the value of minimap2's tag cs, and returns its end. It has `:N` or `=BASES` for matches,
/// `*` and both bases for a mismatch, and `+` or `-` and the bases of a gap.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline TextCursor put_cs(TextCursor out, const BatchView& batch,
                                                         const Placement& placement) {
  const Comparison letters(batch, placement);
  const auto lower = [](char letter) {
    return static_cast<char>(is_ambiguous(letter) ? 'n' : letter | ' ');
  };
  Position offset = placement.begin;
  Position position = placement.span.begin;
  Comparison(letters).for_each_run([&](char operation, Position length) {
    const bool counts = operation == '=' && batch.options.cs_tag == CsTag::counts;
    if (operation != 'X')
      out << (counts ? ':' : operation == '=' ? '=' : operation == 'I' ? '+' : '-');
    if (counts) out << length;
    for (Position at = 0; !counts && at < length; ++at) {
      if (operation == '=') out << letters.reference_letter(position + at);
      if (operation == 'X') out << '*';
      if (operation == 'X' || operation == 'D')
        out << lower(letters.reference_letter(position + at));
      if (operation == 'X' || operation == 'I') out << lower(letters.read_letter(offset + at));
    }
    if (operation != 'D') offset += length;
    if (operation != 'I') position += length;
  });
  return out;
}

}  // namespace gpualign
