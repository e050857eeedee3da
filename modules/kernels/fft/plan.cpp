// Composes a transform from steps, and works out their constants in long double.
#include <weft/kernels/fft/plan.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include <weft/kernels/fft/reference.hpp>

namespace weft::fft {
namespace {

/// Factors `length` into the radices of its passes. The factors of two are grouped, as evenly as
/// possible, into the fewest radices of at most `max_radix`. The largest radix comes last, where
/// the stride is 1 and small butterflies would not repay the setting up of their loop.
std::vector<std::uint32_t> radices_of(std::uint32_t length, std::uint32_t max_radix) {
  std::vector<std::uint32_t> radices;
  int bits = std::countr_zero(length);
  length >>= bits;
  const int max_bits = static_cast<int>(std::bit_width(max_radix)) - 1;
  for (int passes = (bits + max_bits - 1) / max_bits; passes > 0; --passes) {
    radices.push_back(1U << bits / passes);
    bits -= bits / passes;
  }
  for (std::uint32_t prime = 3; prime * prime <= length; prime += 2) {
    for (; length % prime == 0; length /= prime) radices.push_back(prime);
  }
  if (length > 1) radices.push_back(length);
  std::ranges::sort(radices);
  return radices;
}

/// The greatest divisor that is at most the square root.
std::uint32_t shorter_side(std::uint32_t length) {
  auto side = static_cast<std::uint32_t>(std::sqrt(length));
  while (length % side != 0) --side;
  return side;
}

/// Returns the cheapest length, of at least `min_length`, whose radices all have codelets.
std::uint32_t smooth_length(std::uint32_t min_length) {
  std::uint32_t best = 0;
  double best_cost = HUGE_VAL;
  for (const std::uint32_t odd : {1, 3, 5, 7, 9, 15}) {
    const std::uint32_t length = odd * std::bit_ceil((min_length + odd - 1) / odd);
    const auto passes = static_cast<double>(radices_of(length, 16).size());
    const double cost = length * (std::log2(length) + 2 * passes);
    if (cost < best_cost) std::tie(best, best_cost) = std::pair(length, cost);
  }
  return best;
}

template <class T>
class PlanBuilder {
 public:
  PlanBuilder(const PlanOptions& plan_options, Plan<T>& plan)
      : plan_options_(plan_options), plan_(plan) {}

  void complex(std::uint32_t n) {
    forward(n);
    if (plan_options_.direction == Direction::forward) return;
    add({Action::reverse, n, n, 0, static_cast<T>(1.0L / n)});
  }

  /// An even number of samples are read as half as many complex values.
  void real(std::uint32_t n) {
    const std::uint32_t half = n / 2;
    const bool to_spectrum = plan_options_.direction == Direction::forward;
    if (n % 2 == 1) {
      add(to_spectrum ? Step<T>{Action::widen, half + 1, n} : Step<T>{Action::mirror, half + 1, n});
      complex(n);
      if (!to_spectrum) add({Action::narrow, n, half + 1});
      return;
    }
    const Roots roots(n);
    const std::uint32_t table = tabulate(half + 1, [&](std::uint64_t k) {
      const Precise root = roots(k) * Precise(0, -0.5);
      return to_spectrum ? root : std::conj(root);
    });
    if (!to_spectrum) add({Action::real_twiddle, half + 1, half, table});
    complex(half);
    if (to_spectrum) add({Action::real_twiddle, half, half + 1, table});
  }

 private:
  void forward(std::uint32_t n) {
    if (n == 1) return;
    const bool direct = plan_options_.split
                            ? n / shorter_side(n) <= kMaxAspectRatio * shorter_side(n)
                            : largest_prime(n) <= plan_options_.largest_prime;
    if (direct) {
      for (const Step<T>& step : smooth(n)) add(step);
    } else {
      bluestein(n);
    }
  }

