#include "align/files/output_file.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

#include "align/files/parallel_writer.hpp"
#include "align/input/samples.hpp"
#include "support/every_design.hpp"
#include "support/scratch.hpp"

namespace gpualign::testing {
namespace {

namespace fs = std::filesystem;

void write_whole(const std::string& path, std::string_view text,
                 const std::vector<std::string>& inputs = {}) {
  OutputFile output(path, inputs);
  output.write(text);
  output.commit();
}

class OutputFileTest : public ::testing::Test {
 protected:
  auto files() const { return std::distance(fs::directory_iterator(scratch_.path("")), {}); }

  weft::testing::Scratch scratch_;
  const std::string path_ = scratch_.path("out");
};

TEST_F(OutputFileTest, AFileAppearsOnlyWhenCommitted) {
  OutputFile output(path_, {});
  output.write("one ");
  output.write("two");
  EXPECT_FALSE(fs::exists(path_));
  output.commit();
  EXPECT_EQ(scratch_.read("out"), "one two");
  EXPECT_EQ(files(), 1);
}

TEST_F(OutputFileTest, AnAbandonedRunLeavesOnlyTheOlderFile) {
  OutputFile(scratch_.write("out", "old"), {}).write("new");
  EXPECT_EQ(scratch_.read("out"), "old");
  EXPECT_EQ(files(), 1);
}

TEST_F(OutputFileTest, BuffersFromSeveralThreadsLandInOrder) {
  for (const int flags : {0, O_APPEND}) {
    const Descriptor file(::open(scratch_.write("out", "").c_str(), O_WRONLY | flags));
    OutputFile output("/dev/fd/" + std::to_string(file.number()), {});
    EXPECT_EQ(output.has_positions(), flags == 0);
    std::string expected = "head";
    output.write(expected);
    weft::testing::with_threads(3, [&] {
      ParallelWriter writer(output);
      std::string buffer;
      for (std::size_t i = 0; i < 200; ++i) {
        buffer.assign(i + 5, static_cast<char>('a' + i % 26));
        expected.append(buffer, 0, i);
        writer.write(buffer, i);
      }
    });
    output.write("tail");
    EXPECT_EQ(scratch_.read("out"), expected + "tail");
  }
}

TEST_F(OutputFileTest, AWriteThatFailsOnAnotherThreadIsReported) {
  const Descriptor file(::open(scratch_.write("out", "").c_str(), O_RDONLY));
  OutputFile output("/dev/fd/" + std::to_string(file.number()), {});
  weft::testing::with_threads(2, [&] {
    ParallelWriter writer(output);
    std::string buffer = "text";
    writer.write(buffer, buffer.size());
    EXPECT_TRUE(says(refusal([&] { writer.finish(); }), "cannot write"));
  });
  EXPECT_TRUE(says(refusal([&] { output.commit(); }), "cannot write"));
}

TEST_F(OutputFileTest, AFailedWriteCannotBeCommitted) {
  OutputFile output(path_, {});
  rlimit usual{};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{.rlim_cur = 4, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = refusal([&] { output.write("too long"); });
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(says(message, "/out: cannot write: File too large"));
  EXPECT_THROW(output.commit(), weft::Error);
  EXPECT_FALSE(fs::exists(path_));
}

TEST_F(OutputFileTest, PermissionsFollowTheUmask) {
  const mode_t usual = ::umask(027);
  write_whole(path_, "text");
  ::umask(usual);
  EXPECT_EQ(fs::status(path_).permissions(), fs::perms{0640});
}

TEST_F(OutputFileTest, AReplacedFileKeepsItsPermissionsEvenWhileItIsWritten) {
  for (const fs::perms mode : {fs::perms{0600}, fs::perms{0666}, fs::perms{0750}}) {
    fs::permissions(scratch_.write("out", "old"), mode);
    OutputFile output(path_, {});
    for (const fs::directory_entry& file : fs::directory_iterator(scratch_.path("")))
      EXPECT_EQ(file.status().permissions(), mode) << file;
    output.commit();
    EXPECT_EQ(fs::status(path_).permissions(), mode);
  }
}

TEST_F(OutputFileTest, APipeThatDoesNotBlockGetsAllTheBytes) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  ::fcntl(ends[1], F_SETFL, O_NONBLOCK);
  const std::string text(1 << 21, 'A');
  const std::jthread writer([&, inlet = Descriptor(ends[1])] {
    write_whole("/dev/fd/" + std::to_string(inlet.number()), text);
  });
  const Descriptor outlet(ends[0]);
  InputFile pipe("/dev/fd/" + std::to_string(outlet.number()));
  EXPECT_TRUE(pipe.next(text.size())->text() == text);
}

TEST_F(OutputFileTest, TheLongestFileNameWorks) {
  const std::string name(255, 'n');
  write_whole(scratch_.path(name), "text");
  EXPECT_EQ(scratch_.read(name), "text");
}

TEST_F(OutputFileTest, ALinkStaysAndItsTargetIsMadeOrReplaced) {
  fs::create_symlink("target", path_);
  for (const std::string_view text : {"made", "replaced"}) {
    write_whole(path_, text);
    EXPECT_TRUE(fs::is_symlink(path_));
    EXPECT_EQ(scratch_.read("target"), text);
  }
}

TEST_F(OutputFileTest, AnInputIsRefusedByAnyName) {
  const std::string input = scratch_.write("reads", "precious");
  fs::create_symlink(input, scratch_.path("soft"));
  fs::create_hard_link(input, scratch_.path("hard"));
  for (const std::string_view name : {"reads", "./reads", "soft", "hard"}) {
    const std::string message = refusal(
        [&] { write_whole(scratch_.path(name), "text", {scratch_.path("absent"), input}); });
    EXPECT_TRUE(says(message, "would overwrite the input " + input));
  }
  EXPECT_EQ(scratch_.read("reads"), "precious");
}

TEST_F(OutputFileTest, APathThatCannotBeAFileIsRefusedAtOnce) {
  fs::create_symlink("loop", scratch_.path("loop"));
  for (const std::string& path :
       {scratch_.path(""), scratch_.path("absent/out"), scratch_.path("loop"), std::string()}) {
    EXPECT_TRUE(says(refusal([&] { OutputFile(path, {}); }), "cannot write")) << path;
  }
}

TEST_F(OutputFileTest, RedirectedStandardOutputIsAppendedToAndNeverReplaced) {
  scratch_.write("out", "0");
  fs::create_symlink("/dev/fd/1", scratch_.path("stdout"));
  const Descriptor saved(::dup(STDOUT_FILENO));
  ::dup2(Descriptor(::open(path_.c_str(), O_WRONLY | O_APPEND)).number(), STDOUT_FILENO);
  const std::string message = refusal([&] {
    write_whole("-", "1");
    write_whole(scratch_.path("stdout"), "2");
    write_whole("-", "3", {path_});
  });
  ::dup2(saved.number(), STDOUT_FILENO);
  EXPECT_EQ(scratch_.read("out"), "012");
  EXPECT_TRUE(says(message, "standard output: the output would overwrite the input"));
}

TEST_F(OutputFileTest, APipeIsWrittenDirectlyUntilItsReaderLeaves) {
  ASSERT_EQ(::mkfifo(path_.c_str(), 0600), 0);
  Descriptor reader(::open(path_.c_str(), O_RDONLY | O_NONBLOCK));
  OutputFile output(path_, {});
  output.write("text");
  std::array<char, 8> received{};
  EXPECT_EQ(::read(reader.number(), received.data(), received.size()), 4);

  reader = Descriptor();
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_THROW(output.write("more"), ClosedPipe);
  std::signal(SIGPIPE, handler);
  EXPECT_TRUE(fs::is_fifo(path_));
}

}  // namespace
}  // namespace gpualign::testing
