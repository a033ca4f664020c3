// Undoes the compression and the archives around an InputStream.
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <exception>
#include <filesystem>
#include <memory>
#include <new>
#include <optional>
#include <tuple>

#include "io/stream/input_stream.hpp"
#include "io/stream/npz_members.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

struct Packing {
  std::string_view name;
  std::string_view extension;
  std::size_t magic_at;
  std::string_view magic;
  // An archive holds files, and the others only compress.
  bool is_archive = false;
};

constexpr auto kPackings = std::to_array<Packing>({
    {"tar", ".tar", 257, "ustar\0"sv, true},
    {"tar", ".tar", 257, "ustar  \0"sv, true},  // GNU's.
    {"gzip", ".gz", 0, "\x1F\x8B"},
    {"xz", ".xz", 0, "\xFD\x37zXZ\0"sv},
    {"zstd", ".zst", 0, "\x28\xB5\x2F\xFD"},
    {"zstd", ".zst", 0, "\x50\x2A\x4D\x18"},  // pzstd's.
    {"zip", ".zip", 0, "PK\x03\x04", true},
    {"bzip2", ".bz2", 4, "1AY&SY"},
});

// libarchive checks neither gzip's CRC nor what follows a member, so gzip goes to zlib. Members may
// follow one another, as `cat a.gz b.gz` and bgzip leave them.
class GzipReader {
 public:
  GzipReader(Layer& below, const InputStream& stream) : below_(below), stream_(stream) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;
  ~GzipReader() { inflateEnd(&zlib_); }

  std::size_t read_some(std::span<char> into) {
    const auto room = static_cast<uInt>(into.size());
    zlib_.next_out = reinterpret_cast<Bytef*>(into.data());
    zlib_.avail_out = room;
    while (zlib_.avail_out == room) {
      if (is_between_members_ && !start_next_member()) break;
      if (!has_input()) stream_.fail("the gzip data is cut short");
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status != Z_OK && status != Z_STREAM_END) {
        stream_.fail("the gzip data is damaged ({})",
                     zlib_.msg != nullptr ? zlib_.msg : zError(status));
      }
      is_between_members_ = status == Z_STREAM_END;
    }
    return room - zlib_.avail_out;
  }

 private:
  bool has_input() {
    if (zlib_.avail_in == 0) {
      zlib_.next_in = reinterpret_cast<Bytef*>(piece_.data());
      zlib_.avail_in = static_cast<uInt>(below_.read_some(piece_));
    }
    return zlib_.avail_in > 0;
  }

  // Skips the zeros with which block devices pad a file, as gzip does.
  bool start_next_member() {
    for (; has_input(); ++zlib_.next_in, --zlib_.avail_in) {
      if (*zlib_.next_in != 0) return inflateReset(&zlib_) == Z_OK;
    }
    return false;
  }

  Layer& below_;
  const InputStream& stream_;
  std::array<char, kPieceBytes> piece_{};
  z_stream zlib_{};
  bool is_between_members_ = false;
};

// Undoes one packing only. Reading to the end of the layer below then checks that layer's checksum,
// where libarchive would stop at a tar's last block.
class ArchiveReader {
 public:
  ArchiveReader(const Packing& packing, Layer& below, const InputStream& stream, std::string& name,
                Content content)
      : packing_(packing), below_(below), stream_(stream) {
    archive* const reader = archive_.get();
    if (reader == nullptr) throw std::bad_alloc();
    // Each of these warns if it would have to run another program.
    if (packing.name == "bzip2") check(archive_read_support_filter_bzip2(reader));
    if (packing.name == "xz") check(archive_read_support_filter_xz(reader));
    if (packing.name == "zstd") check(archive_read_support_filter_zstd(reader));
    if (packing.name == "tar") check(archive_read_support_format_tar(reader));
    if (packing.name == "zip") check(archive_read_support_format_zip_streamable(reader));
    if (!packing.is_archive) check(archive_read_support_format_raw(reader));
    check(archive_read_open(reader, this, nullptr, read_piece, nullptr));
    const std::optional<std::string> member = next_file();
    if (!member) stream.fail("is an archive that holds no file");
    member_ = *member;
    if (packing.is_archive) name = member_;
    // Each of SciPy's layouts and versions starts with one of these.
    is_npz_ = content == Content::raw && packing.name == "zip" &&
              is_one_of(member_, {"indices.npy", "indptr.npy", "row.npy", "coords.npy",
                                  "offsets.npy", "format.npy", "shape.npy"});
    if (is_npz_) announce(member_);
  }

  std::size_t read_some(std::span<char> into) {
    if (!heading_.empty()) {
      const std::size_t count = heading_.copy(into.data(), into.size());
      heading_.erase(0, count);
      return count;
    }
    const la_ssize_t count = archive_read_data(archive_.get(), into.data(), into.size());
    check(count);
    if (count > 0) return static_cast<std::size_t>(count);
    if (is_npz_) {
      if (const std::optional<std::string> member = next_file()) {
        announce(*member);
        return read_some(into);
      }
    } else if (packing_.is_archive) {
      refuse_further_files();
    }
    while (const std::size_t rest = below_.read_some(piece_))
      offered_ += static_cast<la_int64_t>(rest);
    // The bzip2 filter takes a damaged second stream for the end of the file.
    if (!packing_.is_archive && archive_filter_bytes(archive_.get(), -1) != offered_) {
      fail("other bytes follow it");
    }
    return 0;
  }

