// The grammar, for syntax.cpp alone. Each token takes the blanks after it, so a rule that fails
// does so at the start of a token. Once a rule's first token has matched, `Expect` commits to it:
// errors point at the first wrong token, and parsing takes linear time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string_view>
#include <tao/pegtl.hpp>

#include <weft_designs/language/place.hpp>
#include <weft_designs/limits.hpp>

#include <weft/core/name.hpp>

namespace weft::designs::grammar {

using namespace tao::pegtl;

struct Input : memory_input<> {
  explicit Input(const std::shared_ptr<const Source>& read)
      : memory_input(read->text, ""), file(read) {}

  Place place() const { return {file, byte()}; }

  std::shared_ptr<const Source> file;
  std::size_t nesting = 0;
  bool allows_text = false;  ///< whether a value may be a Text
};

/// The words in single quotes within `wanted` are the candidates for the "did you mean" hint.
[[noreturn]] void fail_expecting(const Place& place, std::string_view wanted);
[[noreturn]] void fail_nested_too_deep(const Place& place);

template <weft::Name kWanted>
struct Unexpected {
  using rule_t = Unexpected;
  using subs_t = empty_list;

  static bool match(Input& input) { fail_expecting(input.place(), kWanted.view()); }
};

template <class Rule, weft::Name kWanted>
using Expect = sor<Rule, Unexpected<kWanted>>;

/// Every recursion passes through one of these, which bounds the stack.
template <class... Rules>
struct Deeper : seq<Rules...> {
  template <apply_mode kApply, rewind_mode kRewind, template <class...> class Action,
            template <class...> class Control, class... States>
  static bool match(Input& input, States&&... states) {
    if (++input.nesting > limits::kNesting) fail_nested_too_deep(input.place());
    const bool matched =
        seq<Rules...>::template match<kApply, kRewind, Action, Control>(input, states...);
    --input.nesting;
    return matched;
  }
};

// Tokens. A no-break space comes with text copied from a page, and a byte-order mark with files
// joined end to end.

struct Blanks : star<sor<space, utf8::one<0xa0, 0xfeff>, seq<one<'#'>, until<eolf>>>> {};

template <class Rule>
using Token = seq<Rule, Blanks>;

template <char... kLetters>
using Mark = Token<string<kLetters...>>;

using ImportWord = TAO_PEGTL_KEYWORD("import");
using DesignWord = TAO_PEGTL_KEYWORD("design");
using ModuleWord = TAO_PEGTL_KEYWORD("module");
using IfWord = TAO_PEGTL_KEYWORD("if");
using AndWord = TAO_PEGTL_KEYWORD("and");
using OrWord = TAO_PEGTL_KEYWORD("or");
using NotWord = TAO_PEGTL_KEYWORD("not");
struct Force : sor<TAO_PEGTL_KEYWORD("require"), TAO_PEGTL_KEYWORD("prefer")> {};
struct Reserved : sor<ImportWord, DesignWord, ModuleWord, Force, IfWord, AndWord, OrWord, NotWord> {
};

struct Name : seq<not_at<Reserved>, identifier, not_at<one<'.'>>> {};
struct Path : seq<not_at<Reserved>, list<identifier, one<'.'>>> {};
struct Number : seq<opt<one<'-'>>, plus<digit>, opt<one<'.'>, plus<digit>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>, not_at<identifier_other>> {
};

/// A value for a program that is neither a number nor a name, such as `-O2` or `"two words"`.
struct TextAllowed : success {
  static bool match(Input& input) { return input.allows_text; }
};
struct TextLetter : sor<identifier_other, one<'.', '+', '-', '/', ':', '@', '%'>> {};
struct Quoted : seq<one<'"'>, star<not_one<'"', '\n'>>, Expect<one<'"'>, "a closing quote">> {};
struct Unquoted : seq<not_at<sor<Number, Path>, sor<two<'.'>, not_at<TextLetter>>>,
                      sor<seq<one<'-'>, star<sor<TextLetter, one<'='>>>>, plus<TextLetter>>> {};
struct Text : seq<TextAllowed, sor<Quoted, Unquoted>> {};

using Equals = Token<seq<one<'='>, not_at<one<'='>>>>;
using Separator = opt<Token<one<',', ';'>>>;

// Parameters

struct Assignment;

template <char kOpen, char kClose, weft::Name kWanted>
using Assignments =
    seq<Mark<kOpen>, Deeper<star<Assignment, Separator>>, Expect<Mark<kClose>, kWanted>>;

struct Braces : Assignments<'{', '}', "a parameter or '}'"> {};
struct Nested : Assignments<'(', ')', "a parameter or ')'"> {};

struct Stride : sor<TAO_PEGTL_KEYWORD("step"), TAO_PEGTL_KEYWORD("times")> {};
struct ExpectNumber : Expect<Token<Number>, "a number"> {};
struct Range : seq<Mark<'.', '.'>, ExpectNumber, opt<Token<Stride>, not_at<Equals>, ExpectNumber>> {
};
struct Alternate : sor<seq<not_at<Text>, Token<Number>, opt<Range>>,
                       seq<Token<sor<Text, Path>>, not_at<Equals>, opt<Nested>>> {};
struct Assignment : seq<Token<Path>, opt<Token<TAO_PEGTL_KEYWORD("from")>, ExpectNumber>,
                        Expect<Equals, "'=' after a parameter, or '|' between alternates">,
                        list<Expect<Alternate, "a word or a number">, Mark<'|'>>> {};

// Clauses

struct Any;
struct Factor;

struct Relation : sor<seq<one<'=', '!'>, one<'='>>, seq<one<'<', '>'>, opt<one<'='>>>> {};
struct Operand : Expect<Token<sor<Text, Number, Path>>, "a parameter, a feature or a value"> {};
struct Comparison : seq<Operand, Expect<Token<Relation>, "one of == != < <= > >=">, Operand> {};
struct Negation : seq<Token<NotWord>, Deeper<Factor>> {};
struct Group : seq<Mark<'('>, Deeper<Any>, Expect<Mark<')'>, "'and', 'or' or ')'">> {};
struct Factor : sor<Negation, Group, Comparison> {};
struct All : list<Factor, Token<AndWord>> {};
struct Any : list<All, Token<OrWord>> {};
struct Clause : seq<Token<Force>, Any, opt<Token<IfWord>, Any>> {};

// Designs

struct Kernel : seq<Expect<Token<Path>, "a kernel or a design">, opt<Nested>> {};
struct Module : seq<Token<ModuleWord>, Expect<Token<Name>, "a name for the module">,
                    Expect<Equals, "'='">, list<Kernel, Mark<'|'>>, opt<Braces>> {};

struct Arrow : Mark<'-', '>'> {};
struct Stop : seq<Token<Path>, opt<Braces>> {};
/// A word before another word is more likely a misspelt keyword than the start of a link.
struct Chain : seq<not_at<Token<Path>, sor<identifier, one<'('>>>, Stop, Expect<at<Arrow>, "'->'">,
                   plus<Arrow, Expect<Stop, "a module or 'output'">>> {};

struct Body : seq<Mark<'{'>, star<sor<Module, Clause, Chain>, Separator>,
                  Expect<Mark<'}'>, "'module', 'require', 'prefer', a link or '}'">> {};
struct Derivation : seq<Equals, Expect<Token<Name>, "an earlier design">, opt<Braces>> {};
struct Design : seq<Token<DesignWord>, Expect<Token<Name>, "a name for the design">,
                    Expect<sor<Body, Derivation>, "'{' or '='">> {};

struct FileName : star<not_one<'"', '\n'>> {};
struct Import : seq<Token<ImportWord>, Expect<one<'"'>, "a file's name in double quotes">, FileName,
                    Expect<Mark<'"'>, "a closing quote">> {};

struct File
    : seq<Blanks, star<sor<Import, Design>, Separator>, Expect<eof, "'import' or 'design'">> {};

struct Parameters : seq<Blanks, star<sor<Clause, Assignment>, Separator>,
                        Expect<eof, "a parameter, 'require' or 'prefer'">> {};

}  // namespace weft::designs::grammar
