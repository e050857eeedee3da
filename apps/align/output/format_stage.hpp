// The stage behind format_kernel.hpp, written once for the CPU and a GPU.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "align/batch/stage.hpp"
#include "align/output/format_kernel.hpp"
#include "align/output/read_writer.hpp"

namespace gpualign {

/// Returns the view in the memory of a stage's device: see weft::HostMemory.
template <class Memory>
OutputView output_view_in(const Context& context, Memory& memory) {
  const Reference& reference = context.database.reference;
  const auto resident = [&](ContigTexts texts) {
    return ContigTexts{memory.resident(texts.letters), memory.resident(texts.starts)};
  };
  std::span<const char> group;
  if (!context.read_group.empty()) group = memory.per_batch(std::span(context.read_group));
  return {context.view_in(memory),
          resident(reference.names()),
          context.options.describes_contigs ? resident(reference.descriptions()) : ContigTexts{},
          {group.data(), group.size()}};
}

/// From the alignment records of a fragment, it emits the bytes of its SAM or BAM records. It does
/// not copy the tags in a read's comment.
struct FormatRecords
    : AlignerStage<weft::PerParent<AlignmentRecord, Channel<char>>, weft::ReadsIfWritten<Chained>,
                   weft::ReadsIfWritten<Cigars>, weft::Writes<Formatted>> {
  static constexpr std::string_view kFailure = "BAM cannot hold a record; write SAM or PAF";

  OutputView view;
  ReadText text;
  std::span<FormattedRead> formatted;

  FormatRecords(Context& context, auto& memory)
      : view(output_view_in(context, memory)),
        text(context.text_in(memory)),
        formatted(memory.resize(Formatted{}, view.facts.size())) {}

  static std::size_t expected_parents(Context& context) { return context.fragment_count(); }

  WEFT_PORTABLE bool operator()(FamilyOf<AlignmentRecord> family, ScratchSpace& scratch,
                                auto& emit) const {
    const ReadIndex reads = view.paired ? 2 : 1;
    const ReadIndex first = family.parent * reads;
    std::array<const AlignmentRecord*, 2> primaries{};
    for_each_primary(family.elements, [&](const AlignmentRecord& record) {
      primaries[record.placement.read - first] = &record;
    });
    std::span<char> buffer;
    for (ReadIndex read = first; read < first + reads; ++read) {
      formatted[read] = {};
      if (view.facts[read].is_absent) continue;
      const ReadResult result{read,
                              {text.name(read), text.letters(read), text.qualities(read)},
                              primaries[read - first],
                              primaries[(read - first) ^ 1]};
      const ReadWriter writer(view, result, scratch);
      std::uint64_t bytes = 0;
      for (std::size_t record = 0; record < writer.records(); ++record) {
        const std::size_t room = writer.room_for(record);
        if (room > buffer.size()) buffer = scratch.allocate<char>(room + room / 8);
        TextCursor out{buffer.data()};
        if (!writer.put(out, record)) return false;
        const std::span<const char> written(buffer.data(), out.at);
        for (const char byte : written) emit(byte);
        bytes += written.size();
      }
      formatted[read] = {bytes & FormattedRead::kMaxBytes, result.own != nullptr,
                         writer.is_proper()};
    }
    return true;
  }
};

}  // namespace gpualign
