package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A check finds damaged bytes on the disk, although the running database has them cached. */
class CheckOfBytesTest {
  @TempDir
  Path root;

  private BackupRig rig;
  private Path pages;

  /** No blob is replaced, so every byte of the page file is in use. */
  @BeforeEach
  void fill() throws IOException {
    rig = new BackupRig(root, Sizes.DEFAULT);
    rig.write(0, 8);
    rig.write(4, 8);
    rig.compact(Depth.MINOR);
    rig.store.define(
        Indexes.create("I", false, List.of(Indexes.column("N", DataType.BIGINT)), null),
        Commit.CLOCK);
    long index =
        rig.engine.parts().catalog().get(rig.table().id()).indexes().get(0).id();
    rig.engine.compactor().compact(rig.engine.parts().catalog().get(index), Depth.MINOR);
    assertThat(rig.rows()).hasSize(8);
    pages = FolderDamage.files(rig.data, ".pages").get(0);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void anyByteOfAPageFile() throws IOException {
    Set<String> owners = new TreeSet<>();
    for (long at = 0; at < Files.size(pages); at += 5) {
      FolderDamage.flipBit(pages, at);
      List<String> problems = Checks.run(rig.engine).problems();
      assertThat(problems)
          .as("byte %d", at)
          .singleElement()
          .asString()
          .contains(pages.toString(), "fails its checksum");
      owners.add(problems.get(0).split(":", 2)[0]);
      FolderDamage.flipBit(pages, at);
    }
    assertThat(owners).containsExactly("Index I", "Table T", "Table T, change feed");
    Checks.requireClean(rig.engine);
  }

  @Test
  void aPageFileThatIsCutShort() throws IOException {
    FolderDamage.cut(pages, Files.size(pages) - 1);
    assertThat(Checks.run(rig.engine).problems())
        .singleElement()
        .asString()
        .contains(pages.toString(), "is missing or cut short");
  }

  @Test
  void aPageFileThatIsMissing() throws IOException {
    rig.close();
    Files.delete(pages);
    try (Engine reopened = Engine.open(rig.data)) {
      assertThat(Checks.run(reopened).problems()).isNotEmpty().allMatch(p -> p.contains("missing"));
    }
  }

  @Test
  void aPageFileThatIsDeletedWhileOpenCanStillBeBackedUp() throws IOException {
    Checks.requireClean(rig.engine);
    Files.delete(pages);
    assertThat(Checks.run(rig.engine).problems())
        .isNotEmpty()
        .allMatch(problem -> problem.contains(pages + ", lies in a file that was deleted"));
    rig.backUp();
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @Test
  void theLogAndAPageAtOnce() throws IOException {
    rig.write(0, 2);
    Path segment = FolderDamage.files(rig.data.resolve("commits"), ".log").get(0);
    FolderDamage.flipBit(segment, 30);
    FolderDamage.flipBit(pages, 30);
    CheckReport report = Checks.run(rig.engine);
    assertThat(report.problemCount()).isEqualTo(2);
    assertThat(report.problems().get(0))
        .startsWith("The log: " + segment + " is damaged at byte 0");
  }
}
