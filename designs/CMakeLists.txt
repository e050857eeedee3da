find_package(pegtl 3 CONFIG REQUIRED)

add_library(weft_designs STATIC
  language/alternates.cpp
  language/clauses.cpp
  language/files.cpp
  language/flatten.cpp
  language/links.cpp
  language/outline.cpp
  language/place.cpp
  language/settings.cpp
  language/syntax.cpp
  language/text.cpp
  language/vocabulary.cpp
  solver/axes.cpp
  solver/count.cpp
  solver/diagrams.cpp
  solver/facts.cpp
  solver/laws.cpp
  solver/point_set.cpp
  solver/solution.cpp
  load.cpp
  space.cpp)
add_library(weft::designs ALIAS weft_designs)
set_target_properties(weft_designs PROPERTIES EXPORT_NAME designs POSITION_INDEPENDENT_CODE ON)
target_link_libraries(weft_designs PUBLIC weft::weft)
# PEGTL is all headers. Linking it would make every user of the package find it too.
target_include_directories(weft_designs SYSTEM PRIVATE
  $<TARGET_PROPERTY:taocpp::pegtl,INTERFACE_INCLUDE_DIRECTORIES>)
weft_check_warnings(weft_designs)

# This folder is included as <weft_designs/...>, the name it has when installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/weft_designs SYMBOLIC)
