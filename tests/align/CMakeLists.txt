weft_add_tests(gpualign_tests "gpualign_jobs;weft::gpualign;weft::designs" . ../process)
add_dependencies(gpualign_tests gpualign gpualign-emulated)
target_link_libraries(gpualign_tests PRIVATE nlohmann_json::nlohmann_json)
