package io.bennu.avatica;

import io.bennu.api.error.SqlError;
import io.bennu.avatica.thin.Call;
import io.bennu.jdbc.ServedConnection;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Parameters;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The batches whose first rows a thin client has sent ahead. Any thread may close them. */
final class ParkedBatches {
  /** Each holds a file, and a megabyte of memory. */
  private static final int MAX_BATCHES = 64;

  private static final long HELD_BYTES = 1 << 20;

  private final Backend session;
  private final Map<Long, Parameters> batches = new ConcurrentHashMap<>();

  ParkedBatches(Backend session) {
    this.session = session;
  }

  void park(Call.Park call) {
    if (call.values().isEmpty()) {
      drop(call.batch());
      return;
    } else if (!batches.containsKey(call.batch()) && batches.size() == MAX_BATCHES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The connection has " + MAX_BATCHES + " large batches. Run or clear some.");
    }
    requireRows(call.width(), call.values());
    add(
        batches.computeIfAbsent(
            call.batch(), id -> session.newBatch(call.width(), 0).spillingAbove(HELD_BYTES)),
        call.width(),
        call.values());
  }

  /** The whole batch, which ends with these values. It stays until it is dropped. */
  Parameters finish(long batch, int width, List<@Nullable Object> values) {
    Parameters rows = batches.get(batch);
    if (rows == null) {
      throw SqlError.PROTOCOL_VIOLATION.with("No batch is parked under the number " + batch + ".");
    }
    requireRows(width, values);
    add(rows, width, values);
    return rows;
  }

  private static void requireRows(int width, List<@Nullable Object> values) {
    if (width <= 0 || values.size() % width != 0) {
      throw SqlError.PROTOCOL_VIOLATION.with("The values of a batch are not whole rows.");
    }
  }

  private static void add(Parameters batch, int width, List<@Nullable Object> values) {
    if (width != batch.width()) {
      throw SqlError.PROTOCOL_VIOLATION.with("The rows of a batch differ in width.");
    }
    for (int first = 0; first < values.size(); first += width) {
      batch.addRow(ServedConnection.parameters(width, 1, values.subList(first, first + width)));
    }
  }

  private void drop(long batch) {
    Parameters rows = batches.remove(batch);
    if (rows != null) {
      rows.close();
    }
  }

  void close() {
    batches.keySet().forEach(this::drop);
  }
}
