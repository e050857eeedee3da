#include "align/input/input_file.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "align/input/contig_reader.hpp"
#include "align/input/samples.hpp"
#include "support/every_design.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace gpualign::testing {
namespace {

using namespace std::string_literals;

std::string little_endian(std::size_t value, int bytes) {
  std::string text;
  for (; bytes > 0; --bytes, value >>= 8) text += static_cast<char>(value);
  return text;
}

std::uint32_t checksum(std::string_view text) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : text) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

/// What follows a gzip header: `text` as one stored deflate block, its checksum and its size.
std::string member_body(const std::string& text) {
  return '\1' + little_endian(text.size(), 2) + little_endian(~text.size(), 2) + text +
         little_endian(checksum(text), 4) + little_endian(text.size(), 4);
}

std::string gzip_member(const std::string& text) {
  return "\x1f\x8b\x08\0\0\0\0\0\0\xff"s + member_body(text);
}

/// The empty block is BGZF's end block.
std::string bgzf_block(const std::string& text) {
  const std::string header = "\x1f\x8b\x08\4\0\0\0\0\0\xff\6\0BC\2\0"s;
  const std::string body = member_body(text);
  return header + little_endian(header.size() + 1 + body.size(), 2) + body;
}

class InputFileTest : public ::testing::Test {
 protected:
  std::string refusal_of(std::string_view bytes) {
    return refusal([&] { read_all(scratch_.write("reads", bytes)); });
  }

  weft::testing::Scratch scratch_;
  const std::string first_ = ">a\nACGT\n";
  const std::string second_ = ">b\nGG\n";
  const Records both_ = {{"a", "ACGT", ""}, {"b", "GG", ""}};
};

TEST_F(InputFileTest, CompressionIsKnownByContentAndMembersAreJoined) {
  const std::string end = bgzf_block("");
  const std::vector<std::string> files = {
      first_ + second_,
      gzip_member(first_ + second_),
      gzip_member(first_) + gzip_member("") + gzip_member(second_),
      bgzf_block(first_) + bgzf_block(second_) + end,
      bgzf_block(first_) + end + bgzf_block(second_) + end,
      bgzf_block(first_) + end + gzip_member(second_),
      gzip_member(first_) + bgzf_block(second_) + end};
  for (const std::string& bytes : files) {
    EXPECT_EQ(read_all(scratch_.write("reads.txt", bytes)), both_);
    EXPECT_EQ(read_all(scratch_.write("reads.gz", bytes)), both_);
  }
}

TEST_F(InputFileTest, ACompressedEmptyFileHasNoReads) {
  EXPECT_EQ(read_all(scratch_.write("reads", gzip_member(""))), Records{});
  EXPECT_EQ(read_all(scratch_.write("reads", bgzf_block(""))), Records{});
}

TEST_F(InputFileTest, CompressedDataCutAnywhereIsRefused) {
  const std::string gzip = gzip_member(first_) + gzip_member(second_);
  const std::string bgzf = bgzf_block(first_) + bgzf_block(second_) + bgzf_block("");
  for (std::size_t size = 2; size < gzip.size(); ++size) {
    if (size == gzip_member(first_).size()) continue;  // That is a whole gzip file.
    EXPECT_TRUE(says(refusal_of(gzip.substr(0, size)), "cut short")) << size;
  }
  for (std::size_t size = 2; size < bgzf.size(); ++size) {
    if (bgzf.substr(size).starts_with(Inflater::kSignature)) continue;  // Its records are whole.
    EXPECT_TRUE(says(refusal_of(bgzf.substr(0, size)), "cut short")) << size;
  }
}

