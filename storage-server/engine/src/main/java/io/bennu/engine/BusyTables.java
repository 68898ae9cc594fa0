package io.bennu.engine;

import io.bennu.api.catalog.Tenants;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.BooleanSupplier;

/**
 * The tables whose rows a DDL statement is reading, or a large commit is writing. Every method
 * needs the lock of the condition.
 */
final class BusyTables {
  private static final long CANCEL_POLL_MILLIS = 50;

  /**
   * One such statement.
   *
   * @param tenant whose rows and columns alone it is about; empty for all
   * @param tables their origin ids
   */
  record Reader(String tenant, Set<Long> tables, boolean isDdl) {}

  private final List<Reader> readers = new ArrayList<>();
  private final Condition freed;

  BusyTables(Condition freed) {
    this.freed = freed;
  }

  void add(Reader reader) {
    readers.add(reader);
  }

  void remove(Reader reader) {
    readers.remove(reader);
    freed.signalAll();
  }

  boolean holdUp(String tenant, CatalogEdit edit) {
    return readers.stream()
        .anyMatch(
            reader -> (Tenants.sees(tenant, reader.tenant) || Tenants.sees(reader.tenant, tenant))
                && !Collections.disjoint(reader.tables, edit.touched()));
  }

  boolean areReadByDdl(Set<Long> tables) {
    return readers.stream()
        .anyMatch(reader -> reader.isDdl && !Collections.disjoint(reader.tables, tables));
  }

  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  void await(BooleanSupplier cancelled) {
    try {
      freed.await(CANCEL_POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw SqlError.CANCELLED.with(
          "Cancelled while waiting for the table to be filled, or for an index or a constraint to be added to it. Nothing was changed.");
    }
  }
}
