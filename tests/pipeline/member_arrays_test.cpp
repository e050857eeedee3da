#include <weft/pipeline/member_arrays.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>

namespace weft::arrays {
namespace {

using ::testing::ElementsAre;

enum class Colour : std::uint8_t { red, green };

struct Vertex {
  std::array<float, 2> place;
  Colour colour;
};

struct Polygon {
  std::int16_t sides[2];
  std::vector<Vertex> vertices;
  std::span<const char> name;
};

struct WithPointer {
  int number;
  const int* pointer;
};

struct WithString {
  int number;
  std::string text;
};

struct Tree {
  int number;
  std::vector<Tree> children;
};

static_assert(Readable<Polygon> && Readable<std::complex<float>> && Readable<std::vector<double>>);
static_assert(!Readable<WithPointer> && !Readable<WithString> && !Readable<Tree>);
static_assert(!Readable<std::span<const Polygon>> && !Readable<std::array<int, kMaxMembers + 1>>);

std::vector<std::string> types_in(const MemberArrays& members) {
  std::vector<std::string> types;
  types.reserve(members.size());
  for (const MemberArray& member : members) types.push_back(member.type);
  return types;
}

template <class T>
void fill(MemberArray& member, std::initializer_list<T> values) {
  append_bytes(std::span(values), member);
}

TEST(MemberArrays, FlattenNestedStructsAndArrays) {
  const MemberArrays members = describe<Polygon>();
  ASSERT_THAT(types_in(members), ElementsAre("i2", "i2", "", ""));
  EXPECT_THAT(types_in(members[2].elements), ElementsAre("f4", "f4", "u1"));
  EXPECT_THAT(types_in(members[3].elements), ElementsAre("S1"));
}

TEST(MemberArrays, GiveEachItemItsOwnNumbersAndLists) {
  MemberArrays members = describe<Polygon>();
  fill<std::int16_t>(members[0], {1, 2});
  fill<std::int16_t>(members[1], {3, 4});
  members[2].offsets = {0, 0, 2};
  fill<float>(members[2].elements[0], {5, 6});
  fill<float>(members[2].elements[1], {7, 8});
  fill(members[2].elements[2], {Colour::red, Colour::green});
  members[3].offsets = {0, 1, 3};
  fill(members[3].elements[0], {'a', 'b', 'c'});

  const std::vector<Polygon> polygons = read<Polygon>(members, 2);
  EXPECT_THAT(polygons[0].sides, ElementsAre(1, 3));
  EXPECT_TRUE(polygons[0].vertices.empty());
  EXPECT_THAT(polygons[1].sides, ElementsAre(2, 4));
  ASSERT_EQ(polygons[1].vertices.size(), 2);
  EXPECT_THAT(polygons[1].vertices[1].place, ElementsAre(6, 8));
  EXPECT_EQ(polygons[1].vertices[1].colour, Colour::green);
  EXPECT_EQ(std::string(polygons[1].name.begin(), polygons[1].name.end()), "bc");
}

}  // namespace
}  // namespace weft::arrays
