// Owns a tree of nlohmann-json's, for solution files and the command's reports. It is not public.
#pragma once

namespace pivotry::io::detail {

/// The library's destructor allocates for any container that is not empty, and so would end the
/// process when memory has run out. This one empties the tree from its leaves up.
template <class Json>
struct Tree {
  Json root;

  // NOLINTNEXTLINE(bugprone-exception-escape): only an invalid iterator would throw.
  ~Tree() { empty_out(root, kDeepest); }

 private:
  // A file may be nested deeper than the stack allows.
  static constexpr int kDeepest = 8;

  static void empty_out(Json& value, int levels) {
    if (levels == 0 || !value.is_structured()) return;
    for (Json& child : value) empty_out(child, levels - 1);
    value.clear();
  }
};

}  // namespace pivotry::io::detail
