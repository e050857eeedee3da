#pragma once

namespace weft::process {

/// Call it first in `main`. It keeps files from taking the number of a closed standard stream, and
/// makes signals run each `OnFatalSignal`.
///
/// A program that calls it also checks, before `main`, that the CPU is new enough.
void start();

}  // namespace weft::process
