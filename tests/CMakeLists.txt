pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# tests/LAYER/test_NAME.c is a cmocka program, run as LAYER.NAME. tests/support is shared by all.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC TESTDATA="${PROJECT_SOURCE_DIR}/testdata")
target_link_libraries(test_support PUBLIC pgnq_cli PkgConfig::CMOCKA)

file(GLOB units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${units})
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1.\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
