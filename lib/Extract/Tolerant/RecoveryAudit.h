// Compares what Clang built with the tokens that it was given, and marks what cannot be trusted.
#pragma once

#include "Extract/Tolerant/SynthesizedDecls.h"
#include "Model/Unit.h"

namespace catscan {

struct RecoveryAudit {
  /// The method definitions at which Clang did not arrive, and what damaged a +load or a
  /// +initialize.
  std::vector<Loss> Lost;
  /// The symbols of definitions that Clang rejected.
  std::vector<Name> Defines;
  /// The symbols that statements with errors may refer to.
  std::vector<Name> References;
  /// With their classes.
  std::vector<std::pair<Name, UndeclaredProperty>> Properties;
};

/// Marks as invalid each method with a type that was not understood, and as skipped each body that
/// lost a part on which a check could rest. `Errors` are the places of Clang's errors, and
/// `Skipped` those of the conditionals that may have left out statements.
RecoveryAudit auditRecovery(clang::ASTContext &Context, const Tokens &In,
                            const RepairedTokens &File, const SynthesizedDecls &Supplied,
                            ArrayRef<clang::SourceLocation> Errors, ArrayRef<Loss> Skipped);

} // namespace catscan
