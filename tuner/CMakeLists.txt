find_package(SQLite3 3.35 REQUIRED)
find_package(ZLIB REQUIRED)

# The store, which gpualign reads too.
add_library(tuner_store STATIC
  store/adviser.cpp
  store/identity.cpp
  store/objective.cpp
  store/sqlite.cpp
  store/statistics.cpp
  store/store.cpp
  store/tabulate.cpp
  store/trial.cpp
  store/verdict.cpp)
target_include_directories(tuner_store PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tuner_store PUBLIC weft_language PRIVATE SQLite::SQLite3 nlohmann_json::nlohmann_json)

# The search, which is installed as weft::search.
add_library(weft_search STATIC
  search/feature_encoding.cpp
  search/forecaster.cpp
  search/listed_space.cpp
  search/parameter_space.cpp
  search/prior.cpp
  search/search.cpp
  search/tuner.cpp)
add_library(weft::search ALIAS weft_search)
target_include_directories(weft_search
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(weft_search PUBLIC weft_language)
weft_allow_in_shared_objects(weft_search)

add_library(tuner_replay STATIC
  exchange/python_json.cpp
  exchange/recorded.cpp
  exchange/replay.cpp)
target_link_libraries(tuner_replay PUBLIC weft_search tuner_store PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json)

add_library(tuner_program STATIC
  program/builds.cpp
  program/command.cpp
  program/file_stamps.cpp
  program/measure.cpp
  program/process.cpp
  program/program_executor.cpp
  program/scratch_folder.cpp
  program/summary.cpp
  program/tunable_program.cpp)
target_link_libraries(tuner_program PUBLIC tuner_core)

add_library(tuner_core STATIC
  exchange/design_file.cpp
  exchange/library.cpp
  exchange/save.cpp
  exchange/spreadsheet.cpp
  exchange/t4.cpp
  explore/effects.cpp
  explore/explain.cpp
  explore/ranking.cpp
  explore/explore.cpp
  explore/live_space.cpp
  explore/noise.cpp
  explore/priors.cpp
  explore/progress.cpp
  explore/sizing.cpp
  explore/subject.cpp
  explore/tunable_design.cpp
  explore/tuning_session.cpp
  predict/assess.cpp
  predict/predict.cpp
  report/figures.cpp
  report/page.cpp
  report/svg.cpp
  report/verdicts.cpp
  report/winners.cpp
  trials/child.cpp
  trials/design_executor.cpp
  trials/design_sampler.cpp
  trials/finals.cpp
  trials/meters.cpp
  trials/trial_runner.cpp
  describe.cpp)
target_link_libraries(tuner_core PUBLIC tuner_replay weft::designs weft_process PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_executable(tuner
  cli/command.cpp
  cli/design_commands.cpp
  cli/explore_command.cpp
  cli/explore_program.cpp
  cli/predict_commands.cpp
  cli/replay_command.cpp
  cli/request.cpp
  cli/store_commands.cpp
  main.cpp
  scaffold.cpp
  verify.cpp)
file(GLOB templates CONFIGURE_DEPENDS scaffold/*.in)
weft_embed(tuner scaffold.inc ${templates})
target_link_libraries(tuner PRIVATE tuner_program gpualign_jobs gpualign_gpu CLI11::CLI11)
if(TARGET weft::cuda)
  target_link_libraries(tuner PRIVATE weft::cuda)
  target_compile_definitions(tuner PRIVATE WEFT_HAS_CUDA)
endif()

foreach(target tuner_store weft_search tuner_replay tuner_core tuner_program tuner)
  weft_check_warnings(${target})
endforeach()
set_target_properties(weft_search tuner_replay PROPERTIES UNITY_BUILD ON)
foreach(target tuner_store tuner_core tuner_program tuner)
  weft_compile_together(${target})
endforeach()
