#include "align/search/database/target_store.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/files/scratch_file.hpp"
#include "align/index/index_file.hpp"
#include "align/search/alphabets.hpp"
#include "align/search/background.hpp"

namespace gpualign::search {
namespace {

void expect_few_enough(std::uint64_t targets) {
  if (targets > UINT32_MAX) throw weft::Error("a database has at most {} targets", UINT32_MAX);
}

/// Reads a FASTA file. A protein's name need only be unique within its volume, since to remember
/// all names would take memory in proportion to the database.
void read_volumes(const std::string& path, Alphabet alphabet, const Warn& warn,
                  const VisitVolume& visit) {
  ContigReader file(path, kInputBufferBytes, alphabet);
  std::uint64_t targets = 0;
  VolumeCutter cutter([&](VolumeText volume) {
    if (alphabet == Alphabet::protein) file.forget_names();
    expect_few_enough(targets += volume.lengths.size());
    visit(std::move(volume));
  });
  for (ContigText contig; file.next(contig);) cutter.add(contig.title, contig.bases);
  cutter.cut();
  std::ranges::for_each(file.warnings(), warn);
}

/// Reads a FASTA file for a search with --protein. Its first volume shows whether it holds DNA.
void read_protein_volumes(const std::string& path, bool may_be_dna, const Warn& warn,
                          const VisitVolume& visit) {
  if (is_index_file(path)) {
    throw weft::Error("{}: an index is of DNA, and --protein needs FASTA or a protein database",
                      printable_path(path));
  }
  read_volumes(path, Alphabet::protein, warn, [&](VolumeText volume) {
    const std::string_view letters(reinterpret_cast<const char*>(volume.letters.data()),
                                   volume.letters.size());
    if (!std::exchange(may_be_dna, true) && looks_like_dna(letters)) {
      throw weft::Error("{}: it looks like DNA, and --protein takes only protein",
                        printable_path(path));
    }
    visit(std::move(volume));
  });
}

bool needs_seeds(const Request& request) {
  return request.scoring.is_dna() && request.sensitivity == Sensitivity::fast;
}

}  // namespace

TargetStore::TargetStore(const std::string& path, const Request& request,
                         const MemoryBudget& budget, const Warn& warn)
    : scoring_(request.scoring) {
  if (!scoring_.is_dna()) {
    is_protein_file(path) ? divide(ProteinFile(path), budget) : read_proteins(path, budget, warn);
  } else if (is_index_file(path)) {
    read_index(path, request, warn);
  } else {
    Targets targets;
    read_volumes(path, Alphabet::dna, warn,
                 [&](VolumeText volume) { targets.add(std::move(volume), scoring_); });
    hold(std::move(targets), request);
  }
}

TargetStore::TargetStore(Targets targets, const Request& request) : scoring_(request.scoring) {
  hold(std::move(targets), request);
}

std::shared_ptr<const Targets> TargetStore::part(std::size_t number) const {
  if (whole_) return whole_;
  const auto [first_volume, volumes, first_number] = parts_[number];
  const auto targets = std::make_shared<Targets>(first_number);
  for (std::size_t i = 0; i < volumes; ++i) targets->add(file_->read(first_volume + i), scoring_);
  return targets;
}

void TargetStore::read_index(const std::string& path, const Request& request, const Warn& warn) {
  Targets targets;
  const auto add_contigs = [&](const Reference& reference) {
    VolumeCutter cutter([&](VolumeText volume) { targets.add(std::move(volume), scoring_); });
    for (const auto& [name, span, alt, description] : reference.contigs()) {
      std::string bases(span.length(), 'N');
      reference.letters(span.begin, bases);
      cutter.add(name, bases);
    }
    cutter.cut();
  };
  needs_seeds(request) ? add_contigs(seeded_.emplace(load_index(path, warn)).reference)
                       : add_contigs(load_saved_reference(path));
  hold(std::move(targets), request);
}

/// The volumes are held until they pass the budget. They and all later ones then go to a file.
void TargetStore::read_proteins(const std::string& path, const MemoryBudget& budget,
                                const Warn& warn) {
  std::vector<VolumeText> held;
  std::uint64_t bytes = 0;
  std::optional<ScratchFile> scratch;
  std::optional<ProteinFileWriter> writer;
  read_protein_volumes(path, scores_nucleotides(scoring_), warn, [&](VolumeText volume) {
    bytes += held.emplace_back(std::move(volume)).size().bytes();
    if (bytes <= budget.for_the_whole_database()) return;
    if (!writer) {
      scratch.emplace("the database does not fit in --memory", budget.temp());
      writer.emplace(std::bind_front(&ScratchFile::append, &*scratch));
    }
    for (const VolumeText& each : std::exchange(held, {})) writer->add(each);
  });
  if (writer) {
    writer->finish();
    return divide({std::move(*scratch).release(), "a temporary file"}, budget);
  }
  Targets targets;
  for (VolumeText& volume : held) targets.add(std::move(volume), scoring_);
  hold(std::move(targets), {scoring_});
}

void TargetStore::divide(ProteinFile file, const MemoryBudget& budget) {
  for (std::size_t volume = 0; volume < file.volumes(); ++volume) size_ += file.size_of(volume);
  expect_few_enough(size_.targets);
  const bool fits = size_.bytes() <= budget.for_the_whole_database();
  DatabaseSize earlier;
  DatabaseSize in_part;
  for (std::size_t volume = 0; volume < file.volumes(); ++volume) {
    in_part += file.size_of(volume);
    if (volume == 0 || (!fits && in_part.bytes() > budget.for_a_part())) {
      parts_.push_back({volume, 0, static_cast<std::uint32_t>(earlier.targets)});
      in_part = file.size_of(volume);
    }
    ++parts_.back().volumes;
    earlier += file.size_of(volume);
  }
  file_ = std::move(file);
  if (parts_.size() == 1) whole_ = part(0);
}

void TargetStore::hold(Targets targets, const Request& request) {
  size_ = targets.size();
  if (needs_seeds(request) && !seeded_) seeded_.emplace(reference_of(targets), false);
  whole_ = std::make_shared<const Targets>(std::move(targets));
}

Reference reference_of(const Targets& targets) {
  Reference reference;
  for (std::uint32_t number = 0; const std::uint32_t length : targets.lengths()) {
    reference.add(std::string(first_word(targets.title(number))),
                  targets.letters(number, {0, length}));
    ++number;
  }
  return reference;
}

void save_proteins(const std::string& path, OutputFile& output, const Warn& warn) {
  ProteinFileWriter writer(std::bind_front(&OutputFile::write, &output));
  if (is_protein_file(path)) {
    const ProteinFile saved(path);
    for (std::size_t volume = 0; volume < saved.volumes(); ++volume) writer.add(saved.read(volume));
  } else {
    read_protein_volumes(path, false, warn, [&](const VolumeText& volume) { writer.add(volume); });
  }
  writer.finish();
}

}  // namespace gpualign::search
