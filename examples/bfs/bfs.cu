#include "bfs.hpp"

#include <weft/pipeline/gpu_executor.hpp>

namespace bfs {

void add_gpu_forms(weft::Registry& registry) {
  weft::cuda::add_gpu_stage<Visit>(registry);
  weft::cuda::add_gpu_stage<FollowEdges>(registry);
  weft::cuda::add_gpu_stage<DropVisited>(registry);
}

}  // namespace bfs
