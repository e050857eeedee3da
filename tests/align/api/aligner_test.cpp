// The library must give what the command line gives for files of the same sequences.
#include "gpualign/aligner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <thread>

#include "align/cli/program.hpp"
#include "align/trial.hpp"

namespace gpualign::testing {
namespace {

class InMemory : public Program {
 protected:
  std::vector<Sequence> sequences_of(const std::vector<std::string>& texts,
                                     const std::string& file) const {
    std::vector<Sequence> sequences;
    std::string fasta;
    for (const std::string& letters : texts) {
      sequences.push_back({fmt::format("s{}", sequences.size()), letters});
      fasta += fmt::format(">{}\n{}\n", sequences.back().name, letters);
    }
    folder.write(file, fasta);
    return sequences;
  }

  Index index_of(const std::vector<std::string>& contigs) const {
    sequences_of(contigs, "db.fa");
    return Index::load(folder.path("db.fa"));
  }

  /// The fields of the command line's SAM records for mapped reads that an Alignment has too.
  std::string sam_fields(const std::string& arguments) const {
    std::string text;
    for (SamRecord record : parse_sam(out("gpualign -q --db db.fa " + arguments))) {
      if (!record.mapped()) continue;
      std::ranges::replace(record.cigar, 'H', 'S');
      text += fmt::format("{} {:#x} {} {} {} {}\n", record.name, record.flag & 0x992,
                          record.place(), record.quality, record.score(), record.tags.at("NM"));
    }
    return text;
  }

  static std::string sam_fields(const std::vector<Alignment>& alignments,
                                const std::vector<Sequence>& reads,
                                const std::vector<Sequence>& mates = {}) {
    const auto clip = [](std::int64_t bases) { return bases > 0 ? fmt::format("{}S", bases) : ""; };
    std::string text;
    for (const Alignment& hit : alignments) {
      const Sequence& read = (hit.is_mate ? mates : reads).at(hit.read);
      std::array clips{clip(hit.read_start), clip(std::ssize(read.letters) - hit.read_end)};
      if (hit.reverse) std::ranges::reverse(clips);
      const int flag = (hit.proper_pair ? 0x2 : 0) | (hit.reverse ? 0x10 : 0) |
                       (hit.is_mate ? 0x80 : 0) |
                       (hit.kind == Alignment::Kind::secondary ? 0x100 : 0) |
                       (hit.kind == Alignment::Kind::supplementary ? 0x800 : 0);
      text += fmt::format("{} {:#x} {}:{}{} {}{}{} {} {} {}\n", read.name, flag, hit.contig,
                          hit.start + 1, hit.reverse ? '-' : '+', clips[0], hit.cigar, clips[1],
                          hit.mapq, hit.score, hit.edit_distance);
    }
    EXPECT_NE(text, "");
    return text;
  }

  static std::string blast_fields(const std::vector<SearchHit>& hits) {
    std::string text;
    for (const SearchHit& hit : hits) {
      text += fmt::format("s{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", hit.query, hit.target,
                          hit.query_start + 1, hit.query_end, hit.reverse ? hit.end : hit.start + 1,
                          hit.reverse ? hit.start + 1 : hit.end, hit.identities, hit.score);
    }
    EXPECT_NE(text, "");
    return text;
  }

  std::string blast_fields(const std::string& flags) const {
    return out("gpualign -q --db db.fa 1.fa " + flags +
               " --columns 'qseqid sseqid qstart qend sstart send nident score'");
  }

  static auto throws(const std::string& cause) {
    return ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause));
  }

  Random random{16};
};

TEST_F(InMemory, ShortReadsAndPairsMapAsFromFiles) {
  const Trial trial = awkward_trial(3, 4500, 40);  // more than one block of the library learner
  const Index index = index_of(trial.contigs);
  const std::vector<Sequence> reads = sequences_of(trial.reads, "1.fa");
  const std::vector<Sequence> mates = sequences_of(trial.mates, "2.fa");
  const Aligner aligner(index, {.threads = 2});
  EXPECT_TRUE(sam_fields(aligner.map(reads), reads) == sam_fields("1.fa"));
  EXPECT_TRUE(sam_fields(aligner.map(reads, mates), reads, mates) == sam_fields("1.fa 2.fa"));
}

