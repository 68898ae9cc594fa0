package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.disk.FaultyDisk.Fault;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One fault after another strikes a database in which many threads write, and share forces. */
@ExtendWith(QuietLog.class)
class FaultsUnderLoadTest {
  private static final long SEED = Long.getLong("bennu.seed", 1);
  private static final int FAULTS_PER_DATABASE = 20;

  /** The background flushes often. */
  private static final Sizes SIZES = new Sizes(6, 1 << 14, 32, 1 << 20, 12_000, 16_000, 1_000_000);

  private final Map<String, Integer> byStep = new TreeMap<>();

  @TempDir
  Path folder;

  @ParameterizedTest
  @EnumSource
  void aFewOf(Fault fault) {
    inject(fault, SEED, 3);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void hundredsOf(Fault fault) {
    int count = fault == Fault.CRASH ? 1_000 : 300;
    for (int database = 0; database < count / FAULTS_PER_DATABASE; database++) {
      inject(fault, SEED * 1_000 + database, FAULTS_PER_DATABASE);
    }
    System.out.println(count + " of " + fault + " under load, by step " + byStep);
  }

  private FaultRig create(long seed) {
    FaultRig rig = new FaultRig(folder.resolve("seed" + seed), seed, SIZES);
    rig.open();
    rig.createTables();
    return rig;
  }

  private void inject(Fault fault, long seed, int count) {
    try (FaultRig rig = create(seed)) {
      for (int round = 0; round < count; round++) {
        rig.disk.arm(fault, rig.random.nextInt(rig.random.nextBoolean() ? 30 : 200));
        new Load(rig, () -> !rig.disk.hasStruck(), rig::refusalOf).join();
        byStep.merge(fault == Fault.CRASH ? rig.kill() : rig.goOn(fault), 1, Integer::sum);
        if (!rig.isOpen() || rig.random.nextBoolean()) {
          recover(rig);
        }
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("Seed " + seed + ": " + e, e);
    }
  }

  /** Recovery may itself crash, again and again. */
  private static void recover(FaultRig rig) {
    rig.kill();
    boolean lostPower = false;
    do {
      if (rig.random.nextInt(3) > 0) {
        rig.disk.losePower();
        lostPower = true;
      }
      rig.disk.arm(Fault.CRASH, rig.random.nextInt(30));
      rig.refusalOf(rig::open);
      if (rig.disk.heal() != null) {
        rig.kill();
      }
    } while (!rig.isOpen());
    rig.settle(lostPower);
  }

  @Test
  void interruptsCancelStatementsAtMost() {
    interrupt(SEED, 150);
  }

  @Tag("long")
  @Test
  void thousandsOfInterrupts() {
    for (int database = 0; database < 20; database++) {
      interrupt(SEED * 1_000 + database, 1_000);
    }
  }

  private void interrupt(long seed, int count) {
    try (FaultRig rig = create(seed)) {
      AtomicBoolean goesOn = new AtomicBoolean(true);
      Load load = new Load(rig, goesOn::get, step -> {
        assertThat(Fixtures.errorOf(step)).as("seed %d", seed).isIn(null, SqlError.CANCELLED);
        Thread.interrupted();
      });
      for (int i = 0; i < count; i++) {
        load.threads().get(rig.random.nextInt(load.threads().size())).interrupt();
        LockSupport.parkNanos(rig.random.nextInt(1_000_000));
      }
      goesOn.set(false);
      load.join();
      rig.commit(1);
      rig.settle(false);
      recover(rig);
    }
  }
}
