#include <weft_designs/language/syntax.hpp>

#include <fmt/core.h>

#include <cctype>
#include <tao/pegtl/contrib/parse_tree.hpp>
#include <utility>

#include <weft/core/design.hpp>
#include <weft_designs/language/grammar.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

bool in_word(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte == '.'; }

std::string_view leading_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, in_word)};
}

std::string describe_token(std::string_view rest) {
  if (rest.empty()) return "the end of the file";
  if (const std::string_view word = leading_word(rest); !word.empty()) return quote(word);
  if (rest.front() == '\n') return "the end of the line";
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (is_ascii(rest.front())) return quote(rest.substr(0, 1));
  return quote({rest.begin(), std::ranges::find_if(rest, is_ascii)}) + ", which is not ASCII";
}

std::string hint_at(std::string_view rest, std::string_view wanted) {
  if (rest.starts_with("//") || rest.starts_with("/*")) return "a comment starts with '#'";
  if (rest.starts_with("&&") || rest.starts_with("||")) return "write 'and' or 'or'";
  std::vector<std::string> keywords;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] != '\'') continue;
    const std::string_view keyword = leading_word(wanted.substr(i + 1));
    if (keyword.size() > 1) keywords.emplace_back(keyword);
  }
  const std::string_view word = leading_word(rest);
  return word.empty() || nearest(word, keywords).empty() ? "" : suggest(word, keywords);
}

}  // namespace

void grammar::fail_expecting(const Place& place, std::string_view wanted) {
  const std::string_view text = place.source->text;
  const std::string_view rest = text.substr(place.offset);
  // Past the last newline there is no line to show.
  const std::size_t offset = rest.empty() ? text.find_last_not_of(" \t\n") + 1 : place.offset;
  fail({place.source, offset}, fmt::format("expected {}, not {}", wanted, describe_token(rest)),
       hint_at(rest, wanted));
}

void grammar::fail_nested_too_deep(const Place& place) {
  fail(place, fmt::format("brackets and 'not' nest at most {} deep", limits::kNesting));
}

namespace syntax {
namespace {

namespace tree = tao::pegtl::parse_tree;
using Node = tree::node;

template <class Rule>
using Kept = tree::selector<
    Rule,
    tree::store_content::on<
        grammar::Name, grammar::Path, grammar::Number, grammar::FileName, grammar::Stride,
        grammar::Force, grammar::Relation, grammar::Range, grammar::Alternate, grammar::Assignment,
        grammar::Comparison, grammar::Negation, grammar::Clause, grammar::Kernel, grammar::Module,
        grammar::Stop, grammar::Chain, grammar::Derivation, grammar::Design, grammar::Text>,
    tree::fold_one::on<grammar::All, grammar::Any>>;

/// Turns the parse tree into syntax. The grammar has fixed which children a node can have.
class Builder {
 public:
  explicit Builder(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  File file(const Node& node) const {
    File result;
    for (const auto& child : node.children) {
      if (child->is_type<grammar::Design>()) {
        result.designs.push_back(design(*child));
      } else {
        result.imports.push_back(word(*child));
      }
    }
    return result;
  }

  Parameters parameters(const Node& node) const {
    Parameters result{assignments(node)};
    for (const auto& child : node.children) {
      if (child->is_type<grammar::Clause>()) result.clauses.push_back(clause(*child));
    }
    return result;
  }

 private:
  Word word(const Node& node) const { return {node.string(), {source_, node.begin().byte}}; }
  Word word(const Node& parent, std::size_t child) const { return word(*parent.children[child]); }

  std::vector<Assignment> assignments(const Node& parent) const {
    std::vector<Assignment> result;
    for (const auto& child : parent.children) {
      if (child->is_type<grammar::Assignment>()) result.push_back(assignment(*child));
    }
    return result;
  }

  Assignment assignment(const Node& node) const {
    Assignment result{.key = word(node, 0)};
    for (const auto& child : node.children) {
      if (child->is_type<grammar::Number>()) result.key.text += ".from_" + child->string();
      if (child->is_type<grammar::Alternate>()) result.alternates.push_back(alternate(*child));
    }
    return result;
  }

  Alternate alternate(const Node& node) const {
    Alternate result{.value = word(node, 0), .nested = assignments(node)};
    if (const Node& range = *node.children.back(); range.is_type<grammar::Range>()) {
      result.range = Range{.last = word(range, 0)};
      if (range.children.size() > 1) {
        result.range->geometric = word(range, 1).text == "times";
        result.range->stride = word(range, 2);
      }
    }
    return result;
  }

  Expression expression(const Node& node) const {
    if (node.is_type<grammar::Comparison>()) {
      return {.left = word(node, 0), .relation = word(node, 1), .right = word(node, 2)};
    }
    Expression result{.connective = Connective::negation};
    if (node.is_type<grammar::All>()) result.connective = Connective::all;
    if (node.is_type<grammar::Any>()) result.connective = Connective::any;
    for (const auto& child : node.children) result.operands.push_back(expression(*child));
    return result;
  }

  Clause clause(const Node& node) const {
    const Word force = word(node, 0);
    Clause result{force.place, force.text == "require", expression(*node.children[1])};
    if (node.children.size() > 2) result.condition = expression(*node.children[2]);
    return result;
  }

  Chain chain(const Node& node) const {
    Chain result;
    for (const auto& stop : node.children) result.push_back({word(*stop, 0), assignments(*stop)});
    return result;
  }

  Module module_of(const Node& node) const {
    Module result{.name = word(node, 0)};
    Assignment choice{.key = {std::string(kKernel), word(*node.children[1], 0).place}};
    for (const auto& child : node.children) {
      if (!child->is_type<grammar::Kernel>()) continue;
      result.kernels.push_back(word(*child, 0));
      choice.alternates.push_back(alternate(*child));
    }
    result.assignments =
        result.kernels.size() > 1 ? std::vector{choice} : choice.alternates[0].nested;
    for (Assignment& each : assignments(node)) result.assignments.push_back(std::move(each));
    return result;
  }

  Design design(const Node& node) const {
    Design result{.name = word(node, 0)};
    for (const auto& child : node.children) {
      if (child->is_type<grammar::Module>()) {
        result.modules.push_back(module_of(*child));
      }
      if (child->is_type<grammar::Derivation>()) {
        result.derivation = Derivation{word(*child, 0), assignments(*child)};
      }
      if (child->is_type<grammar::Chain>()) result.chains.push_back(chain(*child));
      if (child->is_type<grammar::Clause>()) result.clauses.push_back(clause(*child));
    }
    return result;
  }

  std::shared_ptr<const Source> source_;
};

}  // namespace

File parse(const std::shared_ptr<const Source>& source) {
  grammar::Input input(source);
  return Builder(source).file(*tree::parse<grammar::File, Kept>(input));
}

Parameters parse_parameters(const std::shared_ptr<const Source>& source) {
  grammar::Input input(source);
  input.allows_text = true;
  return Builder(source).parameters(*tree::parse<grammar::Parameters, Kept>(input));
}

}  // namespace syntax
}  // namespace weft::designs
