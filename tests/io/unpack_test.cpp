// Compressed files and archives.
#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <array>
#include <random>
#include <stdexcept>

#include "files.hpp"
#include "io/stream/input_stream.hpp"

namespace pivotry::test {
namespace {

using namespace std::string_literals;

struct Member {
  std::string name;
  std::string bytes;
};

// A name that ends in a slash is a folder's.
std::string pack(int format, int filter, const std::vector<Member>& members) {
  std::string packed(1 << 22, '\0');
  std::size_t size = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, packed.data(), packed.size(), &size);
  for (const auto& [name, bytes] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, std::ssize(bytes));
    EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  EXPECT_EQ(archive_write_free(writer), ARCHIVE_OK);
  return packed.substr(0, size);
}

std::string compress(int filter, const std::string& bytes) {
  return pack(ARCHIVE_FORMAT_RAW, filter, {{"data", bytes}});
}

std::string zip(const std::vector<Member>& members) {
  return pack(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members);
}

std::string tar(const std::vector<Member>& members, int filter = ARCHIVE_FILTER_NONE) {
  return pack(ARCHIVE_FORMAT_TAR_GNUTAR, filter, members);
}

std::string random_digits(std::size_t count) {
  std::mt19937 random(1);
  std::string digits(count, '0');
  for (char& digit : digits) digit = static_cast<char>('0' + random() % 10);
  return digits;
}

constexpr std::array kFilters = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ,
                                 ARCHIVE_FILTER_ZSTD};

std::vector<std::string> every_packing(const std::string& bytes) {
  std::vector<std::string> files = {
      zip({{"a", bytes}}), tar({{"a", bytes}}), zip({{"a.gz", gzip(bytes)}}),
      pack(ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE, ARCHIVE_FILTER_NONE, {{"a", bytes}})};
  for (const int filter : kFilters) {
    files.push_back(compress(filter, bytes));
    files.push_back(compress(filter, bytes.substr(0, 3)) + compress(filter, bytes.substr(3)));
    files.push_back(tar({{"a", bytes}}, filter));
  }
  return files;
}

class Unpack : public FileTest {
 protected:
  static std::string all_of(const io::Source& source, io::Content content = io::Content::marked) {
    io::InputStream stream(source, content);
    std::string all;
    std::string piece(1 << 14, '\0');
    while (const std::size_t count = stream.read(piece)) all.append(piece, 0, count);
    return all;
  }

  [[nodiscard]] bool is_refused(const std::string& file,
                                io::Content content = io::Content::marked) const {
    std::filesystem::remove(
        path("input"));  // Overwriting makes some file systems wait for the disk.
    return throws<InputError>([&] { all_of(save("input", file), content); }, "input: ");
  }
};

TEST_F(Unpack, EveryPackingIsUndoneWhateverTheName) {
  const std::string digits = random_digits(700'000);
  for (const std::string& file : every_packing(digits)) {
    EXPECT_TRUE(all_of(save("input", file)) == digits);
    EXPECT_TRUE(all_of(path("input"), io::Content::raw) == digits);
  }
}

TEST_F(Unpack, APipeServesAsWellAsAFile) {
  for (const std::string& file : every_packing("1 2\n3 4\n")) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const io::Descriptor reading(ends[0]);
    ASSERT_EQ(write(io::Descriptor(ends[1]).number(), file.data(), file.size()), std::ssize(file));
    const Redirection redirection(STDIN_FILENO, reading.number());
    EXPECT_EQ(all_of("-"), "1 2\n3 4\n");
  }
}

TEST_F(Unpack, FoldersAndLitterDoNotCountAndTheMemberNamesTheFormat) {
  const std::vector<Member> members = {{"m/", ""},
                                       {"m/._a.MTX", "litter"},
                                       {"m/a.MTX", "1"},
                                       {"m/.DS_Store", "litter"},
                                       {"__MACOSX/m/._a.MTX", "litter"}};
  for (const std::string& file : {zip(members), tar(members)}) {
    EXPECT_EQ(all_of(save("b.csv.zip", file)), "1");
    EXPECT_EQ(io::InputStream(path("b.csv.zip")).extension(), ".mtx");
  }
  EXPECT_EQ(io::InputStream(save("b.csv.gz", gzip("1"))).extension(), ".csv");
  EXPECT_EQ(io::extension_of("a.LP.tar.zst"), ".lp");
  EXPECT_EQ(io::extension_of("a.tgz"), "");
}

