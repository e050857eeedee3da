find_package(pegtl 3 CONFIG REQUIRED)

weft_find_sources(sources *.cpp)
add_library(weft_language STATIC ${sources})
target_link_libraries(weft_language PUBLIC weft_core)
weft_compile_by_folder(weft_language)
weft_allow_in_shared_objects(weft_language)

# What users link: the language, with all the kernels that a design may name.
add_library(weft_designs INTERFACE)
add_library(weft::designs ALIAS weft_designs)
target_link_libraries(weft_designs INTERFACE weft_language weft)

# PEGTL is all headers. Linking it would make every user of the package find it too.
target_include_directories(weft_language SYSTEM PRIVATE
  $<TARGET_PROPERTY:taocpp::pegtl,INTERFACE_INCLUDE_DIRECTORIES>)
file(GLOB designs CONFIGURE_DEPENDS *.design)
weft_embed(weft_language shipped_designs.inc ${designs})
weft_check_warnings(weft_language)

# This folder is included as <weft_designs/...>, the name it has when installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/weft_designs SYMBOLIC)
