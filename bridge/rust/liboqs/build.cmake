# Builds liboqs once per user and recipe, and keeps it in the user's cache folder.
#
#   cmake [-DCOPY_TO=folder] -P build.cmake
#
# The Makefile runs this first, because cargo would hide its progress. It also sets
# PQV2X_FOR_THIS_MACHINE, which a wheel or an image must not, as they may run on any processor.
cmake_minimum_required(VERSION 3.24)

execute_process(
  COMMAND cargo metadata --locked --format-version 1
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/.."
  OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "\"manifest_path\":\"([^\"]*/(oqs-sys[^\"/]*))/Cargo.toml\"" found "${metadata}")
if(NOT found)
  message(FATAL_ERROR "cargo did not download oqs-sys, which holds the source of liboqs")
endif()
set(source "${CMAKE_MATCH_1}/liboqs")
set(crate "${CMAKE_MATCH_2}")

set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
  set(cache "$ENV{HOME}/.cache")
endif()
file(READ "${CMAKE_CURRENT_LIST_DIR}/CMakeLists.txt" options)
file(READ "${CMAKE_CURRENT_LIST_DIR}/context_support.c" shim)
cmake_host_system_information(RESULT platform QUERY OS_PLATFORM DISTRIB_ID DISTRIB_VERSION_ID)
set(for_avx2 OFF)
if(DEFINED ENV{PQV2X_FOR_THIS_MACHINE})
  file(STRINGS /proc/cpuinfo avx2 REGEX "^flags.* avx2 " LIMIT_COUNT 1)
  if(avx2)
    set(for_avx2 ON)
  endif()
endif()
string(SHA256 recipe "${crate}${options}${shim}${platform}${for_avx2}$ENV{CC}$ENV{CFLAGS}")
string(SUBSTRING "${recipe}" 0 16 recipe)
set(home "${cache}/pqv2x/liboqs-${recipe}")

file(LOCK "${home}" DIRECTORY)
if(NOT EXISTS "${home}/liboqs.so")
  message(STATUS "Building liboqs, once. It is kept in ${home}")
  # Fixed paths and a fresh ninja let an interrupted build go on from another build environment.
  file(COPY "${CMAKE_CURRENT_LIST_DIR}/" DESTINATION "${home}/recipe")
  find_program(ninja ninja REQUIRED)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -S "${home}/recipe" -B "${home}/build" -GNinja -Wno-dev
            --log-level=WARNING -DCMAKE_BUILD_TYPE=Release "-DCMAKE_MAKE_PROGRAM=${ninja}"
            "-DLIBOQS_SOURCE=${source}" -DFOR_AVX2=${for_avx2}
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${CMAKE_COMMAND}" --build "${home}/build" COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH "${home}/build/liboqs/lib/liboqs.so" built)
  file(RENAME "${built}" "${home}/liboqs.so")
  file(REMOVE_RECURSE "${home}/build" "${home}/recipe")
endif()
if(COPY_TO)
  file(COPY_FILE "${home}/liboqs.so" "${COPY_TO}/liboqs.so")
endif()
