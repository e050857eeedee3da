// Writes the genome that genome.hpp describes, as FASTA:
//
//   weft-bench-genome BASES > genome.fa
#include "genome.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
  using weft::bench::Genome;
  constexpr std::size_t kLine = 60;
  const double bases = argc == 2 ? std::strtod(argv[1], nullptr) : 0;
  if (bases < 1e7 || bases > 4e10) {
    std::fputs("usage: weft-bench-genome BASES, from 1e7 to 4e10\n", stderr);
    return EXIT_FAILURE;
  }
  Genome genome;
  for (std::size_t number = 1; number <= Genome::kChromosomes; ++number) {
    const std::string text =
        genome.chromosome(static_cast<std::size_t>(bases) / Genome::kChromosomes);
    std::printf(">chr%zu\n", number);
    for (std::size_t at = 0; at < text.size(); at += kLine)
      std::printf("%.*s\n", static_cast<int>(std::min(kLine, text.size() - at)), &text[at]);
  }
  return std::fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
