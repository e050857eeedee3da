// Lists the library's write-once kernels (see core/write_once.hpp). To add one, put a file with a
// `kName` in write_once/, and list the kernel here. The build and the CPU and GPU registries then
// pick it up.
#pragma once

#include <weft/kernels/write_once/escape_time.hpp>

namespace weft {

template <class Visit>
void for_each_write_once_kernel(Visit visit) {
  visit(EscapeTime{});
}

}  // namespace weft
