// Null spaces on several processes. docs/clusters.md has the method, and io/sparse.hpp reads each
// process's block from a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "pivotry/gf2.hpp"

namespace pivotry::gf2 {

/// The rows of a block from `first` up to, but without, `last`.
struct Part {
  Index first = 0;
  Index last = 0;
};

/// A part for each member of a group.
using Parts = std::span<const Part>;

/// Processes that can exchange words: all that is needed of MPI, which the library does not link.
/// Memory is the host's, blocks are packed, and each member makes the same calls in the same order.
/// Member 0 is the leader.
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
  virtual void all_gather(MatrixView<Word> block, Parts parts) = 0;
  /// Sends part m of `from` to member m, and puts what member m sends in part m of `to`.
  virtual void all_to_all(MatrixView<const Word> from, Parts sent, MatrixView<Word> to,
                          Parts received) = 0;

  /// Only these two concern a pair alone.
  virtual void send(std::span<const Word> words, int to) = 0;
  virtual void receive(std::span<Word> words, int from) = 0;
};

struct Cell {
  std::uint16_t row = 0;
  std::uint16_t column = 0;
};

/// Which process holds what. The processes stand in a grid, row by row, and each position of a
/// block of vectors belongs to one cell. The process in cell (r, c) also holds the matrix's entries
/// whose row belongs to the grid's row r, and whose column belongs to the grid's column c.
struct Grid {
  /// As square as it can be, and otherwise tall: a product gathers down the columns, which costs
  /// less than summing along the rows. Throws UsageError if a Cell cannot number the processes.
  explicit Grid(int processes);

  /// Fills `holders` from the number of entries in each row and each column of a matrix, so that
  /// the cells have equally many positions and about equally many entries.
  void deal(std::span<const std::uint32_t> row_weights,
            std::span<const std::uint32_t> column_weights);

  [[nodiscard]] Cell cell_of(int rank) const {
    return {static_cast<std::uint16_t>(rank / columns), static_cast<std::uint16_t>(rank % columns)};
  }
  [[nodiscard]] int rank_of(Cell cell) const { return cell.row * columns + cell.column; }

  int rows = 1;
  int columns = 1;
  /// For each position, up to the matrix's larger dimension.
  std::vector<Cell> holders;
};

/// A process's share of its host.
struct HostShare {
  Device device = Device::cpu();
  int threads = 0;
};

/// Every member calls it. The members on a host take its GPUs in turn, from `device` on, and divide
/// its cores unless `threads` or OMP_NUM_THREADS is set. With no device named, they take GPUs if
/// all have one.
[[nodiscard]] HostShare share_host(Group& all, std::optional<Device> device, int threads);

/// Whether every member gave the same text. Members with different options would each draw their
/// part of a different start.
[[nodiscard]] bool all_agree(Group& all, std::string_view text);

}  // namespace pivotry::gf2
