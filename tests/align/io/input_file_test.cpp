#include "align/io/input_file.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "align/io/samples.hpp"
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
    EXPECT_TRUE(says(refusal_of(bgzf.substr(0, size)), "cut short")) << size;
  }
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

TEST_F(InputFileTest, OneWriterCanFeedBothMatesThroughPipes) {
  constexpr std::size_t kPairs = 5000;
  const std::string reads = scratch_.path("reads");
  const std::string mates = scratch_.path("mates");
  ASSERT_EQ(::mkfifo(reads.c_str(), 0600), 0);
  ASSERT_EQ(::mkfifo(mates.c_str(), 0600), 0);
  const std::jthread writer([&] {
    std::ofstream first(reads);
    std::ofstream second(mates);
    for (std::size_t pair = 0; pair < kPairs; ++pair) {
      first << ">r\n" << std::string(28, 'A') << '\n';
      second << ">r\n" << std::string(150, 'C') << '\n';
    }
  });
  ReadSource source(reads, mates);
  EXPECT_EQ(source.progress(), std::nullopt);
  EXPECT_EQ(read_all(std::move(source)).size(), 2 * kPairs);
}

TEST_F(InputFileTest, ProgressRisesFromZeroToOne) {
  std::string buffer(kInputBufferBytes, 'A');
  InputFile file(scratch_.write("reads", buffer + buffer));
  EXPECT_EQ(file.progress(), 0.0);
  file.read(buffer);
  EXPECT_EQ(file.progress(), 0.5);
  file.read(buffer);
  EXPECT_EQ(file.progress(), 1.0);
}

}  // namespace
}  // namespace gpualign::testing
