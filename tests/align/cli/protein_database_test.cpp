#include "align/cli/database_search.hpp"

namespace gpualign::testing {
namespace {

class ProteinDatabase : public DatabaseSearch {
 protected:
  static constexpr const char* kColumns = " --protein --columns 'std stitle slen sseq' ";

  /// Relatives of two queries, with many ties. Each title is `title_bytes` long.
  void write_database(std::size_t title_bytes) {
    const std::vector<std::string> queries{protein(80) + "UO" + protein(9), protein(200)};
    std::string text;
    for (int i = 0; i < 300; ++i) {
      const std::string& query = queries[i % 2];
      text += fmt::format(">{} {}\n{}\n", i, std::string(title_bytes, 'x'),
                          i % 3 == 0 ? protein(random.between(1, 400))
                                     : query.substr(10 * random.between(0, 3)) + protein(i % 50));
    }
    folder.write("t.fa", text);
    folder.write("q.fa", numbered_fasta(queries));
  }
};

TEST_F(ProteinDatabase, ASavedOneGivesTheHitsOfItsFastaUnderAnyMatrix) {
  write_database(5);
  out("gzip <t.fa | gpualign index --protein - -o t.gip; gpualign index --protein t.gip -o "
      "copy.gip;"
      "cmp t.gip copy.gip");
  for (const std::string flags : {"", "--matrix PAM70", "--sensitivity fast --top 9"}) {
    const std::string expected = search(kColumns + flags);
    EXPECT_THAT(expected, HasSubstr("UO"));
    EXPECT_EQ(out("map --db t.gip q.fa" + (kColumns + flags)), expected);
  }
}

TEST_F(ProteinDatabase, OneThatDoesNotFitInMemoryGivesTheSameHitsAndLeavesNoFile) {
  write_database(200'000);
  out("mkdir scratch; gpualign index --protein t.fa -o t.gip");
  for (const std::string flags : {"--top 7", "--top 40 --evalue 1e-3", "--sensitivity high",
                                  "--sensitivity fast --top 150"}) {
    const std::string expected = search("--protein " + flags);
    EXPECT_EQ(search("--protein --memory 128M --temp scratch " + flags), expected) << flags;
    EXPECT_EQ(out("map --db t.gip q.fa --protein --memory 128M " + flags), expected) << flags;
  }
  EXPECT_EQ(out("ls -A scratch"), "");
  expect_refusal("ulimit -f 1000; gpualign --db t.fa q.fa --protein --memory 128M --temp scratch",
                 "the database does not fit in --memory, and the temporary folder scratch cannot");
}

TEST_F(ProteinDatabase, AFileOfVersion1Opens) {
  folder.write("q.fa", ">q\nMWCHFYWKDEURST\n");
  EXPECT_EQ(out("map --db $SOURCE/tests/align/search/version_1.gip q.fa --protein --evalue 1e-3 "
                "--columns 'stitle slen sseq'"),
            "second with a comment\t18\tMWCHFYWKDEURST\n");
}

TEST_F(ProteinDatabase, AnyDamageIsRefused) {
  write({protein(12), protein(20)}, {protein(20)});
  out("gpualign index --protein t.fa -o t.gip");
  const std::string whole = folder.read("t.gip");
  const std::string command = "gpualign --db bad.gip q.fa --protein --format blast6 -o out.sam";
  for (std::size_t at = 8; at < whole.size(); at += 3) {
    std::string changed = whole;
    changed[at] ^= 0x10;
    for (const std::string& bad : {changed, whole.substr(0, at)}) {
      folder.write("bad.gip", bad);
      expect_refusal(command, "bad.gip: this protein database cannot be used");
    }
  }
}

TEST_F(ProteinDatabase, MistakesAreNamed) {
  write({protein(50)}, {protein(50)});
  out("gpualign index --protein t.fa -o t.gip; gpualign index ref.fa -o ref.gix");
  expect_refusal("gpualign --db t.gip 1.fq", "a protein database, which only --db takes, with");
  expect_refusal("cat t.gip | gpualign --db - q.fa --protein", "as a plain file");
  expect_refusal("gpualign --db ref.gix q.fa --protein", "an index is of DNA");
  expect_refusal("gpualign index --protein ref.fa -o out.sam", "it looks like DNA");
  expect_refusal("gpualign --db t.gip q.fa --protein --memory 8", "128M or more");
  expect_refusal("gpualign --db t.gip q.fa --protein --temp absent", "absent");
}

TEST_F(ProteinDatabase, ALongExactSearchSaysSoBeforeItStarts) {
  const std::string record = ">q\n" + protein(4000) + '\n';
  folder.write("q.fa", repeated(record, 5000));
  folder.write("t.fa", numbered_fasta(std::vector(5000, protein(4000))));
  EXPECT_THAT(out(R"(gpualign -t 1 --db t.fa q.fa --protein 2>log >hits & search=$!
                     for _ in {1..1200}; do [[ -s log ]] || sleep 0.05; done; kill $search; cat log)"),
              ::testing::AllOf(HasSubstr("this exact search will take about"),
                               HasSubstr("--sensitivity high"), HasSubstr("--sensitivity fast")));
}

}  // namespace
}  // namespace gpualign::testing
