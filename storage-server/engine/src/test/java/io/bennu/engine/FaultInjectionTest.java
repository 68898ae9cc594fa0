package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bennu.engine.disk.FaultyDisk.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A crash, an error or a full disk at any step of any work loses no acknowledged change, and leaves
 * none half made.
 */
@ExtendWith(QuietLog.class)
class FaultInjectionTest {
  private static final long SEED = Long.getLong("bennu.seed", 1);

  @TempDir
  Path folder;

  @ParameterizedTest
  @EnumSource
  void atOneStepOf(Work work) throws IOException {
    Random random = new Random(SEED + work.name().hashCode());
    for (Fault fault : Fault.values()) {
      int step = random.nextInt(40);
      while (new FaultTrial(work, fault, step, SEED).run(folder) == null) {
        assertThat(step).isPositive();
        step /= 4;
      }
    }
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void atEveryStepOfEveryWork(Fault fault) throws IOException {
    Map<Work, Integer> byWork = new TreeMap<>();
    Map<String, Integer> byStep = new TreeMap<>();
    for (Work work : Work.values()) {

      String struck;
      for (int step = 0;
          (struck = new FaultTrial(work, fault, step, SEED).run(folder)) != null;
          step++) {
        byWork.merge(work, 1, Integer::sum);
        byStep.merge(struck, 1, Integer::sum);
      }
      assertThat(byWork).containsKey(work);
    }
    System.out.println(fault + " by work " + byWork + ", by step " + byStep);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "force commits, COMMIT",
    "force names of commits, COMMIT",
    "force pages, FLUSH",
    "force names of pages, FLUSH",
    "force bennu.segments, FLUSH",
    "force entries, DDL",
    "force bennu.format.new, DDL",
    "force names of folder, DDL"
  })
  void aForceThatIsLeftOutIsCaught(String force, Work work) {
    FaultTrial failing = IntStream.range(0, 200)
        .mapToObj(seed -> new FaultTrial(work, Fault.CRASH, seed * 7 % 150, seed))
        .filter(trial -> catchThrowable(() -> trial.run(folder, force::equals)) != null)
        .findFirst()
        .orElseThrow();

    assertThat(catchThrowable(() -> failing.run(folder))).as("with the force").isNull();
  }

  /** Opening finishes the move only if no later statement has reached the catalog. */
  @Test
  void cellsThatAColumnTakesOverAfterAFailedWriteOutlastLaterDdl() {
    for (int step = 0, failedWrites = 0; failedWrites < 5; step++) {
      try (FaultRig rig = new FaultRig(folder.resolve("moved" + step), step)) {
        rig.open();
        rig.createTables();
        DynamicSubject unforced = new DynamicSubject(false);
        rig.change(unforced, DynamicSubject.BEFORE_DECLARING);
        rig.commit(1);
        rig.disk.arm(Fault.ERROR, step % 4);
        rig.refusalOf(() -> rig.change(unforced, 1));
        if ("write commits".equals(rig.disk.heal())) {
          failedWrites++;
          rig.change(rig.table, 1);
          rig.kill();
          rig.disk.losePower();
          rig.open();
          unforced.settle(rig.store(), true, rig.random);
        }
        assertThat(step).isLessThan(40);
      }
    }
  }

  @Test
  void aCrashWhileADatabaseIsCreatedLeavesAnEmptyOne() {
    boolean struck = true;
    for (int step = 0; struck; step++) {
      try (FaultRig rig = new FaultRig(folder.resolve("new" + step), step)) {
        rig.disk.arm(Fault.CRASH, step);
        struck = rig.refusalOf(rig::open) != null;
        rig.kill();
        rig.disk.losePower();
        rig.open();
        assertThat(rig.engine().parts().catalog().all()).isEmpty();
      }
    }
  }
}
