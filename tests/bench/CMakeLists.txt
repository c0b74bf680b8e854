add_executable(bench.generate generate.c)
target_link_libraries(bench.generate PRIVATE pgnq_chess)
target_compile_options(bench.generate PRIVATE -O2)
