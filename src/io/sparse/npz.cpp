// SciPy's sparse matrices, which save_npz writes as a zip of .npy arrays.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "io/matrix/npy_array.hpp"
#include "io/sparse/assembly.hpp"
#include "io/sparse/formats.hpp"
#include "io/stream/npz_members.hpp"

namespace pivotry::io {
namespace {

// A double holds every index that a matrix can have.
struct Array {
  NpyHeader header;
  std::vector<double> values = {};

  [[nodiscard]] Index extent(std::size_t axis) const { return header.shape[axis]; }
  [[nodiscard]] double operator()(Index i, Index j, Index k = 0) const {
    const Index depth = header.shape.size() > 2 ? extent(2) : 1;
    return values[header.layout == Layout::row_major ? (i * extent(1) + j) * depth + k
                                                     : (k * extent(1) + j) * extent(0) + i];
  }
};

template <class Stored>
double real_of(Stored stored, bool takes_parity, const NpyEntries& entries, std::size_t at) {
  const auto value = value_of(stored);
  if constexpr (std::is_integral_v<decltype(value)>) {
    return static_cast<double>(takes_parity ? value & 1 : value);
  } else if constexpr (std::is_floating_point_v<decltype(value)>) {
    if (!std::isfinite(value)) entries.reject(at, "of the stored values is not finite");
    if (!takes_parity) return value;
    if (value != std::trunc(value)) {
      entries.reject(at, "of the stored values is not a whole number, so it has no value mod 2");
    }
    return std::abs(std::fmod(value, 2));
  } else {
    entries.reject(at, "of the stored values is complex, which a sparse matrix cannot be");
  }
}

class Archive {
 public:
  Archive(InputStream& stream, bool is_gf2) : stream_(stream) {
    while (!stream.peek(1).empty()) {
      const std::string name = read_name();
      const NpyHeader header = read_npy_header(stream);
      if (name == "format") {
        read_format(header);
      } else {
        read_array(arrays_[name] = {header}, is_gf2 && name == "data");
      }
    }
    const Array& shape = array("shape", 1);
    if (shape.extent(0) != 2)
      stream.fail("holds a {}-D array, but a matrix is 2-D", shape.extent(0));
    rows_ = index(shape.values[0], kLargestSparseExtent + 1, "shape");
    columns_ = index(shape.values[1], kLargestSparseExtent + 1, "shape");
  }

  [[nodiscard]] SparseMatrix matrix(std::optional<Dtype> dtype) const {
    SparseMatrix matrix = assemble(stream_, {SparseFormat::npz, rows_, columns_}, dtype,
                                   [&](const TakeEntry& take) { list(take); });
    if (arrays_.at("data").header.type == "b1") merge_repeats(matrix);
    return matrix;
  }

 private:
  std::string read_name() {
    constexpr std::size_t kLongest = 256;
    const std::string_view start = stream_.peek(kLongest);
    const std::size_t end = start.find(".npy\n");
    if (!start.starts_with(kNpzMember) || end == std::string_view::npos) {
      stream_.fail("holds something other than the arrays of scipy.sparse.save_npz");
    }
    std::string line(end + 5, '\0');
    std::ignore = stream_.read(line);
    return line.substr(kNpzMember.size(), end - kNpzMember.size());
  }

  // Three letters, as bytes or in UTF-32.
  void read_format(const NpyHeader& header) {
    format_.assign(header.type == "U3" ? 12 : 3, '\0');
    if (!is_one_of(header.type, {"S3", "U3"}) || stream_.read(format_) != format_.size()) {
      stream_.fail("its array 'format' does not name one of SciPy's formats");
    }
    std::erase(format_, '\0');
  }

  void read_array(Array& array, bool takes_parity) {
    NpyEntries entries(stream_, array.header);
    stream_.require_room(held_ += entries.count() * sizeof(double));
    array.values.reserve(static_cast<std::size_t>(entries.count()));
    entries.for_each_chunk_of_member([&](auto chunk) {
      for (const auto stored : chunk) {
        array.values.push_back(real_of(stored, takes_parity, entries, array.values.size()));
      }
    });
  }

  [[nodiscard]] const Array& array(const std::string& name, std::size_t axes) const {
    const auto found = arrays_.find(name);
    if (found == arrays_.end()) {
      stream_.fail("has no array '{}', so scipy.sparse.save_npz did not write it", name);
    }
    require(found->second.header.shape.size() == axes, name);
    return found->second;
  }

  void require(bool fits, std::string_view name) const {
    if (!fits) stream_.fail("is damaged: its array '{}' does not fit the others", name);
  }

  [[nodiscard]] Index index(double value, Index bound, std::string_view name) const {
    if (value >= 0 && value < static_cast<double>(bound) && value == std::trunc(value)) {
      return static_cast<Index>(value);
    }
    stream_.fail("is damaged: its array '{}' holds {}, which is not from 0 to {}", name, value,
                 bound - 1);
  }

