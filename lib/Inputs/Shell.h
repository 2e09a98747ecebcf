// Splits shell text into commands and words. Nothing is expanded and nothing is run.
#pragma once

#include "Support/Name.h"

#include <string>
#include <vector>

namespace catscan {

using Words = std::vector<std::string>;

/// One command of a list such as `cd a && cc -c b.m`, without its redirections.
struct ShellCommand {
  Words Argv;
  /// The first word that only a shell could complete: it holds a variable, a substitution or `*`.
  std::string Unexpanded;
  /// A quotation was still open at the end of the line.
  bool OpenQuote = false;
};

/// Removes one line from the front of `Text`, with its continuation lines, and splits it.
std::vector<ShellCommand> takeShellLine(StringRef &Text);

/// The words of the first command in `Text`.
Words shellWords(StringRef Text);

} // namespace catscan
