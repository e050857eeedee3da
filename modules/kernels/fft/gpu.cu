// The FFT on a GPU. A team of threads (see cuda/teams.hpp) runs one transform's steps between two
// arrays in shared memory. The team is the smallest part of a warp that has at most 16 values for
// each lane, or else a block. A transform too long for shared memory takes a launch for each step.
#include <weft/kernels/fft/gpu.hpp>

#include <map>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/lanes.hpp>
#include <weft/cuda/plan.hpp>
#include <weft/cuda/teams.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

template <class V>
WEFT_INLINE V splat(V value) {
  return value;
}
template <class V>
WEFT_INLINE V mul_add(V a, V b, V sum) {
  return std::fma(a, b, sum);
}
template <class V>
WEFT_INLINE V neg_mul_add(V a, V b, V sum) {
  return std::fma(-a, b, sum);
}
template <class V>
WEFT_INLINE Complex<V> held(Complex<V> value) {
  return value;
}

WEFT_KERNEL_END

#include <weft/kernels/fft/steps-inl.hpp>

namespace weft::fft::gpu {
namespace {

using cuda::kWarpLanes;

constexpr std::uint32_t kLaneValues = 16;

/// One thread's iterations of a loop that `threads` threads share in round-robin order.
struct InTurn {
  std::uint32_t first;
  std::uint32_t threads;

  template <class Body>
  WEFT_DEVICE void each(std::size_t count, const Body& body) const {
    for (std::size_t i = first; i < count; i += threads) body(i);
  }

  template <class Body>
  WEFT_DEVICE void each(std::uint32_t blocks, std::uint32_t stride, const Body& body) const {
    for (std::uint32_t i = first; i < blocks * stride; i += threads) body(i / stride, i % stride);
  }

  WEFT_DEVICE void prefetch(std::size_t /*done*/, std::size_t /*next*/) const {}
};

/// The kernels share this one copy of the codelets.
template <class T>
__device__ __attribute__((noinline)) void run_step(const Step<T>* step, const Complex<T>* constants,
                                                   Complex<T>* from, Complex<T>* to, InTurn loop) {
  const on_gpu::Stage<T, T> stage{*step, constants + step->table, from, to};
  if (step->action == Action::pass) {
    stage.pass(loop);
  } else {
    stage.map(loop);
  }
}

template <class T>
struct Arrays {
  const T* input;
  T* output;
  const Step<T>* steps;
  const Complex<T>* constants;
};

/// An odd distance between the teams' arrays spreads them over the banks of shared memory.
constexpr std::uint32_t pitch_of(std::uint32_t room) { return 2 * room + 1; }

template <class T, class Team>
__global__ void transform_in_teams(Arrays<T> arrays, const Job* jobs, cuda::Work work, Team team,
                                   std::uint32_t room) {
  auto* const own = reinterpret_cast<Complex<T>*>(cuda::shared_memory<std::byte>() +
                                                  cuda::WholeBlock::kSharedBytes) +
                    threadIdx.x / team.size() * pitch_of(room);
  const InTurn loop{team.lane(), team.size()};
  work.for_each_run(team, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint64_t first = begin; first < end; first += team.teams_in_crew()) {
      const std::uint64_t at = first + team.place_in_crew();
      const Job job = at < end ? jobs[work.item_at(std::uint32_t(at))] : Job{};
      Complex<T>* from = own;
      Complex<T>* to = own + room;
      loop.each(job.numbers_in,
                [&](std::size_t i) { (&own->re)[i] = arrays.input[job.input + i]; });
      team.sync();
      for (std::int64_t step = 0, steps = team.crew_max(job.steps); step < steps; ++step) {
        if (step < job.steps) {
          run_step(arrays.steps + job.first_step + step, arrays.constants + job.constants, from, to,
                   loop);
          to = std::exchange(from, to);
        }
        team.sync();
      }
      loop.each(job.numbers_out,
                [&](std::size_t i) { arrays.output[job.output + i] = (&from->re)[i]; });
      team.sync();
      const std::int64_t longest = team.crew_max(job.room);
      if (team.lane() == 0) work.count(job.room, longest);
    }
  });
}

template <class T, class Team>
Counters run_teams(cuda::Stream& stream, Arrays<T> arrays, const auto& group, Team team,
                   const Schedule& schedule) {
  const std::size_t team_bytes = pitch_of(group.room) * sizeof(Complex<T>);
  const unsigned teams_in_warp = group.width == 0 ? 0 : kWarpLanes / group.width;
  const auto bytes_for = [&](unsigned warps) {
    return cuda::WholeBlock::kSharedBytes + std::max(warps * teams_in_warp, 1U) * team_bytes;
  };
  unsigned warps = cuda::warps_in_block(schedule);
  while (bytes_for(warps) > stream.gpu().max_shared_bytes()) --warps;
  const auto kernel = transform_in_teams<T, Team>;
  const cuda::Grid grid =
      cuda::full_grid(stream.gpu(), kernel, warps * kWarpLanes, bytes_for(warps));
  const cuda::Plan plan(stream, {group.jobs.size(), group.shapes.data()}, schedule,
                        {grid.blocks * (group.width == 0 ? 1 : warps), kLaneValues * kWarpLanes,
                         std::max(teams_in_warp, 1U)});
  cuda::launch(stream, kernel, grid, arrays, group.jobs.data(), plan.work(), team, group.room);
  return plan.counters();
}

