// Lines for Xcode's issue navigator. Their shape follows `GenericOutputParser` in Swift Build.
#pragma once

#include "Checks/Finding.h"

namespace catscan {

/// Xcode takes the last `: error: ` or the like in a line for the start of the message.
std::string withoutMarkers(StringRef Message);

/// `Label` is `error`, `warning` or `note`.
void printXcodeLine(llvm::raw_ostream &Out, const Location &Where, StringRef Label,
                    StringRef Message);

void printXcodeFinding(llvm::raw_ostream &Out, const Finding &F, bool IsError);

} // namespace catscan
