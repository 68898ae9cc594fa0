package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.catalog.Ddl;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.disk.FaultyDisk;
import java.util.function.Consumer;

/** The kinds of work that faults are injected into, each with what must precede it. */
@SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
enum Work {
  COMMIT(rig -> rig.commit(2), rig -> {
    // Enough to start a new segment of the log.
    for (int i = 0; i < 6; i++) {
      rig.commit(3);
      rig.unforced.commit(rig.store(), rig.random, 2);
    }
  }),
  LARGE_COMMIT(Work::fillAndIndex, rig -> {
    long logged = rig.engine().parts().log().byteSize();
    rig.commit(RowsSubject.MANY_ROWS);
    assertThat(rig.engine().parts().log().byteSize()).isLessThanOrEqualTo(logged);
  }),
  REUSE_OF_LOG(
      rig -> {
        fill(rig);
        fill(rig);
        // A row that is not flushed keeps the last segment, so the others become spares.
        rig.change(rig.table, 2);
        rig.compact(Depth.MINOR);
        rig.change(rig.table, 2);
      },
      rig -> {
        fill(rig);
        fill(rig);
        rig.compact(Depth.MINOR);
      }),
  FLUSH(Work::fillAndIndex, rig -> rig.compact(Depth.MINOR)),
  COMPACTION(
      rig -> {
        fill(rig);
        rig.compact(Depth.MINOR);
        fill(rig);
      },
      rig -> rig.compact(Depth.MAJOR)),
  SPLIT(
      rig -> {
        while (rig.writers.get(0).state().size() < 60) {
          rig.commit(6);
        }
        assertThat(rig.firstTable().tablets().list()).hasSize(1);
      },
      rig -> {
        rig.engine().compactor().compact(rig.firstTable(), Depth.MINOR);
        assertThat(rig.firstTable().tablets().list()).hasSizeGreaterThan(1);
      }),
  INDEX_BUILD(Work::fill, rig -> rig.change(rig.index, 2)),
  DDL(rig -> {}, rig -> {
    rig.change(rig.table, TableSubject.STATEMENTS);
    for (int i = 0; i < 3; i++) {
      rig.draw(rig.store());
    }
  }),
  CREATE_TABLE_AS(rig -> {}, rig -> rig.change(rig.draft, 3)),
  PURGE(
      rig -> {
        rig.change(rig.draft, 1);
        rig.store().define(new Ddl.Compact(DraftSubject.NAME), Commit.CLOCK);
        rig.change(rig.draft, 1);
        fill(rig);
      },
      rig -> {
        rig.sweep();
        assertThat(rig.engine().parts().catalog().all())
            .noneMatch(table -> table.name().equals(DraftSubject.NAME));
      }),
  ACCOUNTS(rig -> {}, rig -> rig.change(rig.accounts, AccountsSubject.STATEMENTS)),
  RAW_CELLS(rig -> {}, rig -> {
    rig.change(rig.raw, 4);
    rig.compact(RawSubject.NAME, Depth.MINOR);
    rig.change(rig.raw, 2);
  }),
  DYNAMIC_CELLS(rig -> rig.change(rig.dynamic, 1), rig -> {
    rig.change(rig.dynamic, 2);
    rig.compact(DynamicSubject.NAME, Depth.MINOR);
    rig.change(rig.dynamic, 1);
  }),
  DECLARING_DYNAMIC_CELLS(
      rig -> rig.change(rig.dynamic, DynamicSubject.BEFORE_DECLARING),
      rig -> rig.change(rig.dynamic, 3)),
  CLOSE(Work::fill, FaultRig::close),
  RECOVERY(Work::crashInIndexBuild, FaultRig::open),
  RECOVERY_THAT_FLUSHES(Work::crashInIndexBuild, rig -> {
    rig.openWithNoRoomForDeltas();
    rig.close();
  });

  private final Consumer<FaultRig> prelude;
  private final Consumer<FaultRig> steps;

  Work(Consumer<FaultRig> prelude, Consumer<FaultRig> steps) {
    this.prelude = prelude;
    this.steps = steps;
  }

  void prepare(FaultRig rig) {
    prelude.accept(rig);
  }

  void run(FaultRig rig) {
    steps.accept(rig);
  }

  private static void fill(FaultRig rig) {
    for (int i = 0; i < 4; i++) {
      rig.commit(4);
    }
    rig.unforced.commit(rig.store(), rig.random, 3);
  }

  private static void fillAndIndex(FaultRig rig) {
    rig.change(rig.index, 1);
    fill(rig);
  }

  /** The system keeps what was not forced, so that recovery meets it and may lose it yet. */
  private static void crashInIndexBuild(FaultRig rig) {
    fill(rig);
    rig.disk.arm(FaultyDisk.Fault.CRASH, 6);
    assertThat(rig.refusalOf(() -> rig.change(rig.index, 1))).isNotNull();
    rig.kill();
  }
}
