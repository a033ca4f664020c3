// An exception is judged by its type and by what it tells the user.
#pragma once

#include <gtest/gtest.h>

#include <string>

namespace pivotry::test {

/// Expects `call` to throw an E whose message contains `text`.
template <class E, class Call>
void expect_error(const std::string& text, Call call) {
  try {
    static_cast<void>(call());
    ADD_FAILURE() << "nothing was thrown; expected \"" << text << '"';
  } catch (const E& error) {
    EXPECT_NE(std::string(error.what()).find(text), std::string::npos) << error.what();
  }
}

}  // namespace pivotry::test
