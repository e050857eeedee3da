// Tests `tuner explore --run` on scripts that print their own cost.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace weft::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

class AnyProgram : public ::testing::Test {
 protected:
  Scratch folder;

  Finished run(const std::string& script) const {
    return shell(
        folder,
        R"(set -e; tune() { tuner explore -q --finals-time 0.01 --measure 'cost (\S+)' "$@"; };)" +
            script);
  }

  std::string out(const std::string& script) const {
    const Finished finished = run(script);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }
};

TEST_F(AnyProgram, IsTunedFromAFileAndFlagsAndItsWinnerCanBeReadBack) {
  folder.write("space", "tile = 4..32 times 2\nrequire tile < 32 if threads == 1\n");
  const std::string command = "tune --run 'echo cost $((64 / {tile} + {threads}))' ";
  EXPECT_THAT(out(command + "space --param 'threads = 4 | 1' --forbid tile=8 -o best"),
              AllOf(HasSubstr("5 points tried"), HasSubstr("The winner gains 4.00x"),
                    EndsWith("\nBest: tile=16 threads=1\n")));
  EXPECT_THAT(out("tuner report -o -"),
              HasSubstr("4.00x with 99% confidence.<td><code>threads=1 tile=16"));
  EXPECT_THAT(out(command + "best"), EndsWith("\nBest: tile=16 threads=1\n"));
  EXPECT_THAT(out(command +
                  "space --param 'threads = 4 | 1' --maximise --set threads=1 --prefer 'tile > 8'"),
              EndsWith("\nBest: tile=4 threads=1\n"));
}

TEST_F(AnyProgram, GetsEachValueAsOneWordThatNoShellReads) {
  folder.write("show", R"(printf '[%s]' "$@" >>seen; echo >>seen; echo cost 1)");
  folder.write("space", R"x(v = "a  b" | "$(touch x); `touch x` '*" | "" | "{v}")x");
  folder.write("command", R"(sh show {v} "<{v}>" '<{v}>' '{other}')");
  EXPECT_EQ(out("tune space --run \"$(<command)\" >log; [[ ! -e x ]]; LC_ALL=C sort -u seen"),
            "[$(touch x); `touch x` '*][<$(touch x); `touch x` '*>][<$(touch x); `touch x` "
            "'*>][{other}]\n"
            "[<>][<>][{other}]\n"
            "[a  b][<a  b>][<a  b>][{other}]\n"
            "[{v}][<{v}>][<{v}>][{other}]\n");
}

TEST_F(AnyProgram, GoesOnAfterEachKindOfFailureAndLeavesNoProcess) {
  folder.write("p", R"(case $1 in
      hangs) sleep 99 & echo $! >>pids; wait;;
      strays) sleep 99 & echo $! >>pids; echo right cost 2;;
      fails) echo no luck >&2; exit 3;;
      lies) echo cost 1;;
      zero) echo right cost 0;;
      mute) ;;
      *) echo right cost 4;;
    esac)");
  EXPECT_THAT(
      out(R"(tune --param 'x = fails | plain | hangs | strays | lies | zero | mute | unbuilt' \
        --build 'test {x} != unbuilt -a -d {build_dir}' --run 'sh p {x}' --check 'grep -q right' --trial-time 1 --start x=plain
      for pid in $(<pids); do [[ ! -e /proc/$pid ]]; done)"),
      AllOf(HasSubstr("8 points tried, 3 wrong, 1 crashed, 1 hung, 1 uncompiled"),
            HasSubstr("gains 2.00x"), EndsWith("Best: x=strays\n")));
  EXPECT_THAT(out("tuner export --format csv -o -"), HasSubstr("status 3: no luck"));
}

TEST_F(AnyProgram, LosesItsWinIfItFailsOnlyInTheFinals) {
  folder.write(
      "p", R"(echo >>runs$1; [ $1 = 3 ] || [ $(wc -l <runs$1) -lt $2 ] || exit 1; echo cost $1)");
  EXPECT_THAT(out("tune --param 'x = 3 | 1' --run 'sh p {x} 9' --sample-time 0.001"),
              EndsWith("Best: x=3\n"));
  EXPECT_THAT(out("rm runs*; tune --param 'x = 1 | 3' --run 'sh p {x} 16' --sample-time 0.001"),
              EndsWith("Best: x=3\n"));
}

TEST_F(AnyProgram, IsEndedWithItsFolderWhenTheTunerIs) {
  EXPECT_EQ(
      out(R"(mkdir tmp; TMPDIR=tmp tuner explore --param 'x = 1' --run 'echo $$ >pid; exec sleep 9{x}' &
      until [[ -s pid ]]; do sleep 0.01; done; kill $!; wait || true; ls tmp
      while grep -qs '^State:.[RSD]' /proc/$(<pid)/status; do sleep 0.01; ((++waits < 1000)); done)"),
      "");
}

