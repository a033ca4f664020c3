#include "shell/input_file.hpp"

#include <algorithm>
#include <utility>

namespace pivotry::cli {

void InputFile::add_text_options(std::vector<Argument>& arguments, std::string formats) {
  arguments.insert(
      arguments.end(),
      {{prefix_ + "format", std::move(formats), "The format, where the file does not show it",
        [this](const std::string& text) { source_.format = text; }},
       {prefix_ + "encoding", "NAME", "Of text without a byte-order mark (default UTF-8)",
        [this](const std::string& text) { source_.encoding = text; }},
       {prefix_ + "decimal", ".|,", "The decimal mark; the other one may mark thousands",
        [this](const std::string& text) { source_.set_decimal(text); }}});
}

void InputFile::add_table_options(std::vector<Argument>& arguments, std::string formats) {
  add_text_options(arguments, std::move(formats));
  arguments.insert(
      arguments.end(),
      {{prefix_ + "delimiter", "CHAR|tab|space", "What separates a table's cells",
        [this](const std::string& text) { source_.set_delimiter(text); }},
       switch_argument(prefix_ + "header", "The first row after any titles is a header",
                       source_.has_header, true),
       switch_argument(prefix_ + "no-header", "It is data", source_.has_header, false),
       switch_argument(prefix_ + "row-labels", "The first column of a matrix labels its rows",
                       source_.has_row_labels, true),
       switch_argument(prefix_ + "no-row-labels", "It holds entries", source_.has_row_labels,
                       false),
       {prefix_ + "comment", "CHARS|none", "What starts a table's comment lines (default # and %)",
        [this](const std::string& text) { source_.set_comments(text); }}});
}

io::Source InputFile::source(std::size_t memory_limit, Report& report) const {
  io::Source source = source_;
  if (first_ != nullptr) {
    const io::Source& other = first_->source_;
    if (source.encoding.empty()) source.encoding = other.encoding;
    if (!source.delimiter) source.delimiter = other.delimiter;
    if (!source.decimal) source.decimal = other.decimal;
    if (!source.has_header) source.has_header = other.has_header;
    if (!source.has_row_labels) source.has_row_labels = other.has_row_labels;
    if (!source.comments) source.comments = other.comments;
  }
  source.memory_limit = memory_limit;
  source.reading = &report.readings.emplace_back(name(), io::Reading()).second;
  return source;
}

std::string InputFile::with_prefix(std::string message) const {
  for (const std::string option : {"format", "encoding", "decimal", "delimiter", "header",
                                   "no-header", "row-labels", "no-row-labels", "comment"}) {
    for (std::size_t at = 0; (at = message.find(" --" + option, at)) != std::string::npos;)
      message.replace(++at, 2, prefix_);
  }
  return message;
}

void require_one_standard_input(std::initializer_list<std::string> paths) {
  if (std::ranges::count(paths, "-") > 1)
    throw UsageError("only one file can come from standard input");
}

}  // namespace pivotry::cli