  /// X[k] = c[k] sum x[j] c[j] conj(c[k - j]), where c[j] = exp(-pi i j^2 / n): a convolution,
  /// which two transforms of a padded length compute. Conjugation turns the second into an inverse
  /// transform.
  void bluestein(std::uint32_t n) {
    const std::uint32_t padded = smooth_length(2 * n - 1);
    const Roots roots(2 * std::uint64_t{n});
    const auto chirp = [&](std::uint64_t j) { return roots(j * j); };
    std::vector<Precise> filter(padded);
    for (std::uint32_t j = 0; j < n; ++j) {
      filter[j] = filter[(padded - j) % padded] =
          std::conj(chirp(j)) / static_cast<long double>(padded);
    }
    filter = precise_transform(filter);
    const std::vector<Step<T>> transform = smooth(padded);
    add({Action::modulate, n, padded, tabulate(n, chirp)});
    for (const Step<T>& step : transform) add(step);
    add({Action::modulate, padded, padded,
         tabulate(padded, [&](std::uint64_t k) { return filter[k]; }), -1});
    for (const Step<T>& step : transform) add(step);
    add({Action::modulate, n, n, tabulate(n, [&](std::uint64_t k) { return std::conj(chirp(k)); }),
         -1});
  }

  std::vector<Step<T>> smooth(std::uint32_t n) {
    return plan_options_.split ? std::vector{split(n)} : passes(n);
  }

  /// A pass's constants end with its twiddles, block by block.
  std::vector<Step<T>> passes(std::uint32_t n) {
    const Roots roots(n);
    std::vector<Step<T>> steps;
    std::uint32_t blocks = 1;
    for (const std::uint32_t radix : radices_of(n, plan_options_.radix)) {
      const std::uint32_t stride = n / blocks / radix;
      const std::uint32_t table = tabulate(Step<T>::term_roots(radix), [&](std::uint64_t i) {
        constexpr std::uint64_t kTogether = Step<T>::kTogether;
        const std::uint64_t term = i / kTogether % (radix / 2) + 1;
        const std::uint64_t output = i / kTogether / (radix / 2) * kTogether + i % kTogether + 1;
        return roots(term * output % radix * (n / radix));
      });
      tabulate(blocks * (radix - 1), [&](std::uint64_t i) {
        return roots(i / (radix - 1) * (i % (radix - 1) + 1) * stride);
      });
      steps.push_back({Action::pass, n, n, table, 1, radix, blocks, stride});
      blocks *= radix;
    }
    return steps;
  }

  /// The values are a matrix of `radix` rows by `stride` columns, as are the twiddles.
  Step<T> split(std::uint32_t n) {
    const std::uint32_t height = shorter_side(n);
    const std::uint32_t width = n / height;
    const auto side = [&](std::uint32_t length) {
      return std::make_unique<const Plan<T>>(
          PlanOptions{.length = length,
                      .radix = plan_options_.radix,
                      .largest_prime = plan_options_.largest_prime});
    };
    plan_.columns = side(height);
    plan_.rows = side(width);
    const Roots roots(n);
    const auto twiddle = [&](std::uint64_t i) { return roots(i / width * (i % width)); };
    return {Action::split, n, n, tabulate(n, twiddle), 1, height, 1, width};
  }

  static std::uint32_t largest_prime(std::uint32_t n) { return radices_of(n, 2).back(); }

  std::uint32_t tabulate(std::uint32_t count, const auto& value) {
    const auto start = static_cast<std::uint32_t>(plan_.constants.size());
    for (std::uint64_t i = 0; i < count; ++i) {
      const Precise constant = value(i);
      plan_.constants.push_back({static_cast<T>(constant.real()), static_cast<T>(constant.imag())});
    }
    return start;
  }

  void add(const Step<T>& step) {
    plan_.steps.push_back(step);
    plan_.room = std::max({plan_.room, step.inputs, step.outputs});
    if (step.action == Action::pass) plan_.work += step.work();
  }

  /// The maximum ratio of a split's two sides. Beyond it, the idle lanes cost more than Bluestein's
  /// convolution would.
  static constexpr std::uint32_t kMaxAspectRatio = 32;

  const PlanOptions& plan_options_;
  Plan<T>& plan_;
};

}  // namespace

template <class T>
Plan<T>::Plan(const PlanOptions& plan_options)
    : numbers_in(2 * plan_options.length),
      numbers_out(numbers_in),
      room(plan_options.length / 2 + 1) {
  PlanBuilder<T> builder(plan_options, *this);
  if (!plan_options.real) {
    builder.complex(plan_options.length);
    return;
  }
  builder.real(plan_options.length);
  numbers_in = plan_options.length;
  numbers_out = 2 * (plan_options.length / 2 + 1);
  if (plan_options.direction == Direction::inverse) std::swap(numbers_in, numbers_out);
}

template struct Plan<float>;
template struct Plan<double>;

}  // namespace weft::fft
