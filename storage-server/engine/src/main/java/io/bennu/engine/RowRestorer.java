package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.access.Caller;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.ddl.DdlRules;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.guard.DdlJudge;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.flashback.Rewind;
import io.bennu.exec.CompiledMoment;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Runs one FLASHBACK TO TIMESTAMP, as a serializable transaction. After a loss to another writer it
 * runs again under the table's write lock.
 */
final class RowRestorer {
  /** It can lose under the lock too, if DDL intervenes or the lock lapses. */
  private static final int MAX_ATTEMPTS = 4;

  private final Engine engine;
  private final Catalog catalog;
  private final Flashback.ToTime statement;
  private final long time;
  private final Caller caller;
  private final String tenant;
  private final Readers.Pins pins;
  private final SessionWrites writes;
  private final Scratch scratch;

  RowRestorer(
      Engine engine,
      Flashback.ToTime statement,
      Caller caller,
      Readers.Pins pins,
      SessionWrites writes,
      BooleanSupplier cancelled) {
    this.engine = engine;
    this.catalog = engine.parts().catalog();
    this.statement = statement;
    this.time = new CompiledMoment(statement.time()).before(new Object[0]) - 1;
    this.caller = caller;
    this.tenant = caller.tenant();
    this.pins = pins;
    this.writes = writes;
    this.scratch = engine.scratch(cancelled);
  }

  /** Returns how many rows it changed. */
  long run(long chosenTimestamp) {
    if (chosenTimestamp != Commit.CLOCK) {
      throw SqlError.UNSUPPORTED.with(
          "FLASHBACK TO TIMESTAMP changes today's rows. Run it on a connection without CurrentSCN.");
    }
    engine.parts().timeline().settleWhole(time + 1);
    for (int attempt = 1; ; attempt++) {
      Table table = catalog.reading(this::find);
      try {
        if (attempt > 1) {
          engine.writer().lockTable(table.id(), tenant, pins);
        }
        return restore(table);
      } catch (BennuException e) {
        boolean lost = e.error() == SqlError.CONFLICT || e.error() == SqlError.STALE_SCHEMA;
        if (!lost || attempt == MAX_ATTEMPTS) {
          throw e;
        }
      } catch (OutOfMemoryError e) {
        throw SqlError.OUT_OF_MEMORY.with(
            "The heap ran out during a FLASHBACK, and nothing was written. Raise -Xmx.", e);
      } finally {
        engine.writer().unlockTable(pins);
      }
    }
  }

  private Table find() {
    new DdlJudge(catalog, caller).requireAllowed(statement);
    Table table = catalog.get(DdlRules.restored(catalog, tenant, statement).id());
    long before = time + 1;
    Table then = catalog.find(table.name(), before).orElse(null);
    if (!table.atTime(before).equals(then)) {
      throw SqlError.UNKNOWN_TABLE.with(
          "At that time %s. Choose a later time, or use FLASHBACK TABLE TO BEFORE DROP."
              .formatted(
                  then == null
                      ? table.name() + " was dropped"
                      : "another table had the name " + table.name()));
    }
    return table;
  }

  private long restore(Table table) {
    Rewind.source(table, time)
        .companions()
        .keySet()
        .forEach(family -> engine.definer().companion(table, family));
    KeyRange keys =
        tenant.isEmpty() ? KeyRange.ALL : Tenants.keysOf(table.definition().current(), tenant);
    try (Readers.Pin reads = pins.pinSerializable();
        Readers.Pin pin = pins.pinTablets(reads);
        StagedWrites staged = writes.stage()) {
      if (!table.atCommit(pin.commit()).equals(table)) {
        throw table.stale();
      }
      KeySelection read = new KeySelection.Ranges(List.of(keys), null);
      pin.noteRead(table, read);
      table.companions().values().forEach(companion -> pin.noteRead(companion, read));
      long count = new Rewind(table, time, reads, engine.parts().timeline().clock(), scratch)
          .compare(keys, staged::addConfined);
      if (count > 0) {
        scratch.requireGoingOn();
        staged.commit(Commit.CLOCK, reads);
      }
      return count;
    }
  }
}
