# Gives the collector Profiler Hub's writer in place of the CSV one. CMAKE_PREFIX_PATH, or
# profiler-hub_DIR, says where Profiler Hub is installed.
enable_language(CXX)
find_package(profiler-hub CONFIG REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
list(TRANSFORM collector_sources REPLACE "/csv_writer\\.c$" "/hub_writer.cpp")
set(collector_libraries profiler-hub::profiler-hub)
