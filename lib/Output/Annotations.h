// Findings as GitHub and GitLab show them beside the code.
#pragma once

#include "Findings/Report.h"

namespace catscan {

/// The workflow commands of GitHub Actions, one line per finding or failure.
void printGitHub(const Report &R, llvm::raw_ostream &OS);

/// A GitLab Code Quality report.
void printGitLab(const Report &R, llvm::raw_ostream &OS);

/// `App/Dog.m:4`, or a binary's name.
std::string spellInRepository(Path Root, const Location &Where);

/// Where a CI service can show a finding: its own place, unless that lies outside the repository
/// and a participant's does not.
Location placeInRepository(Path Root, const Finding &F);

} // namespace catscan
