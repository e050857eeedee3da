#include "align/cli/file_checks.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include <weft/core/error.hpp>
#include <weft_designs/language/files.hpp>
#include <weft_designs/language/syntax.hpp>

#include "align/files/paths.hpp"
#include "align/files/printable.hpp"
#include "align/input/alt_file.hpp"

namespace gpualign {
namespace {

/// Adds a design file that is on disk, and all that it imports.
void add_design_files(std::string_view name, const weft::designs::Place& from,
                      std::vector<std::string>& files) {
  namespace designs = weft::designs;
  const auto source = designs::read_source(name, from, {});
  if (source->path.empty() || std::ranges::count(files, designs::identity(*source)) > 0) return;
  files.push_back(designs::identity(*source));
  for (const designs::syntax::Word& import : designs::syntax::parse(source).imports)
    if (!designs::is_plug_in(import.text)) add_design_files(import.text, import.place, files);
}

/// Throws if the path names a descriptor that is not open, such as /dev/fd/5. A file that the
/// program opens later could get that number, and would then be used by mistake.
void refuse_if_not_open(const std::string& path) {
  if (const auto number = descriptor_named(path); number && ::fcntl(*number, F_GETFD) < 0)
    throw weft::Error("{}: this descriptor is not open", printable_path(path));
}

}  // namespace

std::vector<std::string> inputs_of(const Job& job) {
  std::vector<std::string> files;
  // A design is scanned for imports only if it is a regular file: a pipe can be read only once.
  if (std::error_code absent;
      std::filesystem::is_regular_file(job.design_file.value_or(""), absent))
    add_design_files(*job.design_file, {}, files);
  files.insert(files.end(), {job.reference, alt_file_beside(job.reference).value_or(""),
                             job.index_beside.value_or(""), job.design_file.value_or(""),
                             job.cram_reference.value_or("")});
  files.insert(files.end(), job.merged.begin(), job.merged.end());
  for (const Lane& lane : job.lanes())
    files.insert(files.end(), {lane.reads, lane.mates.value_or("")});
  std::erase(files, "");
  return files;
}

void check_files(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.inputs;
  if (const std::string store = arguments.job.tuning.store; !store.empty()) {
    if (arguments.job.tuning.learn) refuse_to_overwrite(store, inputs);
    inputs.insert(inputs.end(), {store, store + "-journal"});
  }
  std::vector<std::string> outputs{arguments.output};
  for (const auto& more : {arguments.stats, arguments.metrics, arguments.saved_index}) {
    if (more) outputs.push_back(*more);
  }
  if (arguments.job.output.sorts && arguments.output != "-") {
    for (const std::string_view ending : kIndexEndings)
      outputs.push_back(arguments.output + std::string(ending));
  }

  std::ranges::for_each(inputs, refuse_if_not_open);
  std::ranges::for_each(outputs, refuse_if_not_open);
  for (const std::string& output : outputs) refuse_to_overwrite(output, inputs);
  std::vector<FileIdentity> places;
  for (const std::string& output : outputs) {
    const std::optional<FileIdentity> place = FileIdentity::of(output, STDOUT_FILENO);
    if (!place) continue;
    if (std::ranges::count(places, *place) > 0)
      throw weft::Error("{}: two outputs would go to the same place", printable_path(output));
    places.push_back(*place);
  }
}

}  // namespace gpualign
