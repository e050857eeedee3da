// Pipes, signals, and the many names of one file.
#include <csignal>

#include "align/cli/program.hpp"

namespace gpualign::testing {
namespace {

class Files : public Program {
 protected:
  /// Runs gpualign on a pipe of reads, and `action` once it has begun to map them. The process is
  /// $!.
  Finished midway(const std::string& command, const std::string& action) const {
    return run(
        R"(export ASAN_OPTIONS=handle_segv=0:handle_sigbus=0; ulimit -c 0; rm -f pipe; mkfifo pipe
        feed() { for i in {1..6}; do cat 1.fq; done >&3; }  # more than a pipe holds
        )" +
        command + " -q pipe & exec 3>pipe; feed; " + action + "; feed; exec 3>&-; wait $!");
  }
};

TEST_F(Files, AnIndexThatChangesInUseEndsTheRunBeforeAnyWrongRecord) {
  out(R"(gpualign index ref.fa -o first.gix; sed '2,$y/ACGT/CATG/' ref.fa | gpualign index - -o other.gix
      map --db first.gix 1.fq >right)");
  for (const std::string change :
       {"cp other.gix x.gix", ": >x.gix",
        "dd if=other.gix of=x.gix conv=notrunc status=none; touch -r first.gix x.gix",
        "yes | dd of=x.gix bs=4096 seek=4 count=20 iflag=fullblock conv=notrunc status=none"}) {
    const Finished finished =
        midway("cp -p first.gix x.gix; gpualign --db x.gix >streamed", change);
    EXPECT_EQ(finished.status, 1) << change;
    EXPECT_THAT(finished.err,
                HasSubstr("gpualign: error: x.gix: the file was changed while in use"));
    EXPECT_EQ(
        run("head -n -1 streamed | grep -v ^@ | cut -f 1-4 | grep -vxFf <(cut -f 1-4 right)").out,
        "")
        << change;
  }
  EXPECT_EQ(midway("cp first.gix x.gix; gpualign --db x.gix -o out.sam", ": >x.gix").status, 1);
  EXPECT_EQ(run("ls | grep out.sam").out, "");
}

TEST_F(Files, AnIndexMayBeSavedAgainOrRemovedInUse) {
  for (const std::string change : {"head ref.fa | gpualign index - -o x.gix", "rm x.gix"}) {
    EXPECT_EQ(
        midway("gpualign index ref.fa -o x.gix; gpualign --db x.gix -o out.sam", change).status, 0);
    EXPECT_EQ(out("samtools view -c -F 4 out.sam"), "12000\n");
  }
}

TEST_F(Files, ASignalLeavesNoFile) {
  for (const int signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGALRM, SIGXCPU, SIGABRT, SIGSEGV, SIGRTMIN}) {
    const Finished finished = midway(
        "mkdir -p out; env --default-signal gpualign --db ref.fa -o out/x.bam --stats out/x.json",
        "ls out | wc -l; kill -" + std::to_string(signal) + " $!");
    EXPECT_EQ(finished.status, 128 + signal);
    EXPECT_EQ(finished.out, "2\n");
    EXPECT_EQ(out("ls -A out"), "") << signal;
  }
}

TEST_F(Files, ASignalThatIsIgnoredStaysSo) {
  EXPECT_EQ(midway("nohup gpualign --db ref.fa -o out.sam", "kill -HUP $!").status, 0);
  EXPECT_EQ(out("samtools view -c out.sam"), "12000\n");
}

TEST_F(Files, AClosedPipeEndsTheRunQuietlyWithStatus141) {
  out("for i in {1..6}; do cat 1.fq; done >many.fq");
  for (const std::string output : {"| head -c 3", "--format bam | head -c 3", "-o >(head -c 3)"}) {
    const Finished finished = run("gpualign --db ref.fa --stats s.json many.fq " + output);
    EXPECT_EQ(finished.status, 141) << output;
    EXPECT_EQ(finished.err, "");
    EXPECT_EQ(run("ls | grep s.json").out, "");
  }
}

TEST_F(Files, NoFileTakesThePlaceOfAClosedStream) {
  out(R"(echo '>hollow' >>ref.fa; map --db ref.fa 1.fq >plain
      gpualign --db ref.fa 1.fq -o x.bam <&- >&- 2>&-; samtools view x.bam | cmp - plain; sed -i '$d' ref.fa)");
  expect_refusal("gpualign --db ref.fa - -o out.sam <&-", "standard input: cannot read");
  expect_refusal("gpualign --db ref.fa /dev/stdin -o out.sam <&-", "/dev/stdin: cannot read");
  expect_refusal("gpualign --db ref.fa 1.fq --stats out.sam >&-", "standard output: cannot write");
  expect_refusal("gpualign --db ref.fa /dev/fd/3 -o out.sam 3<&-",
                 "/dev/fd/3: this descriptor is not open");
  expect_refusal("gpualign --db ref.fa 1.fq -o out.sam --stats /dev/fd/3 3<&-", "is not open");
}