TEST_F(AnyProgram, IsBuiltOnceForEachSetOfValuesAndAlwaysRunsItsOwnBuild) {
  const auto builds_into = [&](const std::string& file, const std::string& command) {
    const Finished finished =
        run(fmt::format("rm -f log trials.db; tune --param 'a = 30 | 10 | 20  b = 2 | 1' "
                        "--build 'echo {{a}} >>log; echo echo cost {{a}}\\$1 >{}' --run '{} {{b}}'",
                        file, command));
    EXPECT_THAT(finished.out,
                AllOf(HasSubstr("gains 2.99x, and at least 2.99x"), EndsWith("Best: a=10 b=1\n")))
        << finished.err;
    return finished.err + out("sort log | xargs");
  };
  EXPECT_EQ(builds_into("{build_dir}/p", "sh {build_dir}/p"), "10 20 30\n");
  EXPECT_EQ(builds_into("p{a}", "sh p{a}"), "10 20 30\n");
  EXPECT_EQ(builds_into("p", "sh p"), "10 20 30\n");
  EXPECT_EQ(folder.read("p"), "echo cost 10$1\n");
  folder.write("wrapper", ". ./p");
  EXPECT_THAT(builds_into("p", "sh wrapper"),
              HasSubstr("built more than once, since each build replaces"));
}

TEST_F(AnyProgram, ResumesUntilAFileThatItUsesChanges) {
  const std::string tune = "tune --run 'sh p {x} | tee out' --depends header ";
  out("echo 'echo cost $1' >p; touch header;" + tune + "--param 'x = 9..12'");
  EXPECT_THAT(out(tune + "--param 'x = 9..13'"),
              HasSubstr("5 points tried, 4 of them from the store"));
  EXPECT_THAT(out("echo >>p;" + tune + "--param 'x = 9..13' --budget 1"), Not(HasSubstr("store")));
  // The earlier studies are priors, so the first guess is right.
  EXPECT_THAT(out("echo >>header;" + tune + "--param 'x = 13 | 9..13' --budget 2"),
              AllOf(Not(HasSubstr("store")), EndsWith("Best: x=9\n")));
}

TEST_F(AnyProgram, IsMeasuredByTheTunerWithoutAPattern) {
  EXPECT_EQ(out(R"(for objective in time cpu_time memory; do
        tuner explore -q --param 'x = 1' --run 'true {x}' --objective $objective >log
      done; tuner export --format csv -o - | awk -F, '$8 == "finals" && $11 > 0 { print $6 }')"),
            "time\ncpu_time\nmemory\n");
}

TEST_F(AnyProgram, RefusesBadRequests) {
  folder.write("p", "echo cost 1");
  for (const auto& [flags, words] : std::vector<std::pair<std::string, const char*>>{
           {"--run true", "needs a parameter"},
           {"--param 'x = 1'", "--run"},
           {"--param 'x = 1 |' --run true", "--param:1:"},
           {"--param 'tile = 1' --run 'sh p {tlie}'", "did you mean 'tile'?"},
           {"--param 'x = 1' --run 'sh \"p'", "not closed"},
           {"--param 'x = 1' --run '{build_dir}/p'", "no --build"},
           {"--param 'x = 1' --run 'sh p' --set x=2", "x cannot be '2'"},
           {"--param 'x = 1' --run 'sh p' -o ./p", "would replace"},
           {"--param 'x = 1' --run 'sh p' --threads 2", "excludes"},
           {"--param 'x = 1' --run 'sh p' --measure '('", "not a regular expression"},
           {"--param 'x = \"a;b\"' --run \"sh -c 'echo {x}'\"", "a second shell"},
           {"--param 'x = 1 | 2' --run './absent {x}'", "no point ran correctly; with x=1"}}) {
    const Finished finished = run("tuner explore -q " + flags);
    EXPECT_EQ(finished.status, 1) << flags;
    EXPECT_THAT(finished.err, HasSubstr(words)) << flags;
  }
}

TEST_F(AnyProgram, TheStencilExampleRuns) {
  EXPECT_THAT(
      out("$SOURCE/examples/stencil/tune.sh -q --budget 2 --sample-time 0.001 --finals-time 0.01"),
      AllOf(HasSubstr("stencil: 2 points tried.\n"), HasSubstr("Best: tile_x=")));
}

}  // namespace
}  // namespace weft::testing