 private:
  void announce(const std::string& member) { heading_ = fmt::format("{}{}\n", kNpzMember, member); }

  // No exception may pass through libarchive's frames, so check() throws it afterwards.
  static la_ssize_t read_piece(archive* /*reader*/, void* data, const void** piece) {
    auto& self = *static_cast<ArchiveReader*>(data);
    try {
      *piece = self.piece_.data();
      const auto count = static_cast<la_ssize_t>(self.below_.read_some(self.piece_));
      self.offered_ += count;
      return count;
    } catch (...) {
      self.thrown_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  // A wrong CRC in a zip is only a warning to libarchive.
  void check(la_ssize_t status) const {
    if (thrown_) std::rethrow_exception(thrown_);
    if (status >= ARCHIVE_OK) return;
    if (archive_errno(archive_.get()) == ENOMEM) throw std::bad_alloc();
    const char* const cause = archive_error_string(archive_.get());
    fail(cause != nullptr ? cause : "cut short");
  }

  [[noreturn]] void fail(std::string_view cause) const {
    stream_.fail("the {} data is damaged or not supported ({})", packing_.name, printable(cause));
  }

  // Passes over folders, links and what macOS leaves beside each file.
  std::optional<std::string> next_file() {
    // libarchive converts names to the thread's locale, and loses those that it cannot.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    while (true) {
      archive_entry* entry = nullptr;
      const locale_t previous = uselocale(utf8);
      const int status = archive_read_next_header(archive_.get(), &entry);
      const char* const path = entry != nullptr ? archive_entry_pathname(entry) : nullptr;
      uselocale(previous);
      check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
      if (status == ARCHIVE_EOF) return std::nullopt;
      const std::filesystem::path name = path != nullptr ? path : "";
      const bool is_litter =
          name.filename().string().starts_with("._") || name.filename() == ".DS_Store";
      if (archive_entry_filetype(entry) == AE_IFREG && !is_litter) return name.string();
    }
  }

  void refuse_further_files() {
    constexpr int kMostShown = 6;
    std::string names;
    for (int shown = 1; const std::optional<std::string> name = next_file(); ++shown) {
      names += shown < kMostShown ? ", " + excerpt(*name) : " and more";
      if (shown == kMostShown) break;
    }
    if (names.empty()) return;
    stream_.fail(
        "holds several files ({}{}); unpack the one to read, or if this is .npz, .xlsx or .ods, "
        "save the matrix as .npy, .mtx or .csv",
        excerpt(member_), names);
  }

  const Packing& packing_;
  Layer& below_;
  const InputStream& stream_;
  std::array<char, kPieceBytes> piece_{};
  la_int64_t offered_ = 0;
  std::exception_ptr thrown_;
  std::string member_;
  bool is_npz_ = false;
  std::string heading_;  // What is still to be read of it.
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

// The packing whose magic number the layer starts with, or null.
const Packing* packing_of(Layer& layer) {
  const auto* const found = std::ranges::find_if(kPackings, [&](const Packing& packing) {
    const std::size_t end = packing.magic_at + packing.magic.size();
    return layer.peek(end).size() == end && layer.peek(end).ends_with(packing.magic);
  });
  return found == kPackings.end() ? nullptr : found;
}

// Reads what `below` packs, and fails through `stream` for damage. An archive must hold one file,
// whose name replaces `name`.
Layer::ReadSome unpack(const Packing& packing, Layer& below, const InputStream& stream,
                       std::string& name, Content content) {
  if (packing.name == "gzip") {
    return std::bind_front(&GzipReader::read_some, std::make_shared<GzipReader>(below, stream));
  }
  return std::bind_front(&ArchiveReader::read_some,
                         std::make_shared<ArchiveReader>(packing, below, stream, name, content));
}

// Whether the layer's first bytes unpack without an error. It consumes none of them.
bool starts_soundly(const Packing& packing, Layer& layer, const InputStream& stream) {
  struct SampleEnded : std::exception {};
  std::string_view rest = layer.peek(4 * kPieceBytes);
  Layer sample([&rest](std::span<char> into) {
    if (rest.empty()) throw SampleEnded();
    const std::size_t count = rest.copy(into.data(), into.size());
    rest.remove_prefix(count);
    return count;
  });
  try {
    std::string name;
    std::ignore = Layer(unpack(packing, sample, stream, name, Content::raw)).peek(1);
    return true;
  } catch (const SampleEnded&) {
    return true;  // If the file is cut short, the real reading will say so.
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void InputStream::unpack_layers(Content content) {
  constexpr std::size_t kMostPackings = 4;
  // Deflate's best case is a match of 258 bytes in two bits.
  constexpr double kGreatestGzipRatio = 1032;
  while (const Packing* const packing = packing_of(layers_.back())) {
    if (to_lower(unpacked_name_).ends_with(packing->extension)) {
      unpacked_name_.resize(unpacked_name_.size() - packing->extension.size());
    } else if (content == Content::raw && !starts_soundly(*packing, layers_.back(), *this)) {
      return;
    }
    if (layers_.size() > kMostPackings) fail("is damaged, or is packed too many times over");
    add_layer(unpack(*packing, layers_.back(), *this, unpacked_name_, content));
    most_bytes_left_ *=
        packing->name == "gzip" ? kGreatestGzipRatio : std::numeric_limits<double>::infinity();
    // So that an archive of several files is refused as that, before its README is parsed.
    if (packing->is_archive) std::ignore = peek(std::size_t{1} << 20);
  }
}

}  // namespace pivotry::io
