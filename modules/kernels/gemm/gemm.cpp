#include <weft/kernels/gemm/gemm.hpp>

#include <cmath>

#include <weft/cpu/execute.hpp>
#include <weft/select/selector.hpp>

namespace weft::gemm {
namespace {

template <class T>
double volume_of(const Product<T>& product) {
  return 1.0 * product.c.rows() * product.c.columns() * product.a.columns();
}

template <class T>
std::size_t side_of(const Product<T>& product) {
  return std::lround(std::cbrt(volume_of(product)));
}

template <class T>
Features features_of_all(std::span<const Product<T>> products) {
  std::vector<std::size_t> sides(products.size());
  std::ranges::transform(products, sides.begin(), side_of<T>);
  return Features::of(sides);
}

/// The shipped table has no product that is large enough to judge these settings.
void pack_by_default(Schedule& schedule) {
  schedule.choices.erase(std::string(kPacking.name));
  schedule.parameters.erase(std::string(kBlockDepth.name));
  schedule.parameters.erase(std::string(kBlockKilobytes.name));
}

template <class T>
const Schedule& schedule_for_all(std::span<const Product<T>> products, bool gpu) {
  constexpr std::size_t kMinWorkToPredict = 1 << 26;  // multiply-adds: some milliseconds
  constexpr double kOverhead = 1 << 10;  // the fixed cost of a product, in multiply-adds
  constexpr std::size_t kSampled = 8;
  const std::size_t stride = products.size() / kSampled + 1;
  double work = 0;
  for (std::size_t i = 0; i < products.size(); i += stride)
    work += (volume_of(products[i]) + kOverhead) * static_cast<double>(stride);
  return choose_schedule<variants, default_schedule, pack_by_default>(
      "gemm", static_cast<std::size_t>(work), kMinWorkToPredict, gpu, [&] {
        return Features::estimate(products.size(),
                                  [&](std::size_t i) { return side_of(products[i]); });
      });
}

}  // namespace

std::vector<Variant> variants() {
  const auto demand = [](Shape shape) {
    const auto volume = static_cast<double>(shape.cost());
    return Demand{volume, 12 * std::cbrt(volume * volume)};
  };
  return {{kPerVector,
           without_compaction(),
           {kPacking, kTileRows, kTileVectors, kBlockDepth, kBlockKilobytes},
           demand}};
}

Schedule default_schedule() {
  return {.variant = std::string(kPerVector),
          .binning = binning::None{},
          .balancing = balancing::MergePath{},
          .compaction = compaction::None{}};
}

template <class T>
Products<T>::Products(std::span<const Product<T>> products) : all(products) {
  for (const Product<T>& product : products) {
    const auto& [a, b, c, alpha, beta] = product;
    if (a.columns() == b.rows() && a.rows() == c.rows() && b.columns() == c.columns()) continue;
    throw Error("product {} has A of {} x {} and B of {} x {}, which do not make C of {} x {}",
                &product - products.data(), a.rows(), a.columns(), b.rows(), b.columns(), c.rows(),
                c.columns());
  }
}

template <class T>
std::monostate Products<T>::run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end,
                                     const Schedule& schedule, Counters& counters) const {
  Product<T> part = all[item].by_rows();
  part.a = part.a.block(begin, 0, end - begin, part.a.columns());
  part.c = part.c.block(begin, 0, end - begin, part.c.columns());
  const ItemIndex only = 0;
  Products({&part, 1}).run({&only, 1}, schedule, counters);
  return {};
}

template class Products<float>;
template class Products<double>;

const Schedule& schedule_for(std::span<const Product<float>> products, bool gpu) {
  return schedule_for_all(products, gpu);
}
const Schedule& schedule_for(std::span<const Product<double>> products, bool gpu) {
  return schedule_for_all(products, gpu);
}

Counters multiply(std::span<const Product<float>> products, const Schedule& schedule) {
  return execute(Products(products), schedule);
}
Counters multiply(std::span<const Product<double>> products, const Schedule& schedule) {
  return execute(Products(products), schedule);
}

Features features_of(std::span<const Product<float>> products) { return features_of_all(products); }
Features features_of(std::span<const Product<double>> products) {
  return features_of_all(products);
}

}  // namespace weft::gemm
