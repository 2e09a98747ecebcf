#include "Report/Fixes.h"

#include "Report/Repository.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLParser.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <set>

namespace catscan {
namespace fs = llvm::sys::fs;

static Error applyTo(Path File, const std::set<Fix> &Fixes) {
  auto Buffer = readFile(File);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Old = (*Buffer)->getBuffer();
  uint64_t Hash = llvm::xxh3_64bits(Old);
  std::string New;
  size_t Done = 0;
  for (const Fix &F : Fixes) {
    if (F.FileHash != Hash || F.Offset < Done || size_t{F.Offset} + F.Length > Old.size())
      return makeError("{0} was not fixed, because it has changed since it was read",
                       displayPath(File));
    New.append(Old.slice(Done, F.Offset)).append(F.Text);
    Done = size_t{F.Offset} + F.Length;
  }
  New.append(Old.substr(Done));

  llvm::ErrorOr<fs::perms> Mode = fs::getPermissions(File.str());
  if (!Mode || (*Mode & fs::all_write) == 0 || !fs::can_write(File.str()))
    return makeError("{0} was not fixed, because it is read-only", displayPath(File));
  return writeFile(File, New);
}

size_t keepFixesFrom(std::vector<Finding> &Findings, ArrayRef<Edit> Parsed) {
  std::set<Fix> Trusted;
  for (const Edit &E : Parsed)
    Trusted.insert({E.For.File, E.Offset, E.Length, E.Text.string(), E.FileHash});
  size_t Dropped = 0;
  for (Finding &F : Findings)
    Dropped += std::erase_if(F.Fixes, [&](const Fix &Repair) { return !Trusted.contains(Repair); });
  return Dropped;
}

void keepTrustedFixes(Report &R) {
  std::vector<Edit> Parsed;
  for (const CompileStep &Step : R.Steps ? ArrayRef(R.Steps->Compiles) : ArrayRef<CompileStep>())
    // The steps of an index have no commands.
    if (Step.Facts && !Step.Arguments.empty())
      llvm::copy_if(Step.Facts->Code.Edits, std::back_inserter(Parsed),
                    [&](const Edit &E) { return staysIn(R.Checkout, E.For.File); });
  if (size_t Dropped = keepFixesFrom(R.Findings, Parsed))
    R.Notes.push_back(text("{0} left out, as an index or a file outside the checkout is not fixed",
                           counted(Dropped, "edit")));
}

void applyFixes(Report &R) {
  // By real name, so that a link stays a link, and a file with two names is edited once.
  std::map<Path, std::set<Fix>> ByFile;
  for (const Finding &F : R.Findings)
    for (Fix Repair : F.Fixes) {
      if (Path Real = realPath(Repair.File); !Real.empty())
        Repair.File = Real;
      ByFile[Repair.File].insert(Repair);
    }
  size_t Suggested = 0;
  size_t Applied = 0;
  for (const auto &[File, Fixes] : ByFile) {
    Suggested += Fixes.size();
    if (Error Failed = applyTo(File, Fixes))
      R.Failed.push_back({File, llvm::toString(std::move(Failed))});
    else
      Applied += Fixes.size();
  }
  R.Notes.push_back(text("applied {0} of {1} suggested fixes", Applied, Suggested));
}

namespace {

/// Writes the fields of clang/Tooling/DiagnosticsYaml.h, which this layer cannot link.
class Exporter {
public:
  explicit Exporter(llvm::raw_ostream &OS) : OS(OS) {}

  void write(const Finding &F) {
    OS << "  - DiagnosticName: " << quote(F.Check.str()) << "\n    DiagnosticMessage:\n      ";
    message(F.Message, F.Where, F.Fixes, "      ");
    if (!F.Related.empty())
      OS << "    Notes:\n";
    for (const Note &N : F.Related) {
      OS << "      - ";
      message(N.Message, N.Where.File.empty() ? F.Where : N.Where, {}, "        ");
    }
    OS << "    Level: " << (F.Level == Severity::Error ? "Error" : "Warning")
       << "\n    BuildDirectory: " << quote(llvm::sys::path::parent_path(F.Where.File.str()))
       << '\n';
  }

  static std::string quote(StringRef Text) {
    return '"' + llvm::yaml::escape(Text, /*EscapePrintable=*/false) + '"';
  }

private:
  void message(StringRef Words, const Location &Where, ArrayRef<Fix> Fixes, StringRef Indent) {
    OS << text("Message: {1}\n{0}FilePath: {2}\n{0}FileOffset: {3}\n{0}Replacements:{4}\n", Indent,
               quote(printable(Words)), quote(Where.File.str()), offsetOf(Where),
               Fixes.empty() ? " []" : "");
    for (const Fix &F : Fixes)
      OS << text("{0}  - FilePath: {1}\n{0}    Offset: {2}\n{0}    Length: {3}\n"
                 "{0}    ReplacementText: {4}\n",
                 Indent, quote(F.File.str()), F.Offset, F.Length, quote(F.Text));
  }

  /// 0 in a binary, or in a file that is gone.
  size_t offsetOf(const Location &Where) {
    if (Where.Line == 0)
      return 0;
    auto [Entry, New] = LineStarts.try_emplace(Where.File);
    std::vector<size_t> &Starts = Entry->second;
    if (auto Buffer = New ? llvm::expectedToOptional(readFile(Where.File)) : std::nullopt) {
      StringRef Bytes = (*Buffer)->getBuffer();
      Starts.push_back(Bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
      for (size_t At = 0; (At = Bytes.find_first_of("\r\n", At)) != StringRef::npos;)
        Starts.push_back(At += Bytes.substr(At).starts_with("\r\n") ? 2 : 1);
    }
    return Where.Line > Starts.size() ? 0 : Starts[Where.Line - 1] + std::max(Where.Column, 1U) - 1;
  }

  llvm::raw_ostream &OS;
  std::map<Path, std::vector<size_t>> LineStarts;
};

} // namespace

Error exportFixes(const Report &R, Path File) {
  std::string Yaml;
  llvm::raw_string_ostream OS(Yaml);
  OS << "---\nMainSourceFile: "
     << Exporter::quote(R.Findings.empty() ? "" : R.Findings.front().Where.File.str())
     << "\nDiagnostics:" << (R.Findings.empty() ? " []\n" : "\n");
  Exporter Out(OS);
  for (const Finding &F : R.Findings)
    Out.write(F);
  OS << "...\n";
  return writeFile(File, Yaml);
}

} // namespace catscan
