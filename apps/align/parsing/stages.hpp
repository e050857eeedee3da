// The kernels that do on a device what ReadParser and Context::load do on the host. They do nothing
// for a batch that the host has parsed.
//
// A thread takes one word of the batch's bases, whichever reads it belongs to, so a block's
// threads share its reads evenly. The ambiguous runs must be in order, so the first kernel only
// counts them for each section, and the second lists them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "align/batch/stage.hpp"
#include "align/parsing/names.hpp"
#include "align/parsing/summary.hpp"

namespace gpualign::parsing {

/// What the two stages share.
template <class... Uses>
struct ParseStage : AlignerStage<weft::TileStage<ReadIndex, ReadIndex>, Uses...> {
  bool is_raw;
  std::size_t words;  ///< of the forward strands
  std::span<const Position> starts;

  ParseStage(const Context& context, auto& memory)
      : is_raw(context.is_raw()),
        words(static_cast<std::size_t>(context.packed_length) / 2 / kBasesPerWord),
        starts(memory.per_batch(context.starts)) {}

  constexpr std::size_t read_count() const { return starts.size() - 1; }
  constexpr std::size_t section_count() const { return words / kWordsPerSection + 1; }

  /// Where the other strands begin.
  constexpr Position middle() const { return static_cast<Position>(words * kBasesPerWord); }

  /// The first section that starts in this read or after it. A tile of reads works on the sections
  /// that start in it.
  constexpr std::size_t first_section(ReadIndex read) const {
    if (read == read_count()) return section_count();
    return (starts[read] + kBasesPerSection - 1) / kBasesPerSection;
  }
};

/// Calls `visit(run)` for each ambiguous run of a word.
template <class Visit>
WEFT_PORTABLE void for_each_run_in(std::size_t word, std::uint32_t bits, const char* letters,
                                   Visit visit) {
  const auto first = static_cast<Position>(word * kBasesPerWord);
  for (std::uint64_t left = bits; left != 0;) {
    const int begin = weft::trailing_zeros(left);
    const char letter = letters[first + begin];
    int end = begin + 1;
    while ((left >> end & 1) != 0 && letters[first + end] == letter) ++end;
    visit(AmbiguousRun{{first + begin, first + end}, letter});
    left = left >> end << end;
  }
}

/// Checks the names, bases and qualities, normalises the bases, and packs both strands.
struct ParseReads
    : ParseStage<weft::Writes<ParsedLetters>, weft::Writes<ParsedBases>, weft::Writes<ParsedRuns>,
                 weft::Writes<ParsedFacts>, weft::Writes<AmbiguousBits>, weft::Writes<Sections>,
                 weft::Writes<UnusualNames>> {
  /// PackedBases has one margin before the bases, and two after them.
  static constexpr std::size_t kMarginWords = PackedView::kMargin / kBasesPerWord;

  bool paired;
  RawText text;
  std::span<char> letters;
  std::span<Word> packed;
  std::span<AmbiguousRun> runs;
  std::span<ReadFacts> facts;
  std::span<std::uint32_t> ambiguous_bits;
  std::span<Summary> sections;
  std::span<bool> unusual_names;

  ParseReads(Context& context, auto& memory) : ParseStage(context, memory), paired(context.paired) {
    if (!is_raw) return;
    text = context.raw_text_in(memory);
    letters = memory.resize(ParsedLetters{}, words * kBasesPerWord);
    packed = memory.resize(ParsedBases{}, 2 * words + 3 * kMarginWords);
    runs = memory.resize(ParsedRuns{}, 2 * section_count() * kWordsPerSection / kWordsPerRun);
    facts = memory.resize(ParsedFacts{}, read_count());
    ambiguous_bits = memory.resize(AmbiguousBits{}, words);
    sections = memory.resize(Sections{}, section_count());
    unusual_names = memory.resize(UnusualNames{}, read_count());
  }

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const ReadIndex> reads, Executor& executor) const {
    auto& arrays = executor.arrays;
    if (is_raw && !reads.empty()) {
      arrays.for_each(reads.size(), [&](std::size_t i) { parse_title(reads[i]); });

      const std::size_t first = first_section(reads.front());
      const std::size_t count = first_section(reads.back() + 1) - first;
      const std::span of_word =
          arrays.template tabulate<Summary>(count * kWordsPerSection, [&](std::size_t i) {
            const std::size_t word = first * kWordsPerSection + i;
            write_filler(word);
            return word < words ? parse_word(word) : Summary{};
          });
      arrays.for_each(count, [&](std::size_t i) {
        sections[first + i] = sum_of(of_word.subspan(i * kWordsPerSection, kWordsPerSection));
      });
    }
    executor.emit_each(reads.size(), [&](std::size_t i) { return reads[i]; });
  }

 private:
  /// An unusual name is left empty, so that the later stages run safely. The host discards their
  /// results.
  WEFT_PORTABLE void parse_title(ReadIndex read) const {
    const std::string_view name = name_in(text.title(read));
    const bool has_mate = paired && !text.is_absent(read ^ 1);
    const bool is_usual = is_usual_name(name, has_mate ? name_in(text.title(read ^ 1)) : name);
    unusual_names[read] = !is_usual && !text.is_absent(read);
    facts[read] = {.name_hash = is_usual ? hash_of_name(name) : 0,
                   .name_size = is_usual ? static_cast<std::uint32_t>(name.size()) : 0,
                   .is_ambiguous = false,
                   .is_absent = text.is_absent(read)};
  }

