// Findings as JSON, and the pieces that all JSON output shares.
#pragma once

#include "Findings/Report.h"
#include "Support/Json.h"

#include "llvm/Support/JSON.h"

namespace catscan {

/// As `jsonText`, but null if empty.
llvm::json::Value jsonTextOrNull(StringRef Text);

/// `{"file", "line", "column"}`, or null without a file.
llvm::json::Value jsonLocation(const Location &Where);

/// Writes `certainty`, and its `reason` unless it is certain.
void writeConfidence(llvm::json::OStream &J, const Confidence &Conf);

/// Writes one value, with escapes that keep it inert in a terminal, a CI log and a script element.
void writeJson(llvm::raw_ostream &OS, unsigned Indent,
               llvm::function_ref<void(llvm::json::OStream &)> Value);

/// Writes one indented object and a line end.
void printJsonObject(llvm::raw_ostream &OS, llvm::function_ref<void(llvm::json::OStream &)> Fields);

void printJson(const Report &R, llvm::raw_ostream &OS);

} // namespace catscan
