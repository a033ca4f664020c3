#include "mpi.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <vector>

#include "pivotry/error.hpp"

namespace pivotry::cli::mpi {
namespace {

using gf2::Word;

// MPI counts in ints, and may allocate as much again as it is given to sum.
template <class T, class Call>
void in_pieces(std::span<T> items, Call call) {
  constexpr std::size_t kMostItems = std::size_t{1} << 20;
  for (std::size_t first = 0; first < items.size(); first += kMostItems) {
    call(&items[first], static_cast<int>(std::min(kMostItems, items.size() - first)));
  }
}

// Counting a block in rows, rather than in words, lets it have 2³¹ − 1 of them.
class RowType {
 public:
  explicit RowType(Index words) {
    MPI_Type_contiguous(static_cast<int>(words), MPI_UINT64_T, &type_);
    MPI_Type_commit(&type_);
  }
  RowType(const RowType&) = delete;
  RowType& operator=(const RowType&) = delete;
  ~RowType() { MPI_Type_free(&type_); }

  [[nodiscard]] MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

struct RowCounts {
  explicit RowCounts(gf2::Parts parts) {
    for (const gf2::Part part : parts) {
      if (part.last > std::numeric_limits<int>::max()) {
        throw UsageError(fmt::format("MPI cannot exchange {} rows; use more ranks", part.last));
      }
      firsts.push_back(static_cast<int>(part.first));
      sizes.push_back(static_cast<int>(part.last - part.first));
    }
  }

  std::vector<int> firsts;
  std::vector<int> sizes;
};

// Freeing a communicator is collective, which a process that unwinds from its own error cannot
// risk. A job makes only a handful, and leaves them to MPI_Finalize.
class Communicator final : public gf2::Group {
 public:
  explicit Communicator(MPI_Comm handle) : handle_(handle) {
    MPI_Comm_size(handle_, &size_);
    MPI_Comm_rank(handle_, &rank_);
  }

  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int rank() const override { return rank_; }

  [[nodiscard]] std::unique_ptr<Group> split(int colour) override {
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(handle_, colour, rank_, &part);
    return std::make_unique<Communicator>(part);
  }

  [[nodiscard]] std::unique_ptr<Group> neighbours() override {
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part);
    return std::make_unique<Communicator>(part);
  }

  void sum(std::span<Word> words) override {
    in_pieces(words, [&](Word* first, int count) {
      MPI_Allreduce(MPI_IN_PLACE, first, count, MPI_UINT64_T, MPI_BXOR, handle_);
    });
  }

  bool any(bool holds) override {
    int flag = holds ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_LOR, handle_);
    return flag != 0;
  }

  void broadcast(std::span<std::byte> bytes) override {
    in_pieces(bytes,
              [&](std::byte* first, int count) { MPI_Bcast(first, count, MPI_BYTE, 0, handle_); });
  }

  void all_gather(MatrixView<Word> block, gf2::Parts parts) override {
    const RowType row(block.columns());
    const RowCounts counts(parts);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, block.data(), counts.sizes.data(),
                   counts.firsts.data(), row.get(), handle_);
  }

  void all_to_all(MatrixView<const Word> from, gf2::Parts sent, MatrixView<Word> to,
                  gf2::Parts received) override {
    const RowType row(from.columns());
    const RowCounts out(sent);
    const RowCounts in(received);
    MPI_Alltoallv(from.data(), out.sizes.data(), out.firsts.data(), row.get(), to.data(),
                  in.sizes.data(), in.firsts.data(), row.get(), handle_);
  }

  void send(std::span<const Word> words, int to) override {
    in_pieces(words, [&](const Word* first, int count) {
      MPI_Send(first, count, MPI_UINT64_T, to, 0, handle_);
    });
  }

  void receive(std::span<Word> words, int from) override {
    in_pieces(words, [&](Word* first, int count) {
      MPI_Recv(first, count, MPI_UINT64_T, from, 0, handle_, MPI_STATUS_IGNORE);
    });
  }

 private:
  MPI_Comm handle_;
  int size_ = 0;
  int rank_ = 0;
};

}  // namespace

std::unique_ptr<gf2::Group> start() {
  int provided = MPI_THREAD_SINGLE;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  // OpenMP and CUDA start threads of their own, though none of them calls MPI.
  if (provided < MPI_THREAD_FUNNELED) {
    finish();
    throw UsageError(
        "this MPI allows no threads beside its caller; use one with MPI_THREAD_FUNNELED, or start "
        "one process");
  }
  return std::make_unique<Communicator>(MPI_COMM_WORLD);
}

void finish() {
  // The leader may yet abort, which launchers handle badly once others are in MPI_Finalize.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

void abort(int exit_code) {
  MPI_Abort(MPI_COMM_WORLD, exit_code);
  std::_Exit(exit_code);
}

}  // namespace pivotry::cli::mpi
