package io.bennu.engine;

import static io.bennu.engine.BackupRig.UNWATCHED;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.engine.backup.Backup;
import io.bennu.engine.backup.Restore;
import io.bennu.engine.disk.FaultyDisk.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A database whose disk takes no more writes can be backed up, with all that it acknowledged. */
@ExtendWith(QuietLog.class)
class BackupOfFailingDiskTest {
  @TempDir
  Path root;

  @ParameterizedTest
  @EnumSource
  void afterAFaultInACommit(Fault fault) throws IOException {
    assertThat(backUpAfter(Work.COMMIT, fault, 5)).isTrue();
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "CLOSE|RECOVERY.*")
  void afterFaultsThroughoutEachWork(Work work) throws IOException {
    for (Fault fault : Fault.values()) {
      int step = 0;
      while (backUpAfter(work, fault, step)) {
        step += 1 + step / 8;
      }
      assertThat(step).isPositive();
    }
  }

  /** Returns whether the work has that many steps. */
  private boolean backUpAfter(Work work, Fault fault, int step) throws IOException {
    Path folder = Files.createTempDirectory(root, "trial");
    try (FaultRig rig = new FaultRig(folder.resolve("data"), step)) {
      rig.open();
      rig.createTables();
      work.prepare(rig);
      rig.disk.arm(fault, step);
      var unused = rig.refusalOf(() -> work.run(rig));
      Backup.run(rig.store(), folder.resolve("backup"), UNWATCHED);
      boolean struck = rig.kill() != null;

      Restore.run(folder.resolve("backup"), folder.resolve("copy"), UNWATCHED);
      try (Engine copy = Engine.open(folder.resolve("copy"), rig.resources);
          Store store = copy.connect()) {
        rig.subjects().forEach(subject -> subject.settle(store, false, rig.random));
        FaultRig.checkFeed(store);
        rig.draw(store);
        Checks.requireClean(copy);
      }
      return struck;
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(fault + " at step " + step + " of " + work, e);
    } finally {
      Folders.delete(folder);
    }
  }
}
