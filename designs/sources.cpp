#include <weft_designs/sources.hpp>

namespace weft::designs {

std::vector<BuiltIn> shipped_designs() {
  return {
#include "shipped_designs.inc"
  };
}

}  // namespace weft::designs
