target_sources(pivotry_library PRIVATE
  stack/stack.cpp
  stack/tally.cpp)
