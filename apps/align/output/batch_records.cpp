#include "align/output/batch_records.hpp"

#include <algorithm>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/output/paf.hpp"
#include "align/output/read_writer.hpp"

namespace gpualign {
namespace {

std::size_t bytes_of(std::span<const FormattedRead> reads) {
  std::size_t bytes = 0;
  for (const FormattedRead& read : reads) bytes += read.bytes;
  return bytes;
}

Tally tally_of(std::span<const FormattedRead> reads) {
  Tally tally;
  for (const FormattedRead& read : reads)
    tally += {read.bytes > 0 ? 1U : 0U, read.is_mapped, read.is_proper};
  return tally;
}

}  // namespace

void BatchRecords::assign(std::span<const AlignmentRecord> all) {
  assign({}, {});
  all_ = all;
  records_.resize(context_.reads().size());
  for_each_primary(
      all, [&](const AlignmentRecord& record) { records_[record.placement.read] = &record; });
}

void BatchRecords::assign(std::span<const char> output, std::span<const FormattedRead> reads,
                          const std::shared_ptr<const void>& owner_of_output) {
  all_ = {};
  records_.clear();
  output_ = {output.data(), output.size()};
  owner_of_output_ = owner_of_output;
  formatted_ = reads;
  lost_modifications_ = 0;
}

template <class Visit>
void BatchRecords::for_each_mapped_pair(Visit visit) const {
  if (!context_.paired) return;
  for (std::size_t read = 0; read < records_.size(); read += 2) {
    if (records_[read] != nullptr && records_[read + 1] != nullptr) {
      visit(*records_[read], *records_[read + 1]);
    }
  }
}

void BatchRecords::add_insert_samples(std::vector<std::optional<InsertSample>>& samples) const {
  const std::size_t first = samples.size();
  samples.resize(first + context_.fragment_count());
  for_each_mapped_pair([&](const AlignmentRecord& a, const AlignmentRecord& b) {
    samples[first + context_.fragment_of(a.placement.read)] = InsertSample::of(a, b);
  });
}

Tally BatchRecords::tally() const {
  if (!formatted_.empty()) return tally_of(formatted_);
  Tally tally{records_.size(), records_.size() - std::ranges::count(records_, nullptr)};
  tally.reads -= std::ranges::count_if(context_.reads(), &Read::is_absent);
  tally.lost_modifications = lost_modifications_;
  for_each_mapped_pair([&](const AlignmentRecord& a, const AlignmentRecord& b) {
    if (context_.is_proper(a.placement, b.placement)) tally.proper += 2;
  });
  return tally;
}

void BatchRecords::write(TextBuffer& text) {
  if (!formatted_.empty()) return text.append(output_, owner_of_output_.lock());
  lost_modifications_ = write_reads(text, 0, records_.size());
}

void BatchRecords::write(TextBuffer& text, std::size_t first, std::size_t count) {
  const std::size_t reads = context_.paired ? 2 : 1;
  if (formatted_.empty()) {
    write_reads(text, reads * first, reads * (first + count));
  } else {
    // The sizes are wrong if the GPU is faulty, which the caller may be about to find out.
    const std::size_t start = std::min(bytes_of(formatted_.first(reads * first)), output_.size());
    text.append(output_.substr(start, bytes_of(formatted_.subspan(reads * first, reads * count))));
  }
}

std::size_t BatchRecords::write_reads(TextBuffer& text, std::size_t begin, std::size_t end) {
  if (context_.options.format == Format::paf) {
    write_paf(context_, std::span(records_).subspan(begin, end - begin), text);
    return 0;
  }
  constexpr ReadIndex kLookAhead = 4;
  const Reference& reference = context_.database.reference;
  const OutputView view{context_, reference.names(), reference.descriptions(), context_.read_group};
  std::size_t lost_modifications = 0;
  for (auto index = static_cast<ReadIndex>(begin); index < end; ++index) {
    if (index + kLookAhead < end && records_[index + kLookAhead] != nullptr) {
      const Interval span = records_[index + kLookAhead]->placement.span;
      for (const Position at : {span.begin, span.end}) reference.bases().prefetch(at);
    }
    const Read& read = context_.reads()[index];
    if (read.is_absent()) continue;
    tags_.assign(read);
    if (tags_.lost_modifications()) ++lost_modifications;
    const ReadResult result{.index = index,
                            .read = read,
                            .own = records_[index],
                            .mate = context_.paired ? records_[index ^ 1] : nullptr,
                            .failed_qc = tags_.failed_qc(),
                            .tags_need_whole_read = tags_.need_whole_read()};
    const ReadWriter writer(view, result, scratch_.cleared());
    for (std::size_t record = 0; record < writer.records(); ++record) {
      const std::string_view tags = tags_.empty() ? "" : tags_.encode(writer.seq_part(record));
      TextCursor out = text.open(writer.room_for(record) + tags.size());
      if (!writer.put(out, record, tags))
        throw weft::Error("BAM cannot hold the record {}; write SAM or PAF", excerpt(read.name));
      text.close(out);
    }
  }
  return lost_modifications;
}

}  // namespace gpualign
