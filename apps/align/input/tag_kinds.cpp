#include "align/input/tag_kinds.hpp"

#include <algorithm>

namespace gpualign {
namespace {

/// Alignment tags whose names have no other use, so their type is ignored.
constexpr std::string_view kReservedAlignmentNames = "AS: CG: MC: MD: MQ: NM: PG: SA: XA: XS:";

/// Alignment tags that are recognised by name and type, because a tag that describes the read may
/// have the same name. For example, ts:i is dorado's trimmed samples, XT:i is Picard's adapter
/// position, and XM:Z is Drop-seq's UMI.
constexpr std::string_view kAlignmentTags =
    // The SAMtags specification
    "AM:i BQ:Z CC:Z CM:i CP:i H0:i H1:i H2:i HI:i IH:i MF:i NH:i OA:Z OC:Z OP:i PQ:i PT:Z SM:i "
    "TS:A UQ:i "
    // bwa
    "HN:i X0:i X1:i XC:i XE:i XF:i XG:i XM:i XN:i XO:i XR:Z XT:A om:i pa:f "
    // Bowtie 2 and HISAT2
    "YF:Z YM:i YN:i YP:i YS:i YT:Z YZ:A Yf:i Yn:i ZN:i ZS:i Zf:i Zn:i Zs:Z "
    // STAR
    "GN:Z GX:Z cN:B ch:A gn:Z gx:Z ha:i jI:B jM:B nM:i rB:B sF:B uT:A vA:B vG:B vW:i "
    // minimap2
    "cg:Z cm:i cs:Z de:f ds:Z dv:f ms:i nn:i rl:i s1:i s2:i tp:A ts:A zd:i "
    // pbmm2 and dorado
    "bh:i mc:f mg:f mi:f rm:i "
    // samtools calmd, fixmate and markdup, and the duplicate markers of Picard and biobambam
    "DI:i DS:i DT:Z ZQ:Z ct:Z dc:i do:Z mc:i";

/// Tags with a letter for each base, which are reversed and clipped as SAM's QUAL or SEQ is. BD and
/// BI are GATK's qualities of deletions and insertions.
constexpr std::string_view kLikeQualTags = "BD:Z BI:Z OQ:Z U2:Z";
constexpr std::string_view kLikeSeqTags = "E2:Z";

/// Tags that refer to the whole read as it was sequenced: the move table of nanopore reads, and
/// PacBio's kinetics and subread pileups.
constexpr std::string_view kWholeReadTags = "mv:B fi:B fp:B ip:B pw:B ri:B rp:B sa:B sm:B sx:B";

/// Tags of base modifications. Mm and Ml were the names of MM and ML in the specification's draft.
constexpr std::string_view kModificationNames = "MM: ML: MN: Mm: Ml:";

/// Some alignment tags share both name and type with a tag that describes the read, so only the
/// value tells them apart.
bool has_value_of_an_alignment(std::string_view name_and_type, std::string_view value) {
  // samtools markdup's kind of duplicate, and not PacBio's deletion tags
  if (name_and_type == "dt:Z") return value == "LB" || value == "SQ";
  // bwa's list of other hits, and not a barcode
  if (name_and_type == "XB:Z") return value.ends_with(';');
  // Bismark's genome strand and methylation calls, and not a UMI
  if (name_and_type == "XG:Z") return value == "CT" || value == "GA";
  return name_and_type == "XM:Z" && !value.empty() &&
         value.find_first_not_of(".hHuUxXzZ") == std::string_view::npos;
}

char complement_of(char letter) {
  constexpr std::string_view kLetters = "ACGTMKRYVBHDacgtmkryvbhd";
  constexpr std::string_view kComplements = "TGCAKMYRBVDHtgcakmyrbvdh";
  const std::size_t index = kLetters.find(letter);
  return index == std::string_view::npos ? letter : kComplements[index];
}

}  // namespace

TagKind kind_of_tag(std::string_view tag, std::size_t read_length) {
  const std::string_view name = tag.substr(0, 3);
  const std::string_view name_and_type = tag.substr(0, 4);
  const std::string_view value = tag.substr(kTagPrefixBytes);
  const auto lists = [](std::string_view list, std::string_view entry) {
    return list.find(entry) != std::string_view::npos;
  };
  if (lists(kReservedAlignmentNames, name) || lists(kAlignmentTags, name_and_type) ||
      has_value_of_an_alignment(name_and_type, value)) {
    return TagKind::alignment;
  }
  if (lists(kModificationNames, name)) return TagKind::modification;
  if (lists(kWholeReadTags, name_and_type)) return TagKind::whole_read;
  if (value.size() != read_length) return TagKind::plain;
  if (lists(kLikeQualTags, name_and_type)) return TagKind::like_qual;
  return lists(kLikeSeqTags, name_and_type) ? TagKind::like_seq : TagKind::plain;
}

void reverse_tag_value(TagKind kind, std::span<char> value) {
  std::ranges::reverse(value);
  if (kind == TagKind::like_seq) std::ranges::transform(value, value.begin(), complement_of);
}

}  // namespace gpualign
