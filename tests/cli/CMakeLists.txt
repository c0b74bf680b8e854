# NAME.t runs as cli.NAME, and test_NAME.py as cli.NAME.py. See README.md.
set(program $<TARGET_FILE:pgnq>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/emulated/pgnq)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT ${program}
       CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:pgnq>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
set(environment PGNQ=${program} PYTHONDONTWRITEBYTECODE=1)
if(PGNQ_SANITIZE OR CMAKE_CROSSCOMPILING_EMULATOR OR CMAKE_C_FLAGS MATCHES --coverage)
  list(APPEND environment PGNQ_INSTRUMENTED=1)
endif()

file(GLOB scripts CONFIGURE_DEPENDS *.t test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE ".*/(test_)?|\\.t$" "" name ${script})
  if(script MATCHES "\\.t$")
    set(command ${CMAKE_CURRENT_SOURCE_DIR}/golden.py ${script})
  else()
    set(command -m unittest ${script})
  endif()
  add_test(NAME cli.${name} COMMAND ${PGNQ_PYTHON} ${command}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES LABELS cli TIMEOUT 200 ENVIRONMENT "${environment}")
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT PGNQ_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_library(faults MODULE faults.c)
endif()