  void list(const TakeEntry& take) const {
    if (format_ == "csr" || format_ == "csc") {
      const Array& data = array("data", 1);
      const bool by_rows = format_ == "csr";
      for_each_compressed(by_rows ? rows_ : columns_, by_rows ? columns_ : rows_, data,
                          [&](Index line, Index other, Index at) {
                            take(by_rows ? line : other, by_rows ? other : line, data.values[at]);
                          });
    } else if (format_ == "coo") {
      list_coordinates(take);
    } else if (format_ == "bsr") {
      list_blocks(take);
    } else if (format_ == "dia") {
      list_diagonals(take);
    } else {
      stream_.fail("has no array 'format' that says csr, csc, coo, bsr or dia");
    }
  }

  void for_each_compressed(Index lines, Index bound, const Array& data,
                           const std::function<void(Index, Index, Index)>& take) const {
    const std::vector<double>& starts = array("indptr", 1).values;
    const std::vector<double>& indices = array("indices", 1).values;
    require(std::ssize(indices) == data.extent(0), "indices");
    require(std::ssize(starts) == lines + 1 && starts[0] == 0 && std::ranges::is_sorted(starts),
            "indptr");
    for (Index line = 0, at = 0; line < lines; ++line) {
      for (const Index end = index(starts[line + 1], data.extent(0) + 1, "indptr"); at < end;
           ++at) {
        take(line, index(indices[at], bound, "indices"), at);
      }
    }
  }

  void list_coordinates(const TakeEntry& take) const {
    const Array& data = array("data", 1);
    const bool is_joined = arrays_.contains("coords");
    const Array& rows = is_joined ? array("coords", 2) : array("row", 1);
    const Array& columns = is_joined ? rows : array("col", 1);
    require(rows.header.shape.back() == data.extent(0) &&
                columns.header.shape == rows.header.shape && (!is_joined || rows.extent(0) == 2),
            "data");
    for (Index at = 0; at < data.extent(0); ++at) {
      take(index(is_joined ? rows(0, at) : rows.values[at], rows_, "row"),
           index(is_joined ? columns(1, at) : columns.values[at], columns_, "col"),
           data.values[at]);
    }
  }

  void list_blocks(const TakeEntry& take) const {
    const Array& data = array("data", 3);
    const Index height = data.extent(1);
    const Index width = data.extent(2);
    require(height > 0 && width > 0 && rows_ % height == 0 && columns_ % width == 0, "data");
    for_each_compressed(rows_ / height, columns_ / width, data,
                        [&](Index top, Index left, Index at) {
                          for (Index i = 0; i < height; ++i) {
                            for (Index j = 0; j < width; ++j)
                              take(top * height + i, left * width + j, data(at, i, j));
                          }
                        });
  }

  // data(k, j) lies in column j, and offsets[k] places to the right of the diagonal.
  void list_diagonals(const TakeEntry& take) const {
    const Array& data = array("data", 2);
    const std::vector<double>& offsets = array("offsets", 1).values;
    require(std::ssize(offsets) == data.extent(0), "offsets");
    for (Index k = 0; k < data.extent(0); ++k) {
      for (Index j = 0; j < std::min(data.extent(1), columns_); ++j) {
        const double row = static_cast<double>(j) - offsets[k];
        if (row < 0 || row >= static_cast<double>(rows_)) continue;
        take(index(row, rows_, "offsets"), j, data(k, j));
      }
    }
  }

  // To SciPy two truths make one. All the values are 1, so only their number changes.
  static void merge_repeats(SparseMatrix& matrix) {
    std::uint32_t* const indices = matrix.indices.data();
    Index kept = 0;
    for (Index row = 0, at = 0; row < matrix.rows; ++row) {
      std::sort(indices + at, indices + matrix.offsets[row + 1]);
      for (; at < matrix.offsets[row + 1]; ++at) {
        if (kept == matrix.offsets[row] || indices[kept - 1] != indices[at]) {
          indices[kept++] = indices[at];
        }
      }
      matrix.offsets[row + 1] = kept;
    }
    matrix.indices.resize(kept);
    if (auto* const floats = std::get_if<1>(&matrix.values)) floats->resize(kept);
    if (auto* const doubles = std::get_if<2>(&matrix.values)) doubles->resize(kept);
  }

  InputStream& stream_;
  std::map<std::string, Array> arrays_;
  std::string format_;
  double held_ = 0;
  Index rows_ = 0;
  Index columns_ = 0;
};

}  // namespace

SparseMatrix read_npz(InputStream& stream, std::optional<Dtype> dtype) {
  return Archive(stream, !dtype).matrix(dtype);
}

}  // namespace pivotry::io
