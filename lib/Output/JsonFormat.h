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

/// Writes a result: its own fields, and the gaps of the run.
void printJsonResult(llvm::raw_ostream &OS, const Report &R,
                     llvm::function_ref<void(llvm::json::OStream &)> Fields);

/// How to print the answer to a question.
struct AnswerFormat {
  bool IsJson = false;
  const Report &Run;
};

void printJson(const Report &R, llvm::raw_ostream &OS);

} // namespace catscan
