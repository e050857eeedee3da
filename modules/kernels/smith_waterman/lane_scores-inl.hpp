// Substitution scores for a vector of cells that each belong to another pair. Symbols stay bytes
// at every lane width, so a byte shuffle serves as the look-up. Each scorer has:
//
//   Column column(target symbols, place)     prepares one of up to kMaxColumns columns
//   V score(query symbols, Column)
#if defined(WEFT_SW_LANE_SCORES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SW_LANE_SCORES_INL
#undef WEFT_SW_LANE_SCORES_INL
#else
#define WEFT_SW_LANE_SCORES_INL
#endif

#include <array>

#include <weft/kernels/smith_waterman/cells-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {

inline constexpr std::size_t kMaxColumns = 4;

/// The padding symbols that the scorers expect. A query's padding scores 0, and a target's at most
/// 0.
struct Coding {
  bool dna;

  std::int8_t query_padding() const { return dna ? -128 : Scoring::kMaxSymbols; }
  std::int8_t target_padding() const {
    return dna ? Scoring::kAmbiguousBase : Scoring::kMaxSymbols;
  }
};

template <class T>
struct SymbolVectors {
  using D = typename Cells<T>::D;
  using Bytes = hn::Rebind<std::int8_t, D>;

  HWY_INLINE static hn::Vec<Bytes> load(const std::int8_t* symbols) {
    return hn::LoadU(Bytes(), symbols);
  }

  /// Sixteen bytes, in the form that a shuffle of `Bytes` wants.
  HWY_INLINE static auto table(const std::int8_t* bytes) {
    return hn::LoadDup128(hn::CappedTag<std::int8_t, HWY_MAX(16, Cells<T>::kLanes)>(), bytes);
  }

  HWY_INLINE static hn::Vec<D> widen(hn::Vec<Bytes> bytes) {
    if constexpr (sizeof(T) == 1) {
      return bytes;
    } else {
      return hn::PromoteTo(D(), bytes);
    }
  }
};

/// The exclusive-or of two bases is 0 for a match and 1 to 3 for a mismatch. With the target's N
/// moved from 4 to 8, any N gives 4 to 12.
template <class T>
class DnaScorer : SymbolVectors<T> {
  using Base = SymbolVectors<T>;

 public:
  using Column = hn::Vec<typename Base::Bytes>;

  explicit DnaScorer(const Scoring& scoring) {
    std::array<std::int8_t, 16> scores;
    scores.fill(scoring.row(0)[Scoring::kAmbiguousBase]);
    std::copy_n(scoring.row(0), Scoring::kAmbiguousBase, scores.begin());
    table_ = Base::table(scores.data());
  }

  HWY_INLINE Column column(const std::int8_t* target, std::size_t /*place*/) const {
    const Column bases = Base::load(target);
    return hn::Add(bases, hn::And(bases, hn::Set(typename Base::Bytes(), Scoring::kAmbiguousBase)));
  }

  HWY_INLINE auto score(const std::int8_t* query, Column column) const {
    return Base::widen(hn::TableLookupBytesOr0(table_, hn::Xor(Base::load(query), column)));
  }

 private:
  decltype(Base::table(nullptr)) table_;
};

/// For each column, the score of every possible query symbol against each lane's target symbol.
template <class T>
using Profiles =
    std::array<std::array<T, (Scoring::kMaxSymbols + 1) * Cells<T>::kLanes>, kMaxColumns>;

/// The scorer for any substitution matrix. If all lanes share a query, a score is one load from the
/// column's profile. Otherwise it loops over the alphabet, and blends each symbol's scores into the
/// lanes that hold that symbol.
template <class T, bool kSharedQuery>
class MatrixScorer : SymbolVectors<T> {
  using Base = SymbolVectors<T>;
  using D = typename Base::D;
  static constexpr std::size_t kLanes = Cells<T>::kLanes;

 public:
  using Column = const T*;

  /// The profiles' rows for padding must be 0. `live_lane` is any lane that holds the query.
  MatrixScorer(const Scoring& scoring, Profiles<T>& profiles, std::size_t live_lane)
      : scoring_(scoring), profiles_(profiles), symbols_(scoring.symbols()), lane_(live_lane) {}

  HWY_INLINE Column column(const std::int8_t* target, std::size_t place) const {
    const typename Base::Bytes bytes;
    const auto symbols = Base::load(target);
    const auto index = hn::And(symbols, hn::Set(bytes, 15));
    const auto in_lower_half = hn::Eq(symbols, index);
    T* profile = profiles_[place].data();
    for (Symbol symbol = 0; symbol < symbols_; ++symbol) {
      const auto lower = hn::TableLookupBytes(Base::table(scoring_.row(symbol)), index);
      const auto upper = hn::TableLookupBytes(Base::table(scoring_.row(symbol) + 16), index);
      hn::StoreU(Base::widen(hn::IfThenElse(in_lower_half, lower, upper)), D(),
                 profile + symbol * kLanes);
    }
    return profile;
  }

  HWY_INLINE auto score(const std::int8_t* query, Column profile) const {
    if constexpr (kSharedQuery) {
      return hn::LoadU(D(), profile + static_cast<Symbol>(query[lane_]) * kLanes);
    } else {
      const auto symbols = Base::widen(Base::load(query));
      auto scores = hn::Zero(D());
      for (Symbol symbol = 0; symbol < symbols_; ++symbol) {
        scores = hn::IfThenElse(hn::Eq(symbols, Cells<T>::all(symbol)),
                                hn::LoadU(D(), profile + symbol * kLanes), scores);
      }
      return scores;
    }
  }

 private:
  const Scoring& scoring_;
  Profiles<T>& profiles_;
  Symbol symbols_;
  std::size_t lane_;
};

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
