package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.disk.FaultyDisk.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;

/** One fault at one step of some work, in a new database. */
record FaultTrial(Work work, Fault fault, int step, long seed) {
  /** Returns the name of the step, or null if the work has fewer. */
  String run(Path parent) throws IOException {
    return run(parent, force -> false);
  }

  String run(Path parent, Predicate<String> skippedForces) throws IOException {
    Path folder = Files.createTempDirectory(parent, "trial");
    try (FaultRig rig = new FaultRig(folder, seed * 1_000_003 + work.name().hashCode())) {
      rig.disk.skipForces(skippedForces);
      return run(rig);
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(this + ": " + e, e);
    } finally {
      Folders.delete(folder);
    }
  }

  private String run(FaultRig rig) {
    rig.open();
    rig.createTables();
    work.prepare(rig);
    rig.disk.arm(fault, step);
    BennuException refusal = rig.refusalOf(() -> work.run(rig));
    if (fault == Fault.FULL && refusal != null) {
      assertThat(refusal.error()).isIn(SqlError.DISK_FULL, SqlError.COMMIT_OUTCOME_UNKNOWN);
    }
    String struck = fault == Fault.CRASH || !rig.isOpen() ? rig.kill() : rig.goOn(fault);
    if (step % 3 == 0) {
      // The process starts again before the system has lost what was not forced.
      rig.kill();
      rig.open();
      rig.settle(false);
      rig.commit(1);
    }
    rig.kill();
    rig.disk.losePower();
    rig.open();
    rig.settle(true);
    return struck;
  }
}
