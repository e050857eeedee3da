find_package(SQLite3 3.35 REQUIRED)
find_package(ZLIB REQUIRED)

# The store, which gpualign reads too.
add_library(tuner_store STATIC
  search/search_space.cpp
  store/adviser.cpp
  store/identity.cpp
  store/sqlite.cpp
  store/store.cpp
  store/tabulate.cpp
  store/trial.cpp)
target_include_directories(tuner_store PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tuner_store PUBLIC weft_language PRIVATE SQLite::SQLite3 nlohmann_json::nlohmann_json)

add_library(tuner_search STATIC
  exchange/python_json.cpp
  exchange/recorded.cpp
  exchange/replay.cpp
  search/feature_encoding.cpp
  search/forecaster.cpp
  search/listed_space.cpp
  search/prior.cpp
  search/search.cpp)
target_link_libraries(tuner_search PUBLIC tuner_store PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json)

add_library(tuner_core STATIC
  exchange/design_file.cpp
  exchange/library.cpp
  exchange/save.cpp
  exchange/spreadsheet.cpp
  exchange/t4.cpp
  explore/effects.cpp
  explore/explain.cpp
  explore/explore.cpp
  explore/live_space.cpp
  explore/priors.cpp
  explore/progress.cpp
  explore/subject.cpp
  explore/tuning_session.cpp
  predict/assess.cpp
  predict/predict.cpp
  report/figures.cpp
  report/page.cpp
  report/svg.cpp
  report/winners.cpp
  trials/child.cpp
  trials/meters.cpp
  trials/sampler.cpp
  trials/statistics.cpp
  trials/trial_runner.cpp
  describe.cpp)
target_link_libraries(tuner_core PUBLIC tuner_search weft::designs weft_process PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_executable(tuner
  cli/command.cpp
  cli/design_commands.cpp
  cli/explore_command.cpp
  cli/predict_commands.cpp
  cli/replay_command.cpp
  cli/request.cpp
  cli/store_commands.cpp
  main.cpp
  scaffold.cpp
  verify.cpp)
file(GLOB templates CONFIGURE_DEPENDS scaffold/*.in)
weft_embed(tuner scaffold.inc ${templates})
target_link_libraries(tuner PRIVATE tuner_core gpualign_jobs gpualign_gpu CLI11::CLI11)
if(TARGET weft::cuda)
  target_link_libraries(tuner PRIVATE weft::cuda)
  target_compile_definitions(tuner PRIVATE WEFT_HAS_CUDA)
endif()

foreach(target tuner_store tuner_search tuner_core tuner)
  weft_check_warnings(${target})
endforeach()
set_target_properties(tuner_search PROPERTIES UNITY_BUILD ON)
foreach(target tuner_store tuner_core tuner)
  weft_compile_together(${target})
endforeach()
