// A design file as it was written, before any name is looked up.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft_designs/language/place.hpp>

namespace weft::designs::syntax {

/// A name, a dotted path, a number or an operator.
struct Word {
  std::string text;
  Place place;
};

/// What follows the first number in `1..9 step 2` or `1..64 times 2`.
struct Range {
  Word last;
  std::optional<Word> stride;
  bool geometric = false;
};

struct Assignment;

/// A value, a range, or `geometric(ratio = 2)`.
struct Alternate {
  Word value;
  std::optional<Range> range;
  std::vector<Assignment> nested;
};

/// `key = a | b`. The key of `variant from 4096` is `variant.from_4096`.
struct Assignment {
  Word key;
  std::vector<Alternate> alternates;
};

/// If there are several kernels, the first assignment lists them as the alternates of `kernel`.
struct Module {
  Word name;
  std::vector<Word> kernels;
  std::vector<Assignment> assignments;
};

/// `module` or `module.channel`, with the settings of the link that arrives there.
struct Stop {
  Word path;
  std::vector<Assignment> assignments;
};

using Chain = std::vector<Stop>;

enum class Connective { none, all, any, negation };

/// A comparison, or a connective of its operands.
struct Expression {
  Connective connective = Connective::none;
  std::vector<Expression> operands;
  Word left;
  Word relation;
  Word right;
};

struct Clause {
  Place place;
  bool required = true;  ///< false for `prefer`
  Expression body;
  std::optional<Expression> condition;
};

/// `= base { module.key = value }`, in place of a design's body.
struct Derivation {
  Word base;
  std::vector<Assignment> assignments;
};

struct Design {
  Word name;
  std::optional<Derivation> derivation;
  std::vector<Module> modules;
  std::vector<Chain> chains;
  std::vector<Clause> clauses;
};

struct File {
  std::vector<Word> imports;
  std::vector<Design> designs;
};

/// A program's parameters and clauses, which belong to no design. Quoted words keep their quotes.
struct Parameters {
  std::vector<Assignment> assignments;
  std::vector<Clause> clauses;
};

/// These throw a Mistake at the first syntax error.
File parse(const std::shared_ptr<const Source>& source);
Parameters parse_parameters(const std::shared_ptr<const Source>& source);

}  // namespace weft::designs::syntax