TEST_F(InMemory, EachOptionActsAsItsFlag) {
  const Trial trial = awkward_trial(4, 300, 40);
  const std::vector<Sequence> reads = sequences_of(trial.reads, "1.fa");
  const std::vector<Sequence> mates = sequences_of(trial.mates, "2.fa");
  const Aligner aligner(index_of(trial.contigs), {.preset = "sr",
                                                  .match = 2,
                                                  .mismatch = 5,
                                                  .gap_open = 9,
                                                  .gap_extend = 3,
                                                  .clip = 12,
                                                  .min_score = 70,
                                                  .insert_size = {{280, 10}},
                                                  .secondary = true});
  EXPECT_EQ(
      sam_fields(aligner.map(reads, mates), reads, mates),
      sam_fields("-x sr -A 2 -B 5 -O 9 -E 3 -L 12 -T 70 -I 280,10 --secondary yes 1.fa 2.fa"));
}

TEST_F(InMemory, ACallDoesNotDependOnTheCallsBeforeOrBesideIt) {
  const std::string genome = random.text(60'000);
  std::vector<std::string> noisy{genome.substr(0, 3000) +
                                 other_strand(genome.substr(40'000, 2000))};
  std::vector<std::string> accurate;
  for (std::size_t i = 0; i < 20; ++i) {
    noisy.push_back(random.mutate(genome.substr(2500 * i, i % 2 == 0 ? 400 : 3000), 0.04, 0.04));
    accurate.push_back(random.mutate(genome.substr(2500 * i, 400), 0.005, 0));
  }
  const Aligner aligner(index_of({genome}), {.threads = 2});
  const std::array sets{sequences_of(noisy, "1.fa"), sequences_of(accurate, "2.fa")};
  const std::array expected{sam_fields("1.fa"), sam_fields("2.fa")};
  EXPECT_THAT(expected[0], HasSubstr(" 0x810 "));
  std::array<std::jthread, 4> threads;
  for (std::size_t t = 0; t < threads.size(); ++t) {
    threads[t] = std::jthread([&, t] {
      for (std::size_t call = t; call < t + 4; ++call)
        EXPECT_EQ(sam_fields(aligner.map(sets[call % 2]), sets[call % 2]), expected[call % 2]);
    });
  }
}

TEST_F(InMemory, ResultsOutliveTheIndexAndTheReads) {
  const std::string genome = random.text(5000);
  std::string lower = other_strand(genome.substr(100, 80) + genome.substr(183, 70));
  for (char& letter : lower) letter = static_cast<char>(std::tolower(letter));
  const Aligner aligner(index_of({random.text(300), genome}));
  const std::vector<Alignment> found =
      aligner.map(std::vector<Sequence>{{"empty", ""}, {"", lower}, {"foreign", random.text(150)}});
  ASSERT_EQ(found.size(), 1);
  const Alignment& hit = found.front();
  EXPECT_EQ(fmt::format("{} {}:{}-{} {} {}-{} NM {}", hit.read, hit.contig, hit.start, hit.end,
                        hit.reverse, hit.read_start, hit.read_end, hit.edit_distance),
            "1 s1:100-253 true 0-150 NM 3");
  EXPECT_TRUE(aligner.map({}).empty());
  EXPECT_TRUE(aligner.map({}, {}).empty());
}

TEST_F(InMemory, AnIndexIsSavedAsTheCommandLineSavesIt) {
  const Index index = index_of({random.text(5000), "", random.text(70)});
  EXPECT_THAT(index.warnings(), ::testing::ElementsAre(HasSubstr("no bases")));
  index.save(folder.path("mine.gix"));
  out("gpualign index -v 1 db.fa -o theirs.gix; cmp mine.gix theirs.gix");
  EXPECT_THAT([&] { index.save(folder.path("db.fa")); }, throws("db.fa"));

  std::vector<Index> many(100, index);
  for (Index& each : many) each = Index::load(folder.path("mine.gix"), 1);
  EXPECT_EQ(many.back().contigs().at(1).name, "s2");
  EXPECT_EQ(many.back().contigs().at(1).length, 70);
}

TEST_F(InMemory, BadInputIsRefusedAndLeavesTheAlignerUsable) {
  const std::string genome = random.text(5000);
  const Index index = index_of({genome});
  const Aligner aligner(index);
  using Reads = std::vector<Sequence>;
  const Reads good{{"a", genome.substr(0, 100)}};
  EXPECT_THAT([&] { aligner.map(Reads{good[0], {"b", "AC!T"}}); }, throws("reads: record 2 ('b')"));
  EXPECT_THAT([&] { aligner.map(Reads{{"a", "ACGT", "III"}}); }, throws("but 3 qualities"));
  EXPECT_THAT([&] { aligner.map(Reads{{"a", std::string(5 << 20, 'A')}}); }, throws("maximum"));
  EXPECT_THAT([&] { aligner.map(good, {}); }, throws("1 reads, but 0 mates"));
  EXPECT_THAT([&] { aligner.map(good, Reads{{"b", "ACGT"}}); }, throws("out of step"));
  EXPECT_EQ(aligner.map(good, Reads{{"", other_strand(genome.substr(200, 100))}}).size(), 2);

  EXPECT_THAT([&] { Aligner(index, {.threads = -1}); }, throws("threads"));
  EXPECT_THAT([&] { Aligner(index, {.match = 0}); }, throws("match"));
  EXPECT_THAT([&] { Aligner(index, {.preset = "ont"}); }, throws("map-ont"));
  EXPECT_THAT([&] { Aligner(index, {.preset = "map-ont", .mismatch = 40, .gap_open = 100}); },
              throws("too large"));
  EXPECT_THAT([&] { Index::load(folder.path("absent.fa")); }, throws("absent.fa"));
  EXPECT_THAT([&] { Searcher(folder.path("db.fa"), {.matrix = "PAM30"}); }, throws("protein"));
}

TEST_F(InMemory, AStopEndsOnlyTheCallsOfItsOwnCopy) {
  const std::string genome = random.text(5000);
  const Aligner aligner(index_of({genome}));
  const Searcher searcher(folder.path("db.fa"));
  const std::vector<Sequence> reads{{"a", genome.substr(0, 100)}};
  std::stop_source stop;
  EXPECT_EQ(aligner.stopped_by(stop.get_token()).map(reads).size(), 1);
  stop.request_stop();
  EXPECT_THAT([&] { aligner.stopped_by(stop.get_token()).map(reads); }, throws("stopped"));
  EXPECT_THAT([&] { searcher.stopped_by(stop.get_token()).search(reads); }, throws("stopped"));
  EXPECT_EQ(aligner.map(reads).size(), 1);
  EXPECT_FALSE(searcher.search(reads).empty());
}

TEST_F(InMemory, DnaIsSearchedAsFromFiles) {
  const std::string gene = random.text(400);
  sequences_of({random.text(500) + gene, other_strand(random.mutate(gene, 0.1, 0.02)) + gene},
               "db.fa");
  const std::vector<Sequence> queries =
      sequences_of({gene.substr(50, 200), random.text(30), other_strand(gene)}, "1.fa");
  EXPECT_EQ(blast_fields(Searcher(folder.path("db.fa")).search(queries)), blast_fields(""));
  const Searcher best(folder.path("db.fa"), {.match = 1, .max_targets = 1, .max_hsps = 1});
  EXPECT_EQ(blast_fields(best.search(queries)), blast_fields("-A 1 --top 1 --max-hsps 1"));
  EXPECT_EQ(best.search(queries).front().cigar, "200M");
}

TEST_F(InMemory, ATranslatedHitHasItsFrameAndCountsBases) {
  sequences_of({"KMWCHFYWKDE"}, "db.fa");
  const Searcher searcher(folder.path("db.fa"),
                          {.max_evalue = 1e-3, .sensitivity = "fast", .translate = true});
  const std::vector<Sequence> queries{{"q", other_strand("GATGTGGTGTCATTTTTATTGGAAAGATGAACC")}};
  const std::vector<SearchHit> hits = searcher.search(queries);
  ASSERT_EQ(hits.size(), 1);
  EXPECT_EQ(std::tie(hits[0].frame, hits[0].query_start, hits[0].query_end, hits[0].cigar),
            std::tuple(-2, 2, 32, "10M"));
}

TEST_F(InMemory, ProteinIsSearchedAsFromFilesBySeveralThreads) {
  constexpr const char* kAminoAcids = "ACDEFGHIKLMNPQRSTVWY";
  std::vector<std::string> targets;
  std::vector<std::string> texts;
  for (int i = 0; i < 20; ++i) {
    targets.push_back(random.text(random.between(60, 300), kAminoAcids));
    texts.push_back(random.mutate(targets.back(), 0.3, 0.02, kAminoAcids));
  }
  sequences_of(targets, "db.fa");
  const std::vector<Sequence> queries = sequences_of(texts, "1.fa");
  const Searcher searcher(folder.path("db.fa"),
                          {.protein = true, .matrix = "BLOSUM80", .max_evalue = 0.001});
  const std::string expected = blast_fields("--protein --matrix BLOSUM80 --evalue 0.001");
  std::array<std::jthread, 3> threads;
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { EXPECT_EQ(blast_fields(searcher.search(queries)), expected); });
  for (const SearchHit& hit : searcher.search(queries)) {
    EXPECT_LE(hit.evalue, 0.001);
    EXPECT_GT(hit.bit_score, 20);
  }
}

}  // namespace
}  // namespace gpualign::testing