TEST_F(Unpack, AnArchiveMustHoldOneFile) {
  const std::string row = std::string(3'000'000, ' ') + "1\n";
  expect_refusals({{zip({{"README", "2x\n"}, {"a.csv", "1"}}), "several files ('README', 'a.csv')"},
                   {tar({{"a", row}, {"b", "1"}}), "several files ('a', 'b')"},
                   {zip(std::vector<Member>(50, {"a", ""})), "'a' and more)"},
                   {zip({{"[Content_Types].xml", "<"}, {"xl/workbook.xml", "<"}}), ".xlsx"},
                   {tar({{"folder/", ""}}), "holds no file"}});
}

TEST_F(Unpack, CompressedDataCutAtAnyByteIsRefused) {
  constexpr std::size_t kLongestMagic = 10;
  for (const int filter : kFilters) {
    const std::string first = compress(filter, random_digits(50));
    for (const std::string& file : {first + first, tar({{"a", "1"}}, filter)}) {
      for (std::size_t size = kLongestMagic; size < file.size(); ++size) {
        if (file.substr(0, size) == first) continue;
        EXPECT_TRUE(is_refused(file.substr(0, size))) << filter << " at " << size;
        EXPECT_TRUE(is_refused(file.substr(0, size), io::Content::raw)) << filter << " at " << size;
      }
    }
  }
}

TEST_F(Unpack, AnArchiveCutInItsFileIsRefused) {
  const std::vector<Member> members = {{"a", random_digits(5000)}};
  for (const std::string& file : {zip(members), tar(members)}) {
    for (std::size_t size = 300; size < 2000; size += 53) {
      EXPECT_TRUE(is_refused(file.substr(0, size))) << size;
    }
  }
}

// A plain tar has no checksum of its data, and libarchive writes zstd without one.
TEST_F(Unpack, DamageAtAnyByteIsRefusedOrHarmless) {
  const std::string digits = random_digits(200);
  std::vector<std::pair<std::string, std::string>> files = {
      {zip({{"a", digits}}), digits},
      {"\x28\xB5\x2F\xFD\x04\x58\x41\0\0001 2\n3 4\n\x8A\x81\x17\xCF"s, "1 2\n3 4\n"}};
  for (const int filter : {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ}) {
    files.emplace_back(compress(filter, digits) + compress(filter, digits), digits + digits);
    files.emplace_back(tar({{"a", digits}}, filter), digits);
  }
  for (const auto& [file, contents] : files) {
    ASSERT_EQ(all_of(save("input", file)), contents);
    for (std::size_t at = 10; at < file.size(); ++at) {
      std::string damaged = file;
      damaged[at] ^= 4;
      EXPECT_TRUE(is_refused(damaged) || all_of(path("input")) == contents) << file << at;
    }
  }
}

TEST_F(Unpack, RawNumbersMayStartWithAMagicNumber) {
  for (const std::string& magic : {"\x1F\x8B\x08\0"s, "PK\x03\x04"s, "\x28\xB5\x2F\xFD"s}) {
    const std::string words = magic + std::string(200'000, '\xFF');
    EXPECT_TRUE(all_of(save("input", words), io::Content::raw) == words);
    EXPECT_EQ(io::InputStream(path("input"), io::Content::raw).most_bytes_left(), words.size());
    EXPECT_TRUE(is_refused(words));
  }
}

TEST_F(Unpack, EndlessNestingIsRefused) {
  expect_refusals({{gzip(gzip(gzip(gzip(gzip("1"))))), "packed too many times"}});
}

TEST_F(Unpack, WhatPollThrowsEndsTheReadingAtAnyPoint) {
  for (const std::string& file : every_packing(random_digits(200'000))) {
    source = save("input", file);
    int polls_left = 0;
    source.poll = [&] {
      if (--polls_left == 0) throw std::logic_error("cancelled");
    };
    all_of(source);
    const int polls = -polls_left;
    EXPECT_GT(polls, 3);
    for (int last = 1; last <= polls; ++last) {
      polls_left = last;
      EXPECT_TRUE(throws<std::logic_error>([&] { all_of(source); }, "cancelled")) << last;
    }
  }
}

}  // namespace
}  // namespace pivotry::test
