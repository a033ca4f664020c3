// Processes that can exchange words: all that the grid needs of MPI, which the library does not
// link. Memory is the host's, and each member makes the same calls in the same order.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "gf2/words.hpp"

namespace pivotry::gf2 {

/// A block that has a part for each member of a group, by the rows that the parts take in it.
using Parts = std::span<const core::Range>;

class Group {
 public:
  Group() = default;
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  virtual ~Group() = default;

  [[nodiscard]] virtual int size() const = 0;
  [[nodiscard]] virtual int rank() const = 0;

  /// The members that name the same colour, in their present order.
  [[nodiscard]] virtual std::unique_ptr<Group> split(int colour) = 0;
  /// The members on this host.
  [[nodiscard]] virtual std::unique_ptr<Group> neighbours() = 0;

  /// Replaces the words by their sum over the members.
  virtual void sum(std::span<Word> words) = 0;
  /// Whether it holds for some member.
  [[nodiscard]] virtual bool any(bool holds) = 0;
  /// Replaces the bytes by those of member 0.
  virtual void broadcast(std::span<std::byte> bytes) = 0;
  /// Fills in the block, in which each member has put its own part.
  virtual void all_gather(Words block, Parts parts) = 0;
  /// Sends part m of `from` to member m, and puts what member m sends in part m of `to`.
  virtual void all_to_all(ConstWords from, Parts sent, Words to, Parts received) = 0;

  /// Only these two concern a pair alone.
  virtual void send(std::span<const Word> words, int to) = 0;
  virtual void receive(std::span<Word> words, int from) = 0;
};

}  // namespace pivotry::gf2
