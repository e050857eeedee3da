// Projects outside this repository, built against the installed library as a user would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "support/shell.hpp"

namespace weft::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

/// The output of a script that has only the installed programs on its PATH.
std::string with_weft_installed(const std::string& script) {
  const Scratch folder;
  const Finished finished = shell(folder, "set -e; cmake --install '" WEFT_BINARY_DIR
                                          "' --prefix \"$PWD/my prefix\"\n"
                                          "PATH=\"$PWD/my prefix/bin:${PATH#*:}\"\n" +
                                              script);
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  return finished.out;
}

std::string run_example(const std::string& name) {
  return with_weft_installed("name=" + name + R"(
      cp -r "$SOURCE/examples/$name" .; cd $name
      cmake -B build; cmake --build build; grep weft_DIR: build/CMakeCache.txt
      tuner verify $name.design --items 5000; build/${name}_demo)");
}

TEST(Examples, TheCloudBuildsAndRuns) {
  const std::string out = run_example("cloud");
  EXPECT_THAT(out, ContainsRegex("weft_DIR:PATH=[^\n]*/my prefix/"));
  EXPECT_THAT(out, ContainsRegex("\n[0-9]{4,5} of 1000000 photons got through"));
}

TEST(Examples, TheSparseProductBuildsAndRuns) {
  EXPECT_THAT(run_example("spmv"), ContainsRegex("100000 rows sum to 1\\.[0-9]+e\\+06"));
}

TEST(Install, GivesPagesAndCompletions) {
  EXPECT_THAT(
      with_weft_installed(R"(cd 'my prefix/share'; grep -c 'Only every Nth' man/man1/gpualign.1
      . bash-completion/completions/tuner
      offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _weft_complete "$1" "${@: -1}"; echo "${COMPREPLY[*]}"; }
      offer gpualign mem --sha; offer tuner exp; offer tuner explore --bud)"),
      ::testing::EndsWith("\n1\n--shard\nexplore export\n--budget\n"));
}

