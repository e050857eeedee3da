#include <oneapi/tbb/task_arena.h>

#include <utility>

#include "align/api/index_state.hpp"
#include "align/api/options.hpp"
#include "align/index/index_file.hpp"

namespace gpualign {

Index::Index(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Index Index::load(const std::filesystem::path& file, int threads) {
  std::vector<std::string> warnings;
  Database database = tbb::task_arena(thread_count(threads)).execute([&] {
    return DatabaseFile(file).load(false,
                                   [&](const std::string& text) { warnings.push_back(text); });
  });
  std::vector<Contig> contigs;
  for (const gpualign::Contig& contig : database.reference.contigs())
    contigs.push_back({contig.name, contig.span.length()});
  return Index(
      std::make_shared<const State>(State{std::filesystem::absolute(file), std::move(database),
                                          std::move(contigs), std::move(warnings)}));
}

void Index::save(const std::filesystem::path& file) const {
  OutputFile output(file, {&state_->source, 1});
  save_index(state_->database, output);
  state_->database.expect_unchanged();
  output.commit();
}

const std::vector<Index::Contig>& Index::contigs() const { return state_->contigs; }
const std::vector<std::string>& Index::warnings() const { return state_->warnings; }

}  // namespace gpualign
