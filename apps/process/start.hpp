#pragma once

namespace weft::process {

/// Prepares the process; call it first in `main`. It keeps files from being given the descriptor of
/// a closed standard stream, and makes fatal signals run each `OnFatalSignal`.
///
/// A program that calls it also checks, before `main`, that an x86 CPU supports x86-64-v2.
void start();

}  // namespace weft::process
