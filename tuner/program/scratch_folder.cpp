#include "tuner/program/scratch_folder.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <weft/core/error.hpp>

namespace weft::tuner {
namespace {

std::filesystem::path make_temporary_folder() {
  const char* const parent = std::getenv("TMPDIR");
  std::string name =
      std::filesystem::absolute(parent != nullptr && *parent != 0 ? parent : "/tmp") /
      "tuner-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Error("cannot make the folder {}: {}", name, std::strerror(errno));
  return name;
}

}  // namespace

// A signal handler may not allocate, and so cannot walk a folder itself.
ScratchFolder::ScratchFolder()
    : path_(make_temporary_folder()), removal_([this] {
        const std::array<const char*, 4> argv{"/bin/rm", "-rf", path_.c_str(), nullptr};
        if (pid_t child = 0; posix_spawn(&child, argv[0], nullptr, nullptr,
                                         const_cast<char* const*>(argv.data()), environ) == 0)
          waitpid(child, nullptr, 0);
        return nullptr;
      }) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace weft::tuner
