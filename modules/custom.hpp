// The one header that a user's module file includes. docs/modules.md describes such a file.
#pragma once

#include <weft/core/items.hpp>
#include <weft/core/write_once.hpp>
#include <weft/kernels/map_reduce/chain.hpp>
#include <weft/pipeline/graph.hpp>
#include <weft/pipeline/kernel_module.hpp>
