#include "Support/MacNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace catscan {
namespace {

/// The canonical decompositions of the Unicode Character Database, which LLVM lacks.
struct Accent {
  char16_t Mark;
  /// Each small letter that has the mark, followed by that letter without it.
  std::u16string_view Pairs;
};

constexpr Accent Accents[] = {
    {0x0300, u"àaèeìiòoùuǜüǹnѐеѝиḕēṑōẁwầâằăềêồôờơừưỳy"},
    {0x0301, u"áaéeíióoúuýyćcĺlńnŕrśsźzǘüǵgǻåǽæǿøΐϊάαέεήηίιΰϋόούυώωѓгќкḉçḗēḯïḱkḿmṍõṓōṕpṹũẃwấâắă"
             u"ếêốôớơứư"},
    {0x0302, u"âaêeîiôoûuĉcĝgĥhĵjŝsŵwŷyẑzậạệẹộọ"},
    {0x0303, u"ãañnõoĩiũuṽvẫâẵăẽeễêỗôỡơữưỹy"},
    {0x0304, u"āaēeīiōoūuǖüǟäǡȧǣæǭǫȫöȭõȱȯȳyӣиӯуḡgḹḷṝṛ"},
    {0x0306, u"ăaĕeğgĭiŏoŭuйиўуӂжӑаӗеḝȩặạ"},
    {0x0307, u"ċcėeġgżzȧaȯoḃbḋdḟfḣhṁmṅnṗpṙrṡsṥśṧšṩṣṫtẇwẋxẏyẛſ"},
    {0x0308, u"äaëeïiöoüuÿyϊιϋυёеїіӓаӛәӝжӟзӥиӧоӫөӭэӱуӵчӹыḧhṏõṻūẅwẍxẗt"},
    {0x0309, u"ảaẩâẳăẻeểêỉiỏoổôởơủuửưỷy"},
    {0x030A, u"åaůuẘwẙy"},
    {0x030B, u"őoűuӳу"},
    {0x030C, u"čcďděeľlňnřršsťtžzǎaǐiǒoǔuǚüǧgǩkǯʒǰjȟh"},
    {0x030F, u"ȁaȅeȉiȍoȑrȕuѷѵ"},
    {0x0311, u"ȃaȇeȋiȏoȓrȗu"},
    {0x031B, u"ơoưu"},
    {0x0323, u"ḅbḍdḥhḳkḷlṃmṇnṛrṣsṭtṿvẉwẓzạaẹeịiọoợơụuựưỵy"},
    {0x0324, u"ṳu"},
    {0x0325, u"ḁa"},
    {0x0326, u"șsțt"},
    {0x0327, u"çcģgķkļlņnŗrşsţtȩeḑdḩh"},
    {0x0328, u"ąaęeįiųuǫo"},
    {0x032D, u"ḓdḙeḽlṋnṱtṷu"},
    {0x032E, u"ḫh"},
    {0x0330, u"ḛeḭiṵu"},
    {0x0331, u"ḇbḏdḵkḻlṉnṟrṯtẕzẖh"},
    {0x3099, u"がかぎきぐくげけごこざさじしずすぜせぞそだたぢちづつでてどとばはびひぶふべへぼほ"
             u"ゔうゞゝガカギキグクゲケゴコザサジシズスゼセゾソダタヂチヅツデテドトバハビヒブフ"
             u"ベヘボホヴウヷワヸヰヹヱヺヲヾヽ"},
    {0x309A, u"ぱはぴひぷふぺへぽほパハピヒプフペヘポホ"},
};

void appendDecomposed(char16_t Letter, std::vector<llvm::UTF16> &Out) {
  // The Unicode Standard, "Hangul Syllable Decomposition".
  constexpr unsigned Vowels = 21;
  constexpr unsigned Endings = 28;
  if (Letter >= 0xAC00 && Letter <= 0xD7A3) {
    unsigned Syllable = Letter - 0xAC00;
    Out.push_back(0x1100 + (Syllable / Endings / Vowels));
    Out.push_back(0x1161 + (Syllable / Endings % Vowels));
    if (Syllable % Endings != 0)
      Out.push_back(0x11A7 + (Syllable % Endings));
    return;
  }
  for (const auto &[Mark, Pairs] : Accents)
    for (size_t I = 0; I < Pairs.size(); I += 2)
      if (Pairs[I] == Letter) {
        appendDecomposed(Pairs[I + 1], Out);
        return Out.push_back(Mark);
      }
  Out.push_back(Letter);
}

} // namespace

std::string foldedName(StringRef File) {
  llvm::SmallVector<llvm::UTF16> Letters;
  if (llvm::isASCII(File) || !llvm::convertUTF8ToUTF16String(File, Letters))
    return File.lower();
  std::vector<llvm::UTF16> Parts;
  for (llvm::UTF16 Letter : Letters)
    appendDecomposed(llvm::sys::unicode::foldCharSimple(Letter), Parts);
  std::string Result;
  llvm::convertUTF16ToUTF8String(Parts, Result);
  return Result;
}

} // namespace catscan
