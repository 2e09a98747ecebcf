#include "Findings/Baseline.h"

#include "Support/Files.h"
#include "Support/Json.h"
#include "Support/Text.h"

namespace catscan {
namespace json = llvm::json;

static void writeEntry(json::OStream &J, const Identity &Entry) {
  J.attribute("subject", jsonText(Entry.Subject));
  J.attribute("check", Entry.Check);
  J.attributeArray("parties", [&] {
    for (const std::string &Name : Entry.Participants)
      J.value(jsonText(Name));
  });
  if (!Entry.Winner.empty())
    J.attribute("winner", jsonText(Entry.Winner));
  if (!Entry.WinnerIn.empty())
    J.attribute("winner-in", jsonText(Entry.WinnerIn));
}

std::string baselineText(std::vector<Identity> Findings) {
  llvm::sort(Findings, [](const Identity &A, const Identity &B) {
    return std::tie(A.Subject, A) < std::tie(B.Subject, B);
  });
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "{\n  \"version\": " << BaselineVersion << ",\n  \"findings\": [";
  llvm::ListSeparator Comma(",");
  for (const Identity &Entry : Findings) {
    json::OStream J(OS << Comma << "\n    ");
    J.object([&] { writeEntry(J, Entry); });
  }
  OS << "\n  ]\n}\n";
  return Text;
}

Error saveBaseline(Path File, std::vector<Identity> Findings) {
  std::string Text = baselineText(std::move(Findings));
  if (Text.size() > MaxBaselineBytes)
    return makeError("{0} was not written, because it would be larger than {1} MB; turn a check "
                     "off, or hide some paths",
                     displayPath(File), MaxBaselineBytes >> 20);
  return writeFile(File, Text);
}

static bool fromJSON(const json::Value &Value, Identity &Entry, json::Path Place) {
  json::ObjectMapper Fields(Value, Place);
  bool Whole = Fields && Fields.map("subject", Entry.Subject) && Fields.map("check", Entry.Check) &&
               Fields.map("parties", Entry.Participants) &&
               Fields.mapOptional("winner", Entry.Winner) &&
               Fields.mapOptional("winner-in", Entry.WinnerIn);
  llvm::sort(Entry.Participants);
  return Whole;
}

Expected<std::vector<Identity>> readBaseline(Path File) {
  Expected<std::string> Text = readMergedText(File, MaxBaselineBytes);
  if (!Text)
    return makeError("{0}; --write-baseline makes a baseline", llvm::toString(Text.takeError()));
  // Deleting the last finding's line leaves a comma before the end of the list.
  if (StringRef Items = StringRef(*Text).rsplit(']').first.rtrim(); Items.ends_with("},"))
    (*Text)[Items.size() - 1] = ' ';
  auto Unreadable = [&](Error Cause) {
    return makeError("cannot read {0}: {1}; --write-baseline makes a baseline", displayPath(File),
                     llvm::toString(std::move(Cause)));
  };
  StringRef Rest = StringRef(*Text).ltrim();
  Expected<json::Value> Whole = takeJson(Rest);
  if (!Whole)
    return Unreadable(Whole.takeError());
  json::Path::Root Faults("baseline");
  json::ObjectMapper Fields(*Whole, Faults);
  int64_t Version = 0;
  std::vector<Identity> Findings;
  bool Versioned = Fields && Fields.map("version", Version);
  if (Versioned && (Version < 1 || Version > BaselineVersion))
    return makeError("cannot read {0}: it is a baseline of version {1}, and this catscan reads up "
                     "to version {2}; upgrade catscan, or write it again with --write-baseline",
                     displayPath(File), Version, BaselineVersion);
  if (!Versioned || !Fields.map("findings", Findings))
    return Unreadable(Faults.getError());
  return Findings;
}

} // namespace catscan
