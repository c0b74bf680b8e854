add_executable(api.games test_games.c)
target_link_libraries(api.games PRIVATE libpgnq test_support)
add_test(NAME api.games COMMAND api.games)
