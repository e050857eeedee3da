#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "support/scratch.hpp"

namespace weft::testing {

struct Finished {
  int status;
  std::string out;
  std::string err;
};

/// Runs a bash script in the folder, with the project's programs on the PATH and $SOURCE set.
/// Their store is trials.db in the folder.
inline Finished shell(const Scratch& folder, const std::string& script) {
  const std::string file =
      folder.write(".script",
                   "set -o pipefail; cd \"$(dirname \"$0\")\"; exec </dev/null >.out 2>.err\n"
                   "PATH='" WEFT_BINARY_DIR "/bin':$PATH SOURCE='" WEFT_SOURCE_DIR
                   "'\n"
                   "export WEFT_STORE=$PWD/trials.db\n" +
                       script);
  const int status = std::system(("bash '" + file + "'").c_str());  // NOLINT(*-command-processor)
  return {WEXITSTATUS(status), folder.read(".out"), folder.read(".err")};
}

}  // namespace weft::testing
