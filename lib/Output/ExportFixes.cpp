#include "Output/ExportFixes.h"

#include "Output/Wording.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/YAMLParser.h"

#include <map>

namespace catscan {
namespace {

/// Writes the fields of clang/Tooling/DiagnosticsYaml.h, which this layer cannot link.
class Exporter {
public:
  explicit Exporter(llvm::raw_ostream &OS) : OS(OS) {}

  void write(const Finding &F) {
    OS << "  - DiagnosticName: " << quote(F.Check.str()) << "\n    DiagnosticMessage:\n      ";
    message(messageOf(F), F.Where, F.Fixes, "      ");
    if (!F.Related.empty())
      OS << "    Notes:\n";
    for (const Note &N : F.Related) {
      OS << "      - ";
      message(render(N.Says), N.Where.File.empty() ? F.Where : N.Where, {}, "        ");
    }
    OS << "    Level: " << (F.Level == Severity::Error ? "Error" : "Warning")
       << "\n    BuildDirectory: " << quote(parentOf(F.Where.File).str()) << '\n';
  }

  static std::string quote(StringRef Text) {
    return '"' + llvm::yaml::escape(Text, /*EscapePrintable=*/false) + '"';
  }

private:
  void message(StringRef Words, const Location &Where, ArrayRef<Edit> Fixes, StringRef Indent) {
    OS << text("Message: {1}\n{0}FilePath: {2}\n{0}FileOffset: {3}\n{0}Replacements:{4}\n", Indent,
               quote(printable(Words)), quote(Where.File.str()), offsetOf(Where),
               Fixes.empty() ? " []" : "");
    for (const Edit &F : Fixes)
      OS << text("{0}  - FilePath: {1}\n{0}    Offset: {2}\n{0}    Length: {3}\n"
                 "{0}    ReplacementText: {4}\n",
                 Indent, quote(F.For.File.str()), F.Offset, F.Length, quote(F.Text.str()));
  }

  /// 0 in a binary, or in a file that is gone.
  size_t offsetOf(const Location &Where) {
    if (!Where.hasLine())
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
