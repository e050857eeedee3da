#include "align/input/read_source.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "align/input/samples.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace gpualign::testing {
namespace {

using namespace std::string_literals;

class ReadSourceTest : public ::testing::Test {
 protected:
  ReadSource open(std::string_view text, std::size_t buffer_bytes = kInputBufferBytes) {
    return {scratch_.write("reads", text), std::nullopt, buffer_bytes};
  }
  ReadSource open_pair(std::string_view reads, std::string_view mates,
                       std::size_t buffer_bytes = kInputBufferBytes) {
    return {scratch_.write("reads", reads), scratch_.write("mates", mates), buffer_bytes};
  }
  std::string refusal_of(std::string_view text) {
    return refusal([&] { read_all(open(text)); });
  }

  weft::testing::Scratch scratch_;
};

TEST_F(ReadSourceTest, RecordsSurviveAnyDressBatchSizeAndBufferSize) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    Sampler sampler(seed);
    const bool fastq = !sampler.one_in(3);
    Records reads, mates, interleaved;
    for (std::size_t number = sampler.between(0, 20); number > 0; --number) {
      reads.push_back(sampler.record(number, 0, fastq));
      mates.push_back(sampler.record(number, 0, fastq));
      mates.back().name = reads.back().name;
      interleaved.insert(interleaved.end(), {reads.back(), mates.back()});
    }
    const std::string first = sampler.file(reads, fastq, sampler.one_in(2) ? "/1" : "");
    const std::string second = sampler.file(mates, fastq, sampler.one_in(2) ? "/2" : "");
    const std::size_t buffer = sampler.between(1, sampler.one_in(2) ? 20 : 5000);
    const std::size_t fragments = sampler.between(0, 25);
    const std::size_t bytes = sampler.between(0, 5000);
    ASSERT_EQ(read_all(open(first, buffer), fragments, bytes), reads) << "seed " << seed;
    ASSERT_EQ(read_all(open_pair(first, second, buffer), fragments, bytes), interleaved)
        << "seed " << seed;
  }
}

TEST_F(ReadSourceTest, DamagedFastqMeetsTheSameFateWhateverTheBufferAndBatchSize) {
  const std::string clean = "@a\nACGT\n+\nIIII\n@b c\nGT\n+\n@+\n@d\nT\n+\n+\n@e\n\n+\n\n";
  const auto fate = [&](std::string_view text, std::size_t buffer, std::size_t fragments) {
    Records records;
    const std::string message = refusal([&] { records = read_all(open(text, buffer), fragments); });
    return std::pair(records, message);
  };
  for (std::size_t offset = 0; offset < clean.size(); ++offset) {
    for (const std::string_view damage : {"", "\n", "\r", " ", "@", "+", "A", "AA", "\x7f"}) {
      const std::string text = std::string(clean).replace(offset, 1, damage);
      ASSERT_EQ(fate(text, 8, 1), fate(text, kInputBufferBytes, kUnlimited)) << text;
    }
  }
}

// No record fits in a buffer of 8 bytes, so none is framed.
TEST_F(ReadSourceTest, FramingChangesNoRecordNoMessageAndNoEndOfABatch) {
  const auto fate = [&](std::string_view text, std::size_t buffer) {
    std::string batches;
    const std::string message = refusal([&] {
      ReadSource source = open_pair(text, text, buffer);
      for (ReadBatch batch; source.next(batch, 5, 60); batches += '|') {
        for (const auto& [title, bases, qualities, record, chunk] : batch.raw().all)
          batches += fmt::format("{} [{}] [{}] [{}]\n", record, title, bases, qualities);
      }
    });
    return batches + message;
  };
  const std::array<std::string, 2> records{"@a b\nACGT\n+\n@I+I\n@c\r\nGTA\r\n+c\r\n+@I\r\n",
                                           ">a b\nACGT\n>cd \r\nGTAC\r\n"};
  weft::testing::Random random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text = records[round % 2] + records[round % 2] + records[round % 2];
    for (int faults = random.between(0, 2); faults > 0; --faults) {
      text.replace(random.between(8, static_cast<int>(text.size()) - 1), random.between(0, 1),
                   random.text(random.between(0, 2), "\n\r @>+A"));
    }
    ASSERT_EQ(fate(text, random.between(20, 120)), fate(text, 8)) << text;
  }
}

