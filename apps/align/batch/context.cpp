#include "align/batch/context.hpp"

namespace gpualign {

Context::Context(const Database& prepared, const Options& chosen, std::string_view group)
    : BatchView{chosen, prepared.reference.view()}, database(prepared), read_group(group) {
  if (database.seeds) shape = database.seeds->shape();
}

/// `batch` is a Reads or a RawReads.
void Context::start_batch(const auto& batch, const Libraries& of_batch) {
  first_fragment = batch.first_fragment;
  stride = batch.stride;
  libraries = (libraries_ = of_batch).blocks();
  chained = {};
  cigars = {};
  starts_.assign(1, 0);
  for (const auto& read : batch.all) starts_.push_back(starts_.back() + std::ssize(read.bases));
  starts = starts_;
}

void Context::load_raw(const RawReads& batch, const Libraries& of_batch) {
  start_batch(batch, of_batch);
  batch_.reset();
  paired = batch.paired();
  text_.assign(batch);
  packed_length = PackedBases::size_of_both_strands(starts.back());
  bases = {};
  facts = {};
}

void Context::load(const Reads& batch, const Libraries& of_batch) {
  start_batch(batch, of_batch);
  batch_ = batch;
  paired = batch.paired;
  text_.clear();

  packed_.clear();
  packed_.append(batch.bases);
  packed_.append_other_strand();
  packed_length = packed_.size();
  ambiguous_.clear();
  add_ambiguous_runs(batch.bases, 0, ambiguous_);
  for (std::size_t i = ambiguous_.size(); i-- > 0;) {
    const auto [span, letter] = ambiguous_[i];
    ambiguous_.push_back({{packed_length - span.end, packed_length - span.begin}, letter});
  }
  bases = {packed_.view(), ambiguous_};

  facts_.resize(reads().size());
  auto run = ambiguous_.begin();  // the first that ends after the read's start
  for (ReadIndex i = 0; i < facts_.size(); ++i) {
    const Read& read = reads()[i];
    while (run != ambiguous_.end() && run->span.end <= starts[i]) ++run;
    facts_[i] = {.name_hash = hash_of_name(read.name),
                 .name_size = static_cast<std::uint32_t>(read.name.size()),
                 .is_ambiguous = run != ambiguous_.end() && run->span.overlaps(forward_strand(i)),
                 .is_absent = read.is_absent()};
  }
  facts = facts_;
}

void Context::attach(weft::ColumnStore& columns) {
  const weft::HostMemory<weft::Uses<weft::Reads<Chained>, weft::Reads<Cigars>>> memory(columns);
  chained = memory.column(Chained{});
  cigars = memory.column(Cigars{});
}

}  // namespace gpualign
