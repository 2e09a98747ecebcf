#include "Report/Json.h"

#include "Support/Files.h"

namespace catscan {
namespace json = llvm::json;

json::Value jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Value jsonTextOrNull(StringRef Text) { return Text.empty() ? nullptr : jsonText(Text); }

json::Value jsonLocation(const Location &Where) {
  if (Where.File.empty())
    return nullptr;
  return json::Object{
      {"file", jsonText(displayPath(Where.File))}, {"line", Where.Line}, {"column", Where.Column}};
}

void writeConfidence(json::OStream &J, const Confidence &Sure) {
  J.attribute("certainty", spell(Sure.Level));
  if (Sure.Level != Certainty::Certain)
    J.attribute("reason", jsonText(Sure.Why.str()));
}

void printJsonObject(llvm::raw_ostream &OS, llvm::function_ref<void(json::OStream &)> Fields) {
  json::OStream J(OS, 2);
  J.object([&] { Fields(J); });
  OS << '\n';
}

static void writeFinding(json::OStream &J, const Finding &F) {
  J.attribute("check", F.Check.str());
  J.attribute("severity", spell(F.Level));
  J.attribute("subject", jsonText(F.Subject));
  J.attribute("winner", jsonTextOrNull(F.Winner));
  writeConfidence(J, F.Sure);
  J.attribute("message", jsonText(F.Message));
  J.attribute("location", jsonLocation(F.Where));
  J.attributeArray("parties", [&] {
    for (const Party &P : F.Parties)
      J.value(json::Object{{"name", jsonText(P.Spelling)}, {"location", jsonLocation(P.Where)}});
  });
  J.attributeArray("related", [&] {
    for (const Note &N : F.Related)
      J.value(json::Object{{"message", jsonText(N.Message)},
                           {"location", jsonLocation(N.Where.File.empty() ? F.Where : N.Where)}});
  });
}

static void writeFindings(json::OStream &J, StringRef Key, ArrayRef<Finding> Findings) {
  J.attributeArray(Key, [&] {
    for (const Finding &F : Findings)
      J.object([&] { writeFinding(J, F); });
  });
}

void printJson(const Report &R, llvm::raw_ostream &OS) {
  printJsonObject(OS, [&](json::OStream &J) {
    writeFindings(J, "findings", R.Findings);
    if (R.Since) {
      J.attribute("base", jsonText(R.Since->Base));
      writeFindings(J, "fixed", R.Since->Fixed);
    }
    J.attribute("analysed", R.Analysed);
    J.attributeArray("failed", [&] {
      for (const Failure &F : R.Failed)
        J.value(
            json::Object{{"file", jsonText(displayPath(F.File))}, {"reason", jsonText(F.Reason)}});
    });
    J.attributeArray("notes", [&] {
      for (const std::string &Line : R.Notes)
        J.value(jsonText(Line));
    });
  });
}

} // namespace catscan
