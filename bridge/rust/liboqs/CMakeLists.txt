# liboqs as one shared library that needs only libc. LIBOQS_SOURCE comes from build.cmake.
cmake_minimum_required(VERSION 3.24)
project(pqv2x_liboqs C ASM)

foreach(option BUILD_SHARED_LIBS OQS_BUILD_ONLY_LIB OQS_DIST_BUILD OQS_ENABLE_KEM_HQC)
  set(${option} ON CACHE BOOL "" FORCE)
endforeach()
# No experiment uses these families, and they would double the build.
foreach(option OQS_USE_OPENSSL OQS_ENABLE_KEM_BIKE OQS_ENABLE_KEM_FRODOKEM
        OQS_ENABLE_KEM_NTRUPRIME OQS_ENABLE_KEM_CLASSIC_MCELIECE)
  set(${option} OFF CACHE BOOL "" FORCE)
endforeach()

add_subdirectory("${LIBOQS_SOURCE}" liboqs)
target_sources(oqs PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/context_support.c")

# Some 400 files read the AVX2 intrinsics, which is a third of GCC's work. It now reads them once
# for each set of flags.
function(share_intrinsics directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(flags ${target} COMPILE_OPTIONS)
    list(FILTER flags EXCLUDE REGEX "^-D")
    if("-mavx2" IN_LIST flags)
      string(MD5 header "${flags}")
      if(NOT TARGET ${header})
        file(CONFIGURE OUTPUT empty.c CONTENT "")
        add_library(${header} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
        set_target_properties(${header} PROPERTIES
          COMPILE_OPTIONS "${flags}" C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)
        target_precompile_headers(${header} PRIVATE <immintrin.h>)
      endif()
      target_precompile_headers(${target} REUSE_FROM ${header})
    endif()
  endforeach()
endfunction()

# Most algorithms have portable code beside their AVX2 code. A processor with AVX2 never runs the
# portable code, and optimising it is a third of the build.
function(skip_optimising_portable_code directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    if(target MATCHES "^(.+)_(clean|ref|opt)$")
      if(TARGET ${CMAKE_MATCH_1}_avx2)
        target_compile_options(${target} PRIVATE -O0)
      endif()
    endif()
  endforeach()
endfunction()

# Some families have dozens of parameter sets, each of a dozen small files.
function(compile_each_set_as_one_file directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "_(clean|avx2)$")
  set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # These two files reuse the private names of their neighbours.
  file(GLOB apart "${directory}/*/seedtree.c" "${directory}/*/sha512x4.c")
  set_property(SOURCE ${apart} DIRECTORY "${directory}" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

get_directory_property(families DIRECTORY "${LIBOQS_SOURCE}/src" SUBDIRECTORIES)
foreach(family IN LISTS families)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    share_intrinsics("${family}")
  endif()
  if(FOR_AVX2)
    skip_optimising_portable_code("${family}")
  endif()
  if(family MATCHES "/(cross|sphincs)$")
    compile_each_set_as_one_file("${family}")
  endif()
endforeach()