template <class T>
void run_long(cuda::Stream& stream, Arrays<T> arrays, Job job) {
  const auto memory = stream.allocate<Complex<T>>(2 * std::size_t{job.room});
  Complex<T>* from = memory.data();
  Complex<T>* to = from + job.room;
  cuda::for_each(stream, job.numbers_in,
                 [=] __device__(std::size_t i) { (&from->re)[i] = arrays.input[job.input + i]; });
  const std::uint32_t threads = job.room / kLaneValues;
  for (std::uint32_t step = 0; step < job.steps; ++step, std::swap(from, to)) {
    cuda::for_each(stream, threads, [=] __device__(std::size_t i) {
      run_step(arrays.steps + job.first_step + step, arrays.constants + job.constants, from, to,
               {std::uint32_t(i), threads});
    });
  }
  cuda::for_each(stream, job.numbers_out,
                 [=] __device__(std::size_t i) { arrays.output[job.output + i] = (&from->re)[i]; });
}

}  // namespace

template <class T>
Program<T>::Program(cuda::Stream& stream, const Transforms<T>& batch, std::size_t first,
                    std::size_t count, const Schedule& schedule)
    : stream_(stream), schedule_(schedule), count_(count) {
  schedule.check(variants());
  PlanOptions plan_options = batch.plan_options(schedule);
  plan_options.largest_prime =
      schedule.whole_or(kLargestPrime, 31U);  // one thread sums each butterfly
  std::vector<Step<T>> steps;
  std::vector<Complex<T>> constants;
  std::map<std::uint32_t, Job> by_length;
  std::map<unsigned, std::vector<Job>> by_width;
  for (auto item = ItemIndex(first); item < first + count; ++item) {
    plan_options.length = batch.length(item);
    if (plan_options.length == 0) continue;
    const auto [place, is_new] = by_length.try_emplace(plan_options.length);
    Job& job = place->second;
    if (is_new) {
      const Plan<T>& plan = batch.plans.of(plan_options);
      job = {0,
             0,
             plan.numbers_in,
             plan.numbers_out,
             std::uint32_t(steps.size()),
             std::uint32_t(plan.steps.size()),
             constants.size(),
             plan.room};
      steps.insert(steps.end(), plan.steps.begin(), plan.steps.end());
      constants.insert(constants.end(), plan.constants.begin(), plan.constants.end());
    }
    job.input = batch.in.at(item) - batch.in.at(first);
    job.output = batch.out.at(item) - batch.out.at(first);
    const unsigned width =
        std::max(std::bit_ceil((job.room + kLaneValues - 1) / kLaneValues),
                 schedule.variant_at(plan_options.length) == kPerVector ? kWarpLanes : 1);
    const std::size_t bytes =
        cuda::WholeBlock::kSharedBytes + pitch_of(job.room) * sizeof(Complex<T>);
    const bool fits = bytes <= stream.gpu().max_shared_bytes();
    (fits ? by_width[width > kWarpLanes ? 0 : width] : long_jobs_).push_back(job);
  }
  steps_ = stream.upload(std::span(steps));
  constants_ = stream.upload(std::span(constants));
  for (const auto& [width, jobs] : by_width) {
    std::vector<Shape> shapes(jobs.size());
    std::ranges::transform(jobs, shapes.begin(), [](const Job& job) {
      return Shape{std::max(job.numbers_in, job.numbers_out) / 2, std::max(job.steps, 1U)};
    });
    groups_.push_back({width, std::ranges::max(jobs, {}, &Job::room).room,
                       stream.upload(std::span(jobs)), stream.upload(std::span(shapes))});
  }
}

template <class T>
Counters Program<T>::run(const T* input, T* output) const {
  const Arrays<T> arrays{input, output, steps_.data(), constants_.data()};
  Counters counters;
  for (const Group& group : groups_) {
    counters += group.width == 0
                    ? run_teams(stream_, arrays, group, cuda::WholeBlock{}, schedule_)
                    : run_teams(stream_, arrays, group, cuda::SubWarp{group.width}, schedule_);
  }
  for (const Job& job : long_jobs_) run_long(stream_, arrays, job);
  stream_.wait();
  counters.items = count_;
  return counters;
}

template class Program<float>;
template class Program<double>;

}  // namespace weft::fft::gpu
