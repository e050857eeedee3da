// Reverses and complements text, because SAM gives a read as it lies on the reference's forward
// strand.
#pragma once

#include <string_view>

namespace gpualign {

/// Both write as many bytes to `out` as their input has. Bases must be upper-case IUPAC codes.
void reverse_letters(std::string_view text, char* out);
void reverse_complement_letters(std::string_view bases, char* out);

}  // namespace gpualign
