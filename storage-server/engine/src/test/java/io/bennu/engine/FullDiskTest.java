package io.bennu.engine;

import static io.bennu.engine.Fixtures.errorOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Depth;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A disk that says that it is full has writes refused, with no doubt about their outcome. */
@ExtendWith(QuietLog.class)
class FullDiskTest {
  @TempDir
  Path folder;

  private FaultRig rig;

  @BeforeEach
  void create() {
    rig = new FaultRig(folder, 1);
    rig.open();
    rig.createTables();
    rig.commit(RowsSubject.MANY_ROWS);
    rig.commit(3);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private void refusesWritesUntilThereIsRoom() {
    List<Runnable> writes = List.of(
        () -> rig.commit(5),
        () -> rig.commit(RowsSubject.MANY_ROWS),
        () -> rig.change(rig.table, 1),
        () -> rig.change(rig.index, 1),
        () -> rig.change(rig.accounts, 1),
        () -> rig.compact(Depth.MAJOR),
        () -> rig.engine().parts().timeline().requireWritable());
    for (Runnable write : writes) {
      assertThat(errorOf(write)).isEqualTo(SqlError.DISK_FULL);
      rig.subjects().forEach(subject -> subject.settle(rig.store(), false, rig.random));
    }
    Checks.requireClean(rig.engine());

    rig.disk.heal();
    writes.forEach(Runnable::run);
    rig.settle(false);
    rig.kill();
    rig.disk.losePower();
    rig.open();
    rig.settle(true);
  }

  @Test
  void whileItIsOpen() {
    rig.disk.fill();
    // The log has grown ahead, and that room is used first.
    assertThatThrownBy(() -> IntStream.range(0, 10).forEach(i -> rig.commit(5)))
        .hasMessageContainingAll(folder + " is full", "Nothing was written", "Reads still work");
    refusesWritesUntilThereIsRoom();
  }

  @Test
  void workThatFillsItAndFailsGivesItsSpaceBack() {
    rig.compact(Depth.MAJOR);
    rig.disk.leave(12 << 10);
    assertThat(errorOf(() -> rig.commit(110))).isEqualTo(SqlError.DISK_FULL);

    for (int i = 0; i < 10_000 && errorOf(() -> rig.commit(1)) != null; i++) {
      LockSupport.parkNanos(1_000_000);
    }
    rig.commit(1);
    rig.settle(false);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableThatWasBeingFilledDoesNotKeepItsName(boolean crash) {
    DraftSubject.begin(rig.store());
    rig.disk.fill();
    if (crash) {
      rig.kill();
      rig.disk.fill();
      rig.open();
    } else {
      assertThat(errorOf(() -> DraftSubject.end(rig.store(), false))).isEqualTo(SqlError.DISK_FULL);
    }
    rig.draft.checkOpen(rig.store());

    rig.disk.heal();
    rig.change(rig.draft, 1);
    rig.settle(false);
  }

  @Test
  void whenItIsClosedAndOpened() {
    rig.disk.fill();
    rig.close();
    rig.open();
    refusesWritesUntilThereIsRoom();
  }

  @Test
  void whenItIsOpenedAfterACrashInAnIndexBuild() {
    Work.RECOVERY.prepare(rig);
    rig.disk.fill();
    rig.open();
    refusesWritesUntilThereIsRoom();
  }
}
