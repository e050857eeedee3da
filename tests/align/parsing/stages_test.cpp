// The stages that parse on a device must give what the host's parser does, or else say so.
#include <numeric>

#include <weft/pipeline/graph.hpp>

#include "align/batch/context.hpp"
#include "align/batch/sample.hpp"
#include "align/input/samples.hpp"
#include "align/mapping/kernels.hpp"
#include "align/parsing/summary.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace gpualign::testing {
namespace {

class ParseStages : public ::testing::Test {
 protected:
  ParseStages() {
    add_aligner_kernels(kernels_, false);
    design_.modules = {{"parse", parsing::kParseKernel}, {"mark", parsing::kMarkKernel}};
    design_.chain({"input", "parse", "mark", "output"});
  }

  /// Returns whether the stages succeed. If they do, it compares their results with the host's.
  bool parses(ReadSource source) {
    ReadBatch batch;
    EXPECT_TRUE(source.next(batch, kUnlimited, kUnlimited));
    Context raw(sample_.database(), {});
    raw.load_raw(batch.raw(), {});
    std::vector<ReadIndex> reads(raw.read_count());
    std::iota(reads.begin(), reads.end(), ReadIndex{0});
    weft::Graph<ReadIndex, ReadIndex> graph(design_, kernels_, &raw);
    EXPECT_TRUE(std::ranges::equal(graph.run(reads), reads));
    if (!parsing::has_succeeded(graph.columns())) return false;

    batch.parse();
    Context parsed(sample_.database(), {});
    parsed.load(batch.view());
    EXPECT_EQ(describe(raw, graph.columns()), describe(parsed, graph.columns()));
    return true;
  }

  bool parses(std::string_view text) { return parses({scratch_.write("reads", text), {}}); }

  weft::testing::Scratch scratch_;

 private:
  /// All that a later stage can see of the reads.
  static std::string describe(const Context& context, weft::ColumnStore& columns) {
    weft::HostMemory<weft::Uses<weft::Reads<ParsedLetters>, weft::Reads<ParsedBases>,
                                weft::Reads<ParsedRuns>, weft::Reads<ParsedFacts>>>
        memory(columns);
    const BatchView view = context.view_in(memory);
    const ReadText text = context.text_in(memory);
    std::string all(reinterpret_cast<const char*>(view.bases.bytes),
                    (view.packed_length + 3 * PackedView::kMargin) / 4);
    for (ReadIndex read = 0; read < view.read_count(); ++read) {
      const auto& [hash, name_size, is_ambiguous, is_absent] = view.facts[read];
      all += fmt::format("\n{} {} {} {} {}", text.name(read), text.letters(read),
                         text.qualities(read), hash, is_absent);
      if (view.length(read) == 0) continue;
      all +=
          fmt::format(" {} {}", is_ambiguous, view.bases.is_unambiguous(view.forward_strand(read)));
      for (const bool reverse : {false, true}) {
        std::vector<weft::sw::Symbol> symbols(view.length(read));
        view.bases.symbols(view.start(read, reverse), symbols);
        for (const weft::sw::Symbol symbol : symbols) all += static_cast<char>('0' + symbol);
      }
    }
    return all;
  }

  const SampleReads sample_{{.genome_length = 3000, .reads = 0}};
  weft::Registry kernels_;
  weft::Design design_;
};

TEST_F(ParseStages, GiveWhatTheHostsParserDoes) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Sampler sampler(seed);
    weft::testing::Random random(seed);
    const bool fastq = seed % 4 != 0;
    std::array<std::string, 2> files;
    const int count = random.between(1, seed % 2 == 0 ? 3 : 100);
    for (const std::size_t side : {0, 1}) {
      Records records;
      for (int i = 0; i < count; ++i) {
        std::string bases = random.text(random.between(0, random.chance(0.01) ? 9000 : 200));
        if (random.chance(0.2)) {
          const std::string run = random.text(random.between(1, 3), "NNRY");
          bases.insert(random.pick(std::array{0UL, bases.size() / 2, bases.size()}),
                       run + std::string(random.between(0, 40), 'N'));
        }
        records.push_back({fmt::format("r{:0{}}", i, 1 + i % 20), bases,
                           random.text(fastq ? bases.size() : 0, "!@+I~")});
      }
      files[side] = scratch_.write(std::to_string(side),
                                   sampler.file(records, fastq, side == 0 ? "/1" : "/2"));
    }
    const std::size_t buffer = random.between(500, 5000);
    EXPECT_TRUE(parses({files[0], files[1], buffer})) << "seed " << seed;
    EXPECT_TRUE(parses({files[0], {}, buffer, {.interleaved = seed % 3 == 0}})) << "seed " << seed;
  }
}

TEST_F(ParseStages, AcceptOnlyTheBytesThatTheHostDoes) {
  const std::string sound = "@ab/1\nACGT\n+\nIIII\n";
  for (const std::size_t offset : {1, 2, 4, 7, 14}) {
    for (int byte = 0; byte < 256; ++byte) {
      if (byte == '\n' || byte == '\r') continue;
      std::string text = sound + sound;
      text[sound.size() + offset] = static_cast<char>(byte);
      const bool is_sound = refusal([&] { read_all(scratch_.write("reads", text)); }).empty();
      ASSERT_EQ(parses(text), is_sound) << text;
    }
  }
}

TEST_F(ParseStages, LeaveTheRestToTheHost) {
  EXPECT_TRUE(parses(">" + std::string(kMaxReadNameLength, 'n') + "/1\n"));
  EXPECT_FALSE(parses(">" + std::string(kMaxReadNameLength + 1, 'n') + "\nA\n"));
  for (const char* mate : {">r.2\nA\n", ">s.1\nA\n", ">r.11\nA\n"})
    EXPECT_FALSE(parses({scratch_.write("reads", ">r.1\nA\n"), scratch_.write("mates", mate)}));

  std::string many_runs = ">r\n";
  for (std::size_t i = 0; i < parsing::kWordsPerSection / parsing::kWordsPerRun; ++i)
    many_runs += "AN";
  EXPECT_TRUE(parses(many_runs));
  EXPECT_FALSE(parses(many_runs + "R"));
}

}  // namespace
}  // namespace gpualign::testing