  /// Writes a word's share of the margins and of the empty runs.
  WEFT_PORTABLE void write_filler(std::size_t word) const {
    if (word < 3 * kMarginWords) packed[word < kMarginWords ? word : 2 * words + word] = 0;
    if (word % kWordsPerRun != 0) return;
    const std::size_t run = word / kWordsPerRun;
    runs[run] = runs[runs.size() - 1 - run] = {{middle(), middle()}, 'N'};
  }

  /// A faulty base becomes N, so that the later stages run safely. The host discards their results.
  WEFT_PORTABLE Summary parse_word(std::size_t word) const {
    using namespace letter_rules;
    const auto begin = static_cast<Position>(word * kBasesPerWord);
    const Position end = std::min(begin + Position{kBasesPerWord}, starts.back());
    Word bases = 0;
    std::uint32_t bits = 0;
    Byte all_valid = 0xff;
    auto read = static_cast<ReadIndex>(ranges::upper_bound(starts, begin) - starts.begin() - 1);
    for (Position at = begin; at < end; ++read) {
      const std::string_view raw = text.bases(read);
      const std::string_view qualities = text.qualities(read);
      for (auto i = static_cast<std::size_t>(at - starts[read]); i < raw.size() && at < end;
           ++i, ++at) {
        const Byte valid = valid_base(raw[i]);
        const char letter = valid != 0 ? static_cast<char>(normalised_base(raw[i])) : 'N';
        all_valid &= valid;
        if (!qualities.empty()) all_valid &= visible(qualities[i]);
        letters[at] = letter;
        bases |= bases_of(letter) << 2 * (at - begin);
        bits |= (is_ambiguous(letter) ? 1U : 0U) << (at - begin);
      }
    }
    packed[kMarginWords + word] = bases;
    packed[kMarginWords + 2 * words - 1 - word] = reverse_complement(bases, kBasesPerWord);
    ambiguous_bits[word] = bits;

    Summary summary{.is_faulty = all_valid == 0};
    for_each_run_in(word, bits, letters.data(), [&](const AmbiguousRun&) { ++summary.runs; });
    return summary;
  }

  static constexpr Summary sum_of(std::span<const Summary> parts) {
    Summary sum;
    for (const Summary& part : parts) {
      sum.runs += part.runs;
      sum.is_faulty |= part.is_faulty;
    }
    return sum;
  }
};

/// Lists the ambiguous runs of both strands, and marks the reads that have any.
struct MarkAmbiguous : ParseStage<weft::Writes<ParsedRuns>, weft::Writes<ParsedFacts>,
                                  weft::Reads<AmbiguousBits>, weft::Reads<Sections>> {
  std::span<const char> letters;
  std::span<const std::uint32_t> ambiguous_bits;
  std::span<const Summary> sections;
  std::span<AmbiguousRun> runs;
  std::span<ReadFacts> facts;

  MarkAmbiguous(Context& context, auto& memory) : ParseStage(context, memory) {
    if (!is_raw) return;
    letters = memory.column(ParsedLetters{});
    ambiguous_bits = memory.column(AmbiguousBits{});
    sections = memory.column(Sections{});
    runs = memory.column(ParsedRuns{});
    facts = memory.column(ParsedFacts{});
  }

  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const ReadIndex> reads, Executor& executor) const {
    auto& arrays = executor.arrays;
    if (is_raw && !reads.empty()) {
      arrays.for_each(reads.size(), [&](std::size_t i) {
        facts[reads[i]].is_ambiguous = has_ambiguous_base(reads[i]);
      });
      const std::size_t first = first_section(reads.front());
      arrays.for_each(first_section(reads.back() + 1) - first,
                      [&](std::size_t i) { list_runs(first + i); });
    }
    executor.emit_each(reads.size(), [&](std::size_t i) { return reads[i]; });
  }

 private:
  constexpr bool has_ambiguous_base(ReadIndex read) const {
    const auto end = static_cast<std::size_t>(starts[read + 1]);
    for (auto at = static_cast<std::size_t>(starts[read]); at < end;) {
      const std::size_t count = std::min(end - at, kBasesPerWord - at % kBasesPerWord);
      const std::uint64_t bits = ambiguous_bits[at / kBasesPerWord] >> at % kBasesPerWord;
      if ((bits & ((std::uint64_t{1} << count) - 1)) != 0) return true;
      at += count;
    }
    return false;
  }

  /// Runs that find no room are left out. The host sees that from the sections.
  WEFT_PORTABLE void list_runs(std::size_t section) const {
    if (sections[section].runs == 0) return;
    std::size_t next = 0;
    for (const Summary& earlier : sections.first(section)) next += earlier.runs;
    const std::size_t end = std::min((section + 1) * kWordsPerSection, words);
    for (std::size_t word = section * kWordsPerSection; word < end; ++word) {
      for_each_run_in(word, ambiguous_bits[word], letters.data(), [&](const AmbiguousRun& run) {
        if (next >= runs.size() / 2) return;
        runs[next++] = run;
        runs[runs.size() - next] = {{2 * middle() - run.span.end, 2 * middle() - run.span.begin},
                                    run.letter};
      });
    }
  }
};

void list_parsing_kernels(auto add) {
  add(kParseKernel, kStage<ParseReads>);
  add(kMarkKernel, kStage<MarkAmbiguous>);
}

}  // namespace gpualign::parsing
