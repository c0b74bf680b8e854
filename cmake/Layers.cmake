# pgnq_layer(NAME [LIBRARY...]) makes src/NAME a static library that rests on the layer before it.
#
# src/ itself is on no include path. Each layer publishes a link to its own folder, so
# #include "chess/position.h" compiles only in chess and in the layers declared after it.
function(pgnq_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${headers}/${name} SYMBOLIC)
  if(sources)
    add_library(pgnq_${name} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(pgnq_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(pgnq_${name} ${scope} ${headers})
  target_link_libraries(pgnq_${name} ${scope} ${PGNQ_TOP_LAYER} ${ARGN})
  set(PGNQ_TOP_LAYER pgnq_${name} PARENT_SCOPE)
  set(PGNQ_LAYERS ${PGNQ_LAYERS} ${name} PARENT_SCOPE)
endfunction()