TEST_F(InputFileTest, ZerosMayPadAWholeCompressedFile) {
  const std::string zeros(100'000, '\0');
  EXPECT_EQ(
      read_all(scratch_.write("reads", gzip_member(first_) + zeros + gzip_member(second_) + '\0')),
      both_);
  EXPECT_EQ(
      read_all(scratch_.write("reads", bgzf_block(first_ + second_) + bgzf_block("") + zeros)),
      both_);
  EXPECT_TRUE(says(refusal_of(bgzf_block(first_) + zeros + bgzf_block(second_) + bgzf_block("")),
                   "damaged"));
  EXPECT_TRUE(says(refusal_of(gzip_member(first_) + zeros + second_ + second_), "damaged"));
}

TEST_F(InputFileTest, ReadsInBgzfWithNoEndBlockAreTakenWithAWarningIfTheLastIsWhole) {
  for (const std::string text : {">a\nAC\n", "@a\nAC\n+\nII\n", "@a\nAC\n+\nII"}) {
    ReadSource source(scratch_.write("reads", bgzf_block(text)), std::nullopt);
    ReadBatch batch;
    ASSERT_TRUE(source.next(batch, kUnlimited, kUnlimited));
    ASSERT_EQ(source.warnings().size(), 1U);
    EXPECT_TRUE(says(source.warnings()[0], "/reads: BGZF's end block is missing"));
  }
  for (const std::string text : {">a\nAC", ">a\n", ">a", "@a\nAC\n+\nI", "@a\nAC\n", "@a"})
    EXPECT_TRUE(says(refusal_of(bgzf_block(text)), "record 1 ('a')")) << text;
}

TEST_F(InputFileTest, AReferenceInBgzfNeedsItsEndBlock) {
  ContigReader reader(scratch_.write("ref", bgzf_block(first_)));
  ContigText contig;
  EXPECT_TRUE(says(refusal([&] { reader.next(contig); }), "end block is missing"));
}

TEST_F(InputFileTest, AChangedBaseFailsTheChecksum) {
  for (std::string bytes : {gzip_member(first_), bgzf_block(first_) + bgzf_block("")}) {
    bytes[bytes.find("ACGT")] = 'T';
    EXPECT_TRUE(says(refusal_of(bytes), "damaged"));
  }
}

TEST_F(InputFileTest, WhatCannotBeOpenedIsNamedOnOneLine) {
  EXPECT_TRUE(says(refusal([&] { read_all(scratch_.path("a\nb")); }), "/a\\x0ab: cannot read: No"));
  EXPECT_TRUE(says(refusal([&] { read_all(scratch_.path("")); }), "is a folder"));
}

TEST_F(InputFileTest, AUrlIsOnlyAFileName) {
  const std::string url = "file://" + scratch_.write("reads", first_);
  EXPECT_TRUE(says(refusal([&] { read_all(url); }), "No such file"));
}

TEST_F(InputFileTest, ADashIsStandardInput) {
  const std::string path = scratch_.write("reads", gzip_member(first_ + second_));
  const Descriptor saved(::dup(STDIN_FILENO));
  ::dup2(Descriptor(::open(path.c_str(), O_RDONLY)).number(), STDIN_FILENO);
  EXPECT_EQ(read_all("-"), both_);
  ::dup2(saved.number(), STDIN_FILENO);
}

TEST_F(InputFileTest, OneWriterCanFeedBothMatesThroughPipesInAnyRhythm) {
  constexpr std::size_t kPairs = 4000;
  const std::array pipes{scratch_.path("reads"), scratch_.path("mates")};
  for (const std::string& pipe : pipes) ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  // The writer takes turns of so many records, and opens each pipe only when it needs it.
  for (const std::size_t turn : {std::size_t{1}, kPairs / 2, kPairs}) {
    for (const std::size_t leader : {0, 1}) {
      const std::jthread writer([&] {
        std::array<std::ofstream, 2> files;
        for (std::size_t record = 0; record < 2 * kPairs; ++record) {
          const std::size_t side = (leader + record / turn) % 2;
          if (!files[side].is_open()) files[side].open(pipes[side]);
          files[side] << ">r\n" << std::string(side == leader ? 1000 : 5, "AC"[side]) << '\n';
        }
      });
      ReadSource source(pipes[0], pipes[1]);
      EXPECT_EQ(source.progress(), std::nullopt);
      const Records reads = read_all(std::move(source));
      ASSERT_EQ(reads.size(), 2 * kPairs);
      EXPECT_EQ(reads.back().bases, std::string(leader == 1 ? 1000 : 5, 'C'));
    }
  }
}

TEST_F(InputFileTest, ProgressRisesFromZeroToOne) {
  LineReader lines(InputFile(scratch_.write("reads", std::string(64, 'A'))), 32);
  for (const double done : {0.0, 0.25, 0.5, 0.75}) {
    lines.ahead();
    EXPECT_EQ(lines.progress(), done);
    lines.skip(16);
  }
  EXPECT_EQ(lines.progress(), 1.0);
}

TEST_F(InputFileTest, ChunksHoldTheTextInOrderOnAnyThreadsFromFilesAndPipes) {
  const std::string pipe = scratch_.path("pipe");
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  weft::testing::Random random(1);
  for (int round = 0; round < 48; ++round) {
    // Plain, gzip, BGZF, and a mix of the last two.
    const int kind = round % 4;
    std::string text;
    std::string stored;
    for (int members = random.between(1, 40); members > 0; --members) {
      const std::string more = random.text(random.between(0, 3) * random.between(0, 700), "AC\n");
      const bool is_bgzf = kind == 2 || (kind == 3 && random.between(0, 9) > 0);
      text += more;
      stored += kind == 0 ? more : is_bgzf ? bgzf_block(more) : gzip_member(more);
    }
    const bool is_piped = round / 4 % 2 == 1;
    std::jthread writer;
    if (is_piped) writer = std::jthread([&] { std::ofstream(pipe) << stored; });
    InputFile file(is_piped ? pipe : scratch_.write("reads", stored));
    const auto bytes = static_cast<std::size_t>(random.between(100, 2000));
    std::string joined;
    weft::testing::with_threads(1 + round / 8 % 3, [&] {
      for (std::size_t size = bytes; size >= bytes;) {
        const std::shared_ptr<TextChunk> chunk = file.next(bytes);
        joined += chunk->text();
        size = chunk->text().size();
      }
    });
    ASSERT_EQ(joined, text) << "round " << round;
  }
}

TEST_F(InputFileTest, DamageIsReportedOnlyAfterTheChunksBeforeIt) {
  const std::string text(100, 'A');
  for (const auto member : {gzip_member, bgzf_block}) {
    std::string stored;
    for (int i = 0; i < 40; ++i) stored += member(text);
    stored[stored.find(text, 30 * member(text).size())] = 'C';
    InputFile file(scratch_.write("reads", stored));
    int chunks = 0;
    const auto read = [&] {
      while (file.next(text.size())->text() == text) ++chunks;
    };
    EXPECT_TRUE(says(refusal([&] { weft::testing::with_threads(3, read); }), "damaged"));
    EXPECT_EQ(chunks, 30);
  }
}

TEST_F(InputFileTest, AFileCanBeDroppedWhileItsPipeIsSilent) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const Descriptor outlet(ends[0]);
  const Descriptor inlet(ends[1]);
  const std::string stored = gzip_member(std::string(60'000, 'A'));
  InputFile file("/dev/fd/" + std::to_string(outlet.number()));
  for (int i = 0; i < 3; ++i)
    ASSERT_EQ(::write(inlet.number(), stored.data(), stored.size()), std::ssize(stored));
  weft::testing::with_threads(2, [&] {
    for (int i = 0; i < 3; ++i) EXPECT_EQ(file.next(40'000)->text().size(), 40'000U);
  });
}

TEST_F(InputFileTest, StandardInputIsReadFromWhereItStands) {
  const Descriptor saved(::dup(STDIN_FILENO));
  const Descriptor file(::open(scratch_.write("reads", first_ + second_).c_str(), O_RDONLY));
  ::lseek(file.number(), static_cast<off_t>(first_.size()), SEEK_SET);
  ::dup2(file.number(), STDIN_FILENO);
  EXPECT_EQ(read_all("-"), Records{both_[1]});
  ::dup2(saved.number(), STDIN_FILENO);
}

}  // namespace
}  // namespace gpualign::testing
