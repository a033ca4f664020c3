// What Pivotry throws. What the mathematics finds, such as a singular matrix, is a Status instead.
#pragma once

#include <stdexcept>

namespace pivotry {

/// The base of every exception that Pivotry throws. what() names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call is wrong: shapes that do not match, or a device view given to a CPU context.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The data is wrong: a NaN in a matrix, or a malformed file.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A result could not be written.
class OutputError : public Error {
 public:
  using Error::Error;
};

/// The job does not fit. The message gives the memory needed and the memory available.
class MemoryError : public Error {
 public:
  using Error::Error;
};

/// The GPU is missing, or a call to it failed. Whatever the job was writing is undefined.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The progress callback returned false. Whatever the job was writing is undefined.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace pivotry