TEST_F(ReadSourceTest, UsualRecordsAreNotCopied) {
  for (const std::string record :
       {"@a\nAC\n+\nII\n", "@a b\r\nAC\r\n+a b\r\n@I\r\n\r\n", ">a\nAC\n"}) {
    ReadBatch batch;
    ASSERT_TRUE(open(fmt::format("{0}{0}{0}", record)).next(batch, 2, kUnlimited));
    for (const RawRead& read : batch.raw().all) EXPECT_NE(read.chunk, nullptr) << record;
  }
}

TEST_F(ReadSourceTest, AnEmptyFileHasNoReads) {
  for (const std::string_view text : {"", "\n \r\n", "\xEF\xBB\xBF"}) {
    EXPECT_EQ(read_all(open(text)), Records{});
    EXPECT_EQ(read_all(open_pair(text, "")), Records{});
  }
}

TEST_F(ReadSourceTest, BatchesEndAtWhicheverLimitIsReachedFirst) {
  const std::string text = ">a\nACGT\n>b\nACGT\n>c\nACGT\n>d\nACGT\n>e\nACGT\n";
  using Starts = std::vector<std::uint64_t>;
  const auto starts = [&](std::size_t max_fragments, std::size_t max_bytes) {
    ReadSource source = open_pair(text, text);
    Starts result;
    for (ReadBatch batch; source.next(batch, max_fragments, max_bytes);) {
      result.push_back(batch.raw().first_fragment);
    }
    return result;
  };
  EXPECT_EQ(starts(2, 1000), (Starts{0, 2, 4}));
  EXPECT_EQ(starts(9, 24), (Starts{0, 3}));
  EXPECT_EQ(starts(0, 0), (Starts{0, 1, 2, 3, 4}));
}

TEST_F(ReadSourceTest, ReadsOutliveTheirSourceASecondParseAndAMove) {
  ReadBatch batch;
  ASSERT_TRUE(open("@a/1/1\nacgu\n+\nIIII\n").next(batch, 1, 1));
  batch.parse();
  batch.parse();
  const ReadBatch moved = std::exchange(batch, {});
  ASSERT_EQ(moved.reads().size(), 1U);
  EXPECT_EQ(moved.reads()[0].name, "a/1");
  EXPECT_EQ(moved.reads()[0].bases, "ACGT");
  EXPECT_EQ(moved.reads()[0].qualities, "IIII");
}

// Only a sanitized build can see this fail.
TEST_F(ReadSourceTest, AVectorCanBeLoadedPastTheEndOfEveryField) {
  for (const std::string_view text : {"@a\nAC\n+\nII\n", ">a\nAC\n", ">a\n"}) {
    ReadBatch batch;
    ASSERT_TRUE(open(text).next(batch, 1, 1));
    batch.parse();
    for (const std::string_view field : {batch.reads()[0].bases, batch.reads()[0].qualities}) {
      EXPECT_TRUE(std::string(field.data(), field.size() + kReadPadding).starts_with(field));
    }
  }
}

