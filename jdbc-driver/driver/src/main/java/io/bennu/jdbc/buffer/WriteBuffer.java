package io.bennu.jdbc.buffer;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction. Each statement ends with {@link #keep} or {@link #undo}, so a
 * failed one leaves nothing behind.
 */
public final class WriteBuffer {
  /** A commit is also copied to the log and to the store's memory, which may share the heap. */
  private static final long MAX_BYTES =
      Math.min(Commit.MAX_BYTES, Runtime.getRuntime().maxMemory() / 3);

  private final List<TableWrites> tables = new ArrayList<>();

  public @Nullable TableWrites find(long tableId) {
    for (int i = 0; i < tables.size(); i++) {
      if (tables.get(i).table().id() == tableId) {
        return tables.get(i);
      }
    }
    return null;
  }

  public TableWrites of(TableSchema table) {
    TableWrites writes = find(table.id());
    if (writes == null) {
      writes = new TableWrites(table);
      tables.add(writes);
    }
    return writes;
  }

  public boolean isEmpty() {
    return tables.isEmpty();
  }

  public boolean holds(TableName name) {
    return tables.stream().anyMatch(writes -> writes.table().name().equals(name));
  }

  public void discard(TableName name) {
    tables.removeIf(writes -> writes.table().name().equals(name));
  }

  /** Keeps the rows appended since the last statement ended. */
  public void keep() {
    for (int i = tables.size() - 1; i >= 0; i--) {
      tables.get(i).keep();
      if (tables.get(i).isEmpty()) {
        tables.remove(i);
      }
    }
  }

  /** Drops the rows appended since the last statement ended. */
  public void undo() {
    tables.forEach(TableWrites::undo);
    keep();
  }

  /** Refuses to go on if the buffer is too large to commit. */
  public void checkSize() {
    long bytes = 0;
    for (int i = 0; i < tables.size(); i++) {
      bytes += tables.get(i).byteSize();
    }
    checkSize(bytes);
  }

  /** Refuses to go on if uncommitted rows take too much memory. */
  public static void checkSize(long bytes) {
    if (bytes > MAX_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The uncommitted writes would take more than %d MB (a third of the heap, and at most 1 GB). Commit in smaller steps."
              .formatted(MAX_BYTES >> 20));
    }
  }

  public List<Write> writes() {
    List<Write> writes = new ArrayList<>();
    for (TableWrites table : tables) {
      table.addTo(writes);
    }
    return writes;
  }
}
