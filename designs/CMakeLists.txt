find_package(pegtl 3 CONFIG REQUIRED)

weft_find_sources(sources *.cpp)
add_library(weft_designs STATIC ${sources})
add_library(weft::designs ALIAS weft_designs)
set_target_properties(weft_designs PROPERTIES EXPORT_NAME designs POSITION_INDEPENDENT_CODE ON)
target_link_libraries(weft_designs PUBLIC weft::weft)
# PEGTL is all headers. Linking it would make every user of the package find it too.
target_include_directories(weft_designs SYSTEM PRIVATE
  $<TARGET_PROPERTY:taocpp::pegtl,INTERFACE_INCLUDE_DIRECTORIES>)
file(GLOB designs CONFIGURE_DEPENDS *.design)
weft_embed(weft_designs shipped_designs.inc ${designs})
weft_check_warnings(weft_designs)

# This folder is included as <weft_designs/...>, the name it has when installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/weft_designs SYMBOLIC)