TEST_F(Files, NoOutputReplacesTheOtherByAnyName) {
  out("ln -s out.sam soon; ln -s . here; touch a; ln a b");
  for (const std::string outputs : {"-o out.sam --stats soon", "-o here/out.sam --stats out.sam",
                                    "-o a --stats b", "--stats a >a", "-o a --stats - >b",
                                    "--stats /dev/stdout | cat", "-o /dev/fd/7 --stats a 7>b"})
    expect_refusal("gpualign --db ref.fa 1.fq " + outputs, "same place");
  EXPECT_EQ(out("gpualign -q --db ref.fa 1.fq -o /dev/stdout --stats s.json | samtools view -c; "
                "test -s s.json"),
            "1000\n");
  out("gpualign -q --db ref.fa 1.fq -o /dev/null --stats /dev/null");
}

TEST_F(Files, NoOutputReplacesAnInputOrTheStoreByAnyName) {
  const std::string make =
      R"(cp "$SOURCE/designs/map_reads.design" base.design; echo -e '@CO\tx' >lines; : >none.fq
      echo 'import "base.design" design d { module m = map_reads input -> m -> output }' >my.design;)";
  const std::string sums = "cksum ref.fa *.fq *.design lines";
  const std::string before = out(make + sums);
  for (const std::string rest :
       {"1.fq >>1.fq", "- -o 1.fq <1.fq", "/dev/fd/7 -o 1.fq 7<1.fq",
        "1.fq 2.fq --stats /dev/fd/7 7>>2.fq", "1.fq -H lines -o lines",
        "1.fq --design my.design -o base.design", "1.fq --learn -o trials.db",
        "1.fq --learn --store out.sam --stats ./out.sam", "none.fq --learn --store none.fq"})
    expect_refusal("gpualign --db ref.fa " + rest, "would overwrite");
  expect_refusal("gpualign index ref.fa -o trials.db", "would overwrite");
  EXPECT_EQ(out(sums), before);
}

TEST_F(Files, EveryTextFormatIsCompressedIfItsNameSaysSo) {
  out(R"(head -n 8 1.fq >few.fq
      same() { gpualign -q --db ref.fa $2 -o x.$1; gpualign -q --db ref.fa $2 -o x.$1.${3:-gz} --batch-size 300
               zcat <x.$1.${3:-gz} | grep -v ^@PG | cmp - <(grep -v ^@PG x.$1); }
      same sam 1.fq; same paf 1.fq bgz; same blast6 few.fq GZ; same pairwise few.fq; same txt '--format paf 1.fq'
      samtools quickcheck x.sam.gz
      gpualign -q --db ref.fa 1.fq -o x.bam.gz --stats s.json.gz; [[ $(zcat x.bam.gz | head -c 3) == BAM ]])");
  EXPECT_THAT(out("zcat s.json.gz"), HasSubstr(R"("reads": 1000)"));
  expect_refusal("gpualign --db ref.fa 1.fq -o out.sam.zst", "not as .zst");
  expect_refusal("gpualign --db ref.fa 1.fq -o out.sam.cram.gz", "CRAM is not gzip");
}

TEST_F(Files, ContigNamesThatSamForbidsAreKeptWithOneWarning) {
  const std::string warning = "SAM forbids the ',' in the contig name 'a,b', and 1 more";
  out(R"(sed -i '1s/.*/>fine|*:=;/; 200s/^/>a,b\n/; 400s/^/>c[1]\n/' ref.fa; head -n 4 1.fq >r.fq)");
  for (const std::string command : {"index ref.fa -o x.gix", "--db ref.fa r.fq",
                                    "--db ref.fa --top 2 r.fq", "--db x.gix r.fq -o x.bam"})
    EXPECT_THAT(run("gpualign " + command).err, HasSubstr(warning)) << command;
  EXPECT_THAT(out("samtools view -H x.bam"), HasSubstr("\tSN:c[1]\t"));
}

TEST_F(Files, ACpuThatIsTooOldGetsAMessage) {
#if !defined(__x86_64__) || defined(__SANITIZE_ADDRESS__)
  GTEST_SKIP() << "qemu-x86_64 cannot run this build";
#endif
  if (run("command -v qemu-x86_64").status != 0) GTEST_SKIP() << "qemu-x86_64 is not installed";
  expect_refusal("qemu-x86_64 -cpu core2duo $(command -v gpualign) --version",
                 "this CPU is too old");
  EXPECT_EQ(out("qemu-x86_64 -cpu Nehalem $(command -v gpualign) -q --db ref.fa 1.fq | samtools "
                "view -c -F 4"),
            "1000\n");
}

}  // namespace
}  // namespace gpualign::testing
