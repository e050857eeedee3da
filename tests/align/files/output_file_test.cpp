#include "align/files/output_file.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <functional>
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
  for (const bool inherited : {false, true}) {
    const std::string path = scratch_.write("out", "");
    const Descriptor file(::open(path.c_str(), O_WRONLY));
    OutputFile output(inherited ? "/dev/fd/" + std::to_string(file.number()) : path, {});
    EXPECT_EQ(output.has_positions(), !inherited) << "a failure must leave no file with gaps";
    std::string expected = "head";
    output.write(expected);
    weft::testing::with_threads(3, [&] {
      ParallelWriter writer(output);
      std::string buffer;
      for (std::size_t i = 0; i < 200; ++i) {
        buffer.assign(i + 5, static_cast<char>('a' + i % 26));
        expected.append(buffer, 0, i);
        const auto shared = std::make_shared<std::string>(buffer, 0, i);
        i % 3 == 0 ? writer.write(*shared, shared) : writer.write(buffer, i);
      }
      writer.finish();
    });
    output.write("tail");
    output.commit();
    EXPECT_EQ(scratch_.read("out"), expected + "tail");
  }
}

TEST_F(OutputFileTest, ASmallBufferIsNeverExchangedForALargeOne) {
  OutputFile output(path_, {});
  weft::testing::with_threads(2, [&] {
    ParallelWriter writer(output);
    for (int i = 0; i < 50; ++i) {
      std::string buffer(i % 5 == 0 ? 10'000 : 100, 'a');
      const std::size_t size = buffer.size();
      writer.write(buffer, size);
      EXPECT_LE(buffer.size(), 2 * size);
    }
  });
}

/// Returns the error of `write`, which runs while no file may have more than four bytes.
std::string refusal_when_full(const std::function<void()>& write) {
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{.rlim_cur = 4, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  std::string message = refusal([&] { write(); });
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  return message;
}

TEST_F(OutputFileTest, AWriteThatFailsOnAnotherThreadIsReported) {
  OutputFile output(path_, {});
  weft::testing::with_threads(2, [&] {
    const auto write = [&] {
      ParallelWriter writer(output);
      std::string buffer = "too long";
      writer.write(buffer, buffer.size());
      writer.finish();
    };
    EXPECT_TRUE(says(refusal_when_full(write), "cannot write"));
  });
  EXPECT_TRUE(says(refusal([&] { output.commit(); }), "cannot write"));
}

TEST_F(OutputFileTest, AFailedWriteCannotBeCommitted) {
  OutputFile output(path_, {});
  const std::string message = refusal_when_full([&] { output.write("too long"); });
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
