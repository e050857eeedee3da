#include "align/batch/context.hpp"

namespace gpualign {
namespace {

std::uint64_t hash_of(std::string_view name) {
  std::uint64_t hash = 0;
  while (!name.empty()) {
    std::uint64_t bytes = 0;
    name.remove_prefix(name.copy(reinterpret_cast<char*>(&bytes), sizeof bytes));
    hash = hash_with(hash, bytes);
  }
  return hash;
}

}  // namespace

Context::Context(const Database& prepared, const Options& chosen, std::string_view group)
    : BatchView{chosen, prepared.reference.view()}, database(prepared), read_group(group) {
  if (database.seeds) shape = database.seeds->shape();
}

void Context::load(const Reads& batch, const Libraries& of_batch) {
  batch_ = batch;
  paired = batch.paired;
  first_fragment = batch.first_fragment;
  stride = batch.stride;
  libraries = (libraries_ = of_batch).blocks();
  chained = {};
  cigars = {};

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

  starts_.assign(1, 0);
  for (const Read& read : reads()) starts_.push_back(starts_.back() + std::ssize(read.bases));
  starts = starts_;
  facts_.resize(reads().size());
  qualities_.clear();
  fields_.clear();
  auto run = ambiguous_.begin();  // the first that ends after the read's start
  for (ReadIndex i = 0; i < facts_.size(); ++i) {
    const Read& read = reads()[i];
    while (run != ambiguous_.end() && run->span.end <= starts[i]) ++run;
    facts_[i] = {.name_hash = hash_of(read.name),
                 .has_qualities = !read.qualities.empty(),
                 .is_ambiguous = run != ambiguous_.end() && run->span.overlaps(forward_strand(i)),
                 .is_absent = read.is_absent()};
  }
  facts = facts_;
}

std::span<const char> Context::qualities() const {
  if (qualities_.empty() && std::ranges::any_of(facts, &ReadFacts::has_qualities)) {
    qualities_.resize(batch_.bases.size());
    for (ReadIndex i = 0; const Read& read : reads())
      std::ranges::copy(read.qualities, qualities_.begin() + starts[i++]);
  }
  return qualities_;
}

void Context::gather_text() const {
  if (!fields_.empty()) return;
  text_.clear();
  const auto add = [&](std::string_view field) {
    text_ += field;
    return ReadText::Field{text_.size() - field.size(), field.size()};
  };
  for (const Read& read : reads())
    fields_.push_back({add(read.name), add(read.bases), add(read.qualities), add(read.comment)});
}

void Context::attach(weft::ColumnStore& columns) {
  const weft::HostMemory<weft::Uses<weft::Reads<Chained>, weft::Reads<Cigars>>> memory(columns);
  chained = memory.column(Chained{});
  cigars = memory.column(Cigars{});
}

}  // namespace gpualign
