// Findings as Markdown.
#pragma once

#include "Findings/Report.h"

namespace catscan {

/// Short enough for a comment on GitHub or GitLab. What does not fit is counted.
void printComment(const Report &R, llvm::raw_ostream &OS);

/// The same, up to the size of a job summary of GitHub Actions.
void printJobSummary(const Report &R, llvm::raw_ostream &OS);

/// A sentence as one line of Markdown. Whatever is not a plain word goes into a code span, where it
/// cannot become markup, a link or a mention.
std::string markdownText(StringRef Sentence);

} // namespace catscan
