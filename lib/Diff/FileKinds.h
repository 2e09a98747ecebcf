// What a changed file is for, by its name.
#pragma once

#include "Support/Name.h"

namespace catscan {

/// Whether catscan reads such a file as code, or as a part of a project.
bool isCodeOrProject(Path File);

/// Whether it is that, or could be a list of commands, flags or files.
bool mayBeRead(Path File);

/// Whether a tool makes an Xcode project from it.
bool generatesProject(Path File);

/// Whether it says what is built, or with which flags.
bool describesBuild(Path File);

} // namespace catscan
