// The library's write-once kernels. A new one is a file in write_once/, with a `kName`, and its
// place here: the build, the registry and the GPU's registry all follow.
#pragma once

#include <weft/kernels/write_once/escape_time.hpp>

namespace weft {

template <class Visit>
void for_each_write_once_kernel(Visit visit) {
  visit(EscapeTime{});
}

}  // namespace weft
