#include "align/search/published.hpp"

#include <strings.h>

#include <algorithm>
#include <array>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "align/files/printable.hpp"

namespace gpualign::search {
namespace {

using weft::sw::GapCosts;
using weft::sw::Scoring;

struct NamedMatrix {
  const char* name;
  GapCosts usual_gaps;
};

constexpr auto kNamedMatrices = std::to_array<NamedMatrix>({{"BLOSUM62", {11, 1}},
                                                            {"BLOSUM45", {14, 2}},
                                                            {"BLOSUM50", {13, 2}},
                                                            {"BLOSUM80", {10, 1}},
                                                            {"BLOSUM90", {10, 1}},
                                                            {"PAM30", {9, 1}},
                                                            {"PAM70", {10, 1}},
                                                            {"PAM250", {14, 2}}});

struct ProteinParameters {
  const char* matrix;
  GapCosts gaps;
  Gapped gapped;
};

struct DnaParameters {
  int match;
  int mismatch;
  GapCosts gaps;
  Gapped gapped;
};

// Lambda, K and a (the letters of an alignment for each point of score), as BLAST 2.12 prints them
// at the end of a report. For DNA, a is lambda / H.
constexpr auto kProteinParameters = std::to_array<ProteinParameters>({
    {"BLOSUM45", {13, 3}, {0.207, 0.049, 1.5}},  {"BLOSUM45", {12, 3}, {0.199, 0.039, 1.8}},
    {"BLOSUM45", {11, 3}, {0.19, 0.031, 2}},     {"BLOSUM45", {10, 3}, {0.179, 0.023, 2.4}},
    {"BLOSUM45", {16, 2}, {0.21, 0.051, 1.5}},   {"BLOSUM45", {15, 2}, {0.203, 0.041, 1.7}},
    {"BLOSUM45", {14, 2}, {0.195, 0.032, 1.9}},  {"BLOSUM45", {13, 2}, {0.185, 0.024, 2.2}},
    {"BLOSUM45", {12, 2}, {0.171, 0.016, 2.8}},  {"BLOSUM45", {19, 1}, {0.205, 0.04, 1.9}},
    {"BLOSUM45", {18, 1}, {0.198, 0.032, 2}},    {"BLOSUM45", {17, 1}, {0.189, 0.024, 2.4}},
    {"BLOSUM45", {16, 1}, {0.176, 0.016, 2.8}},  {"BLOSUM50", {13, 3}, {0.212, 0.063, 1.1}},
    {"BLOSUM50", {12, 3}, {0.206, 0.055, 1.2}},  {"BLOSUM50", {11, 3}, {0.197, 0.042, 1.4}},
    {"BLOSUM50", {10, 3}, {0.186, 0.031, 1.7}},  {"BLOSUM50", {9, 3}, {0.172, 0.022, 2.1}},
    {"BLOSUM50", {16, 2}, {0.215, 0.066, 1.05}}, {"BLOSUM50", {15, 2}, {0.21, 0.058, 1.2}},
    {"BLOSUM50", {14, 2}, {0.202, 0.045, 1.4}},  {"BLOSUM50", {13, 2}, {0.193, 0.035, 1.6}},
    {"BLOSUM50", {12, 2}, {0.181, 0.025, 1.9}},  {"BLOSUM50", {19, 1}, {0.212, 0.057, 1.2}},
    {"BLOSUM50", {18, 1}, {0.207, 0.05, 1.4}},   {"BLOSUM50", {17, 1}, {0.198, 0.037, 1.6}},
    {"BLOSUM50", {16, 1}, {0.186, 0.025, 1.9}},  {"BLOSUM50", {15, 1}, {0.171, 0.015, 2.7}},
    {"BLOSUM62", {11, 2}, {0.297, 0.082, 1.1}},  {"BLOSUM62", {10, 2}, {0.291, 0.075, 1.3}},
    {"BLOSUM62", {9, 2}, {0.279, 0.058, 1.5}},   {"BLOSUM62", {8, 2}, {0.264, 0.045, 1.8}},
    {"BLOSUM62", {7, 2}, {0.239, 0.027, 2.5}},   {"BLOSUM62", {6, 2}, {0.201, 0.012, 3.3}},
    {"BLOSUM62", {13, 1}, {0.292, 0.071, 1.2}},  {"BLOSUM62", {12, 1}, {0.283, 0.059, 1.5}},
    {"BLOSUM62", {11, 1}, {0.267, 0.041, 1.9}},  {"BLOSUM62", {10, 1}, {0.243, 0.024, 2.5}},
    {"BLOSUM62", {9, 1}, {0.206, 0.01, 4}},      {"BLOSUM80", {25, 2}, {0.342, 0.17, 0.52}},
    {"BLOSUM80", {13, 2}, {0.336, 0.15, 0.59}},  {"BLOSUM80", {9, 2}, {0.319, 0.11, 0.76}},
    {"BLOSUM80", {8, 2}, {0.308, 0.09, 0.89}},   {"BLOSUM80", {7, 2}, {0.293, 0.07, 1.1}},
    {"BLOSUM80", {6, 2}, {0.268, 0.045, 1.4}},   {"BLOSUM80", {11, 1}, {0.314, 0.095, 0.9}},
    {"BLOSUM80", {10, 1}, {0.299, 0.071, 1.1}},  {"BLOSUM80", {9, 1}, {0.279, 0.048, 1.4}},
    {"BLOSUM90", {9, 2}, {0.31, 0.12, 0.67}},    {"BLOSUM90", {8, 2}, {0.3, 0.099, 0.76}},
    {"BLOSUM90", {7, 2}, {0.283, 0.072, 0.93}},  {"BLOSUM90", {6, 2}, {0.259, 0.048, 1.2}},
    {"BLOSUM90", {11, 1}, {0.302, 0.093, 0.78}}, {"BLOSUM90", {10, 1}, {0.29, 0.075, 1.04}},
    {"BLOSUM90", {9, 1}, {0.265, 0.044, 1.3}},   {"PAM30", {7, 2}, {0.305, 0.15, 0.35}},
    {"PAM30", {6, 2}, {0.287, 0.11, 0.42}},      {"PAM30", {5, 2}, {0.264, 0.079, 0.59}},
    {"PAM30", {10, 1}, {0.309, 0.15, 0.35}},     {"PAM30", {9, 1}, {0.294, 0.11, 0.48}},
    {"PAM30", {8, 1}, {0.27, 0.072, 0.68}},      {"PAM30", {15, 3}, {0.339, 0.28, 0.2}},
    {"PAM30", {14, 2}, {0.337, 0.27, 0.21}},     {"PAM30", {14, 1}, {0.333, 0.27, 0.23}},
    {"PAM30", {13, 3}, {0.338, 0.27, 0.2}},      {"PAM70", {8, 2}, {0.301, 0.12, 0.56}},
    {"PAM70", {7, 2}, {0.286, 0.093, 0.67}},     {"PAM70", {6, 2}, {0.264, 0.064, 0.9}},
    {"PAM70", {11, 1}, {0.305, 0.12, 0.59}},     {"PAM70", {10, 1}, {0.291, 0.091, 0.71}},
    {"PAM70", {9, 1}, {0.27, 0.06, 0.97}},       {"PAM70", {11, 2}, {0.323, 0.186, 0.4}},
    {"PAM70", {12, 3}, {0.33, 0.219, 0.35}},     {"PAM250", {15, 3}, {0.205, 0.049, 1.6}},
    {"PAM250", {14, 3}, {0.2, 0.043, 1.7}},      {"PAM250", {13, 3}, {0.194, 0.036, 1.9}},
    {"PAM250", {12, 3}, {0.186, 0.029, 2.2}},    {"PAM250", {11, 3}, {0.174, 0.02, 2.5}},
    {"PAM250", {17, 2}, {0.204, 0.047, 1.7}},    {"PAM250", {16, 2}, {0.198, 0.038, 1.8}},
    {"PAM250", {15, 2}, {0.191, 0.031, 2.2}},    {"PAM250", {14, 2}, {0.182, 0.024, 2.5}},
    {"PAM250", {13, 2}, {0.171, 0.017, 2.9}},    {"PAM250", {21, 1}, {0.205, 0.045, 1.8}},
    {"PAM250", {20, 1}, {0.199, 0.037, 1.9}},    {"PAM250", {19, 1}, {0.192, 0.029, 2.3}},
    {"PAM250", {18, 1}, {0.183, 0.021, 2.6}},    {"PAM250", {17, 1}, {0.171, 0.014, 3.3}},
});

constexpr auto kDnaParameters = std::to_array<DnaParameters>({
    {1, 4, {1, 2}, {1.36, 0.67, 1.1}},   {1, 4, {0, 2}, {1.26, 0.43, 1.4}},
    {1, 4, {2, 1}, {1.35, 0.61, 1.2}},   {1, 4, {1, 1}, {1.22, 0.35, 1.7}},
    {2, 7, {2, 4}, {0.68, 0.67, 0.57}},  {2, 7, {0, 4}, {0.63, 0.43, 0.7}},
    {2, 7, {4, 2}, {0.675, 0.62, 0.61}}, {2, 7, {2, 2}, {0.61, 0.35, 0.85}},
    {1, 3, {2, 2}, {1.37, 0.7, 1.1}},    {1, 3, {1, 2}, {1.35, 0.64, 1.2}},
    {1, 3, {0, 2}, {1.25, 0.42, 1.5}},   {1, 3, {2, 1}, {1.34, 0.6, 1.2}},
    {1, 3, {1, 1}, {1.21, 0.34, 1.7}},   {2, 5, {2, 4}, {0.67, 0.59, 0.61}},
    {2, 5, {0, 4}, {0.62, 0.39, 0.79}},  {2, 5, {4, 2}, {0.67, 0.61, 0.67}},
    {2, 5, {2, 2}, {0.56, 0.32, 0.95}},  {1, 2, {2, 2}, {1.33, 0.62, 1.2}},
    {1, 2, {1, 2}, {1.3, 0.52, 1.4}},    {1, 2, {0, 2}, {1.19, 0.34, 1.8}},
    {1, 2, {3, 1}, {1.32, 0.57, 1.3}},   {1, 2, {2, 1}, {1.29, 0.49, 1.4}},
    {1, 2, {1, 1}, {1.14, 0.26, 2.2}},   {2, 3, {4, 4}, {0.63, 0.42, 0.75}},
    {2, 3, {2, 4}, {0.615, 0.37, 0.85}}, {2, 3, {0, 4}, {0.55, 0.21, 1.2}},
    {2, 3, {3, 3}, {0.615, 0.37, 0.9}},  {2, 3, {6, 2}, {0.63, 0.42, 0.75}},
    {2, 3, {5, 2}, {0.625, 0.41, 0.8}},  {2, 3, {4, 2}, {0.61, 0.35, 0.9}},
    {2, 3, {2, 2}, {0.515, 0.14, 1.6}},  {3, 4, {6, 3}, {0.389, 0.25, 0.69}},
    {3, 4, {5, 3}, {0.375, 0.21, 0.8}},  {3, 4, {4, 3}, {0.351, 0.14, 1}},
    {3, 4, {6, 2}, {0.362, 0.16, 0.8}},  {3, 4, {5, 2}, {0.33, 0.092, 1.2}},
    {3, 4, {4, 2}, {0.281, 0.046, 1.8}}, {4, 5, {6, 5}, {0.28, 0.21, 0.6}},
    {4, 5, {5, 5}, {0.27, 0.17, 0.69}},  {4, 5, {4, 5}, {0.25, 0.1, 0.81}},
    {4, 5, {3, 5}, {0.23, 0.065, 0.92}}, {1, 1, {3, 2}, {1.09, 0.31, 2}},
    {1, 1, {2, 2}, {1.07, 0.27, 2.2}},   {1, 1, {1, 2}, {1.02, 0.21, 2.8}},
    {1, 1, {0, 2}, {0.8, 0.064, 4.7}},   {1, 1, {4, 1}, {1.08, 0.28, 2}},
    {1, 1, {3, 1}, {1.06, 0.25, 2.3}},   {1, 1, {2, 1}, {0.99, 0.17, 3.3}},
    {3, 2, {5, 5}, {0.208, 0.03, 2.9}},  {5, 4, {10, 6}, {0.163, 0.068, 1}},
    {5, 4, {8, 6}, {0.146, 0.039, 1.3}},
});

bool scores_alike(const Scoring& a, const Scoring& b) {
  return a.letters() == b.letters() &&
         std::ranges::all_of(a.encode(a.letters()), [&](weft::sw::Symbol row) {
           return std::equal(a.row(row), a.row(row) + a.symbols(), b.row(row));
         });
}

}  // namespace

Scoring protein_scoring(const std::string& matrix, std::optional<int> open,
                        std::optional<int> extend) {
  const auto* const named = std::ranges::find_if(kNamedMatrices, [&](const NamedMatrix& each) {
    return strcasecmp(each.name, matrix.c_str()) == 0;
  });
  const bool is_named = named != kNamedMatrices.end();
  const GapCosts usual = (is_named ? *named : kNamedMatrices.front()).usual_gaps;
  const GapCosts gaps{open.value_or(usual.open), extend.value_or(usual.extend)};
  if (is_named) return Scoring::protein(named->name, gaps);
  try {
    return Scoring::from_matrix(weft::contents_of(matrix), gaps);
  } catch (const weft::Error& error) {
    throw weft::Error(
        "--matrix {}: {} (built in: BLOSUM45, 50, 62, 80 and 90, and PAM30, 70 and 250)",
        printable_path(matrix), error.what());
  }
}

std::optional<Gapped> published_parameters(const Scoring& scoring) {
  for (const auto& [match, mismatch, gaps, gapped] : kDnaParameters) {
    if (gaps == scoring.gaps() && scores_alike(scoring, Scoring::dna(match, mismatch)))
      return gapped;
  }
  for (const auto& [matrix, gaps, gapped] : kProteinParameters) {
    if (gaps == scoring.gaps() && scores_alike(scoring, Scoring::protein(matrix))) return gapped;
  }
  return std::nullopt;
}

}  // namespace gpualign::search