TEST_F(ReadSourceTest, ARefusalNamesTheFileTheRecordAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"@b x\nACGT\n", " ('b'): the file ends before the '+' line"},
      {"@b\nACGT\n@c\nA\n+\nI\n", " ('b'): the '+' line is missing"},
      {"@b\nACGT\n+c\nIIII\n", " ('b'): the '+' line names another record, 'c'"},
      {"@b\nACGT\n+\nII", " ('b'): the file ends after 2 of 4 qualities"},
      {"@b\nACGT\n+\nIII\n@c\nA\n+\nI\n", " ('b'): 4 bases but only 3 qualities"},
      {"@b\nACGT\n+\nIIIII\n", " ('b'): 4 bases but more qualities"},
      {"@b\nACGT\n+\nII\0I\n"s, " ('b'): '\\x00' at position 3 is not a quality"},
      {"@b\nAC GT\n+\nIIIII\n", " ('b'): ' ' at position 3 is not a base"},
      {">b\nACGT\n", ": it starts with '>b', not with '@'"},
      {"@ b\nA\n+\nI\n", ": the name is empty"},
      {"@/1\nA\n+\nI\n", " ('/1'): the name is empty"},
      {"@@b\nA\n+\nI\n", " ('@b'): SAM cannot hold a name that starts with '@'"},
      {"@b\x1b\nA\n+\nI\n", " ('b\\x1b'): SAM cannot hold a name with the byte '\\x1b'"},
      {"@\xC3\xA9\nA\n+\nI\n", " ('\\xc3\\xa9'): SAM cannot hold a name with the byte '\\xc3'"},
  };
  for (const auto& [record, cause] : cases) {
    EXPECT_TRUE(says(refusal_of("@a\nA\n+\nI\n" + record), "/reads: record 2" + cause));
  }
}

TEST_F(ReadSourceTest, WrongInputIsToldWhatItLooksLike) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {">p\nMKVLEEFPQRST*\n", "protein"},
      {">a\nACGT--ACGT\n", "alignment gap"},
      {">a\nACGT\n; a note\n", "comment"},
      {">a\rACGT\r>b\rACGT\r", "carriage return"},
      {"\xFF\xFE>\0a\0"s, "UTF-16"},
      {"@\0a\0\n\0"s, "UTF-16"},
      {"CRAM\3\0"s, "CRAM header is damaged"},
      {"BZh91AY", "bzip2"},
      {"\1\2\0\3"s, "binary data"},
      {"ACGT\n", "starts with 'ACGT'"},
  };
  for (const auto& [text, likeness] : cases) EXPECT_TRUE(says(refusal_of(text), likeness));
}

TEST_F(ReadSourceTest, EachLimitIsTheLastSizeAccepted) {
  const std::string name(kMaxReadNameLength, 'n');
  EXPECT_EQ(refusal_of(">" + name + "/1\nA\n"), "");
  EXPECT_TRUE(says(refusal_of(">" + name + "n\nA\n"), "the name has 255 characters"));

  const std::string title = "a " + std::string(kMaxTitleLength - 2, 'c');
  EXPECT_EQ(refusal_of(">" + title + "\r\nA\n"), "");
  EXPECT_TRUE(says(refusal_of(">" + title + "c\nA\n"), "the title is over the limit"));

  const std::string bases(kMaxReadLength, 'A');
  EXPECT_EQ(refusal_of(">a\n" + bases + "\r\n\r\n"), "");
  EXPECT_TRUE(says(refusal_of(">a\n" + bases + "\nA\n"), "the sequence is over the limit"));
}

TEST_F(ReadSourceTest, MatesOutOfStepAreRefusedWithBothNames) {
  const std::string message =
      refusal([&] { read_all(open_pair(">a\nA\n>b\nA\n>c\nA\n", ">a\nA\n>c\nA\n")); });
  EXPECT_TRUE(says(message, "/mates: record 2 ('c'): the mates are out of step"));
  EXPECT_TRUE(says(message, "/reads has 'b'"));
}

TEST_F(ReadSourceTest, TheShorterMateFileIsNamed) {
  const std::string one = ">a\nA\n";
  const std::string two = ">a\nA\n>b\nA\n";
  EXPECT_TRUE(says(refusal([&] { read_all(open_pair(one, two)); }), "/reads: record 2 is missing"));
  EXPECT_TRUE(says(refusal([&] { read_all(open_pair(two, one)); }), "/mates: record 2 is missing"));
  EXPECT_TRUE(says(refusal([&] { read_all(open_pair(one, "")); }), "/mates: record 1 is missing"));
}

TEST_F(ReadSourceTest, StandardInputCannotBeBothMates) {
  EXPECT_TRUE(says(refusal([] { ReadSource("-", "-"); }), "both the reads and their mates"));
}

}  // namespace
}  // namespace gpualign::testing
