target_sources(pivotry_library PRIVATE
  ordering/elimination_tree.cpp
  ordering/orders.cpp)
