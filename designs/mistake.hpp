#pragma once

#include <weft/core/error.hpp>

namespace weft::designs {

/// An error at a place in a design file. Its message starts `file:line:column: `, as editors
/// expect, and goes on with the source line and a caret.
class Mistake : public Error {
 public:
  using Error::Error;
};

}  // namespace weft::designs
