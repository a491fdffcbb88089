pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON python3 REQUIRED)

# Unit tests touch no disk. Each file is one program.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE rp_cli PkgConfig::CMOCKA)
  target_compile_options(${name} PRIVATE -Werror=unused-function) # A TEST that RUN_TESTS lacks.
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

file(GLOB installed_cuda ${PROJECT_SOURCE_DIR}/build/cuda/targets/*)
find_path(CUDA_INCLUDE cuda_occupancy.h HINTS ENV CUDA_HOME ENV CUDA_PATH ${installed_cuda} /usr/local/cuda
          PATH_SUFFIXES include)
if(CUDA_INCLUDE)
  target_include_directories(test_occupancy SYSTEM PRIVATE ${CUDA_INCLUDE})
endif()

add_executable(use_library ../examples/library/use_library.c)
target_link_libraries(use_library PRIVATE rp_shared)
add_executable(ask_twice programs/ask_twice.c)
target_link_libraries(ask_twice PRIVATE rp_core)
add_executable(cut_off programs/cut_off.c)
target_link_libraries(cut_off PRIVATE rp_cli)
add_executable(fail_allocations programs/fail_allocations.c)
target_link_libraries(fail_allocations PRIVATE rp_core)
target_link_options(fail_allocations PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
add_executable(fail_steps programs/fail_steps.c ../src/cli/main.c)
target_link_libraries(fail_steps PRIVATE rp_cli)
foreach(call malloc calloc realloc strdup strndup pread64 readdir64 open64 close mkdir mkdtemp link linkat
             write fsync fdatasync rename renameat2 unlink unlinkat)
  target_link_options(fail_steps PRIVATE LINKER:--wrap=${call})
endforeach()

# The fuzzers' entry point, with libFuzzer or else with a seeded driver; see fuzz/fuzz.h.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
add_executable(fuzz ../src/collector/choice.c)
target_link_libraries(fuzz PRIVATE rp_cli)
if(RP_SANITIZE MATCHES fuzzer)
  list(FILTER fuzz_sources EXCLUDE REGEX "/driver.c$")
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  set_source_files_properties(fuzz/mutate.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()
target_sources(fuzz PRIVATE ${fuzz_sources})

# A synthetic ROCm; see fake/fake.h.
add_library(fake_sdk SHARED fake/sdk.c fake/gpu.c)
add_library(fake_tool MODULE fake/tool.c)
add_library(fake_attach MODULE fake/attach.c)
add_library(fake_hip MODULE fake/hip.c)
add_library(fake_decoder MODULE fake/decoder.c)
add_executable(fake_app fake/app.c)
target_include_directories(fake_sdk PUBLIC ../src)
target_include_directories(fake_attach PRIVATE ../src)
target_include_directories(fake_decoder PRIVATE ../src ../include)
target_link_libraries(fake_hip PRIVATE fake_sdk)
target_link_libraries(fake_sdk PRIVATE rp_core)
target_link_libraries(fake_tool PRIVATE fake_sdk rp_core)
target_link_libraries(fake_app PRIVATE fake_sdk Threads::Threads)

# These run the program on files. One that needs what is not there skips, and says so.
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
if(RP_SANITIZE) # Python cannot load such a library. fail_allocations and test_arrow cover its C.
  list(FILTER cli_tests EXCLUDE REGEX "/test_(python|wheel).py$")
endif()
foreach(source IN LISTS cli_tests)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME cli/${name} COMMAND ${PYTHON} -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT RP_BUILD=${PROJECT_BINARY_DIR})
endforeach()

# The page, in a real browser. The sanitizers see its routes in cli/test_serve.
if(RP_HAS_WEB AND NOT RP_SANITIZE)
  file(GLOB_RECURSE page_tests CONFIGURE_DEPENDS ../web/tests/*.ts ../web/src/*.ts)
  add_custom_command(
    OUTPUT test_page.js
    COMMAND ${RP_ESBUILD} ${PROJECT_SOURCE_DIR}/web/tests/all.ts --outfile=test_page.js --platform=node
            --packages=external
    DEPENDS ${page_tests}
    VERBATIM)
  add_custom_target(test_page ALL DEPENDS test_page.js)
  add_test(NAME page COMMAND ${NODE} test_page.js)
  set_tests_properties(page PROPERTIES SKIP_REGULAR_EXPRESSION "test_page ... skipped" ENVIRONMENT
                       "${RP_WEB_ENV};RP_BUILD=${PROJECT_BINARY_DIR};RP_SOURCE=${PROJECT_SOURCE_DIR}")
elseif(NOT RP_SANITIZE)
  add_test(NAME page COMMAND ${CMAKE_COMMAND} -E echo "test_page ... skipped 'the page was not built'")
  set_tests_properties(page PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