TEST(Packages, MapReadsWhereverTheyAreUnpacked) {
  const Scratch folder;
  const Finished finished = shell(folder, "set -e; cpack --config '" WEFT_BINARY_DIR
                                          R"(/CPackConfig.cmake' -B "$PWD" >&2
      dpkg-deb -x weft_*.deb deb; mkdir moved; tar xf weft-*.tar.gz -C moved --strip-components 1
      cp "$SOURCE"/data/lambda/* .
      for prefix in deb/usr moved; do
        $prefix/bin/gpualign --db ref.fa.gz reads_1.fq.gz --design $prefix/share/weft/designs/map_reads.design |
          samtools view -c -F 4
      done; dpkg-deb -f weft_*.deb Depends)");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, ContainsRegex("^[1-9][0-9]{2,}\n[1-9][0-9]{2,}\n.*libhts"));
}

TEST(FetchContent, BuildsTheLibraryWithoutTheAlignersDependencies) {
  const Scratch folder;
  const Finished finished = shell(folder, R"sh(set -e; cp -r "$SOURCE/examples/spmv" app; mkdir weft
      cp -r "$SOURCE"/{CMakeLists.txt,cmake,modules,designs,data} weft
      git -C weft init -qb main; git -C weft add .; git -C weft -c user.name=test -c user.email=test@localhost commit -qm Weft
      sed -i "/^ *find_package(weft/c include(FetchContent)\nFetchContent_Declare(weft GIT_REPOSITORY file://$PWD/weft GIT_TAG main)\nFetchContent_MakeAvailable(weft)" app/CMakeLists.txt
      cd app; cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=None -DWEFT_ONE_SIMD_TARGET=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,SQLite3,PkgConfig,nlohmann_json}=ON
      cmake --build build --target spmv_demo; build/spmv_demo)sh");
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("100000 rows sum to 1."));
}

TEST(NewProject, BuildsAsItIsWritten) {
  EXPECT_THAT(
      with_weft_installed("tuner new some/new-kernel/; cd some/new-kernel; cmake -B build;"
                          "cmake --build build; tuner verify new_kernel.design; build/demo"),
      HasSubstr("0 steps\n8 steps\n111 steps\n"));
}

TEST(NewProject, RebuildsOnlyTheKernelThatWasEdited) {
  const std::string out =
      with_weft_installed(R"(cp -r "$SOURCE/examples/path_tracer" .; cd path_tracer
      cmake -B build -G Ninja >&2; cmake --build build >&2; build/path_tracer_demo | sed -n 1p
      tuner verify path_tracer.design --items 100 >&2
      echo '// edited' >>camera.hpp; cmake --build build | grep -o '[a-z_]*[.]cpp[.]o')");
  EXPECT_THAT(out, ::testing::EndsWith("P2 256 256 16\ncamera.cpp.o\n"));
}

TEST(NewProject, RefusesAKernelThatAGpuWouldRunInPart) {
  if (shell(Scratch(), "command -v nvcc && test -e '" WEFT_BINARY_DIR "/modules/libweft_cuda.a'")
          .status != 0) {
    GTEST_SKIP() << "this build has no CUDA";
  }
  const std::string out = with_weft_installed(R"(cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(app CXX CUDA)
find_package(weft REQUIRED)
add_compile_definitions(NOT_CONSTEXPR)
weft_add_kernels(app "$SOURCE/tests/lanes/kernel_mistakes.hpp" Mistaken)
END
      cmake -B build -G Ninja; ! cmake --build build --target app_device_calls.checked 2>&1)");
  EXPECT_THAT(out, HasSubstr("the kernel mistaken calls a function that is not constexpr"));
}

TEST(Export, BuildsWithoutTheTunerOrSqlite) {
  const std::string out = with_weft_installed(R"(tuner export fft.design -o app/tuned; cd app
      cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(app CXX)
add_subdirectory(tuned)
add_executable(app main.cpp)
target_link_libraries(app fft_designs)
END
      cat >main.cpp <<'END'
#include <cstdio>
#include <fft_designs.hpp>
int main() {
  const weft::Features features{900, 300, 600, 0.5, 2, 2};
  for (const auto& [key, value] : fft_designs::choose(features).modules[0].settings)
    std::printf("fft.%s=%s\n", key.c_str(), value.c_str());
}
END
      cmake -B build; cmake --build build; build/app >chosen
      tuner predict fft.design --input.{count=900,length_{mean=300,max=600,spread=0.5}} \
        --input.{skew,repeats}=2 | sed -n '1s/ /\n/gp' >predicted
      differ=$(grep -cvxFf predicted chosen || true); sqlite=$(ldd build/app | grep -c sqlite || true)
      echo "$differ differ, $sqlite of SQLite"; cat chosen)");
  EXPECT_THAT(out, HasSubstr("0 differ, 0 of SQLite\nfft.balancing="));
}

// A block marked `sh` is run, one with a file name after its language is saved under that name, and
// one marked `output` must be among what was printed.
void follow(const std::string& name, const std::string& afterwards = "") {
  std::ifstream page(WEFT_SOURCE_DIR "/docs/" + name);
  std::string script;
  std::vector<std::string> outputs;
  for (std::string fence; std::getline(page, fence);) {
    if (!fence.starts_with("```")) continue;
    std::string block;
    for (std::string line; std::getline(page, line) && line != "```";) block += line + '\n';
    if (fence == "```sh") script += block;
    if (fence == "```output") outputs.push_back(block);
    if (const std::size_t space = fence.find(' '); space != std::string::npos) {
      script += "cat >" + fence.substr(space + 1) + " <<'END'\n" + block + "END\n";
    }
  }
  ASSERT_FALSE(outputs.empty());
  const std::string out = with_weft_installed(script + afterwards);
  for (const std::string& expected : outputs) EXPECT_THAT(out, HasSubstr(expected));
}

TEST(Manual, TheTutorialDoesWhatItSays) { follow("tutorial.md"); }
TEST(Manual, TheLibrarysPageDoesWhatItSays) { follow("library.md"); }
TEST(Manual, ThePageOnTuningProgramsDoesWhatItSays) { follow("tuning_programs.md"); }
TEST(Manual, TheRunnersPageDoesWhatItSays) { follow("runner.md"); }

TEST(Manual, TheAlignersLibraryDoesWhatItsPageSaysWithoutSqlite) {
  follow("aligner_library.md",
         "[[ $(grep -ciE 'sqlite|tuner' build/CMakeFiles/mine.dir/link.txt) == 0 ]]");
}

}  // namespace
}  // namespace weft::testing
