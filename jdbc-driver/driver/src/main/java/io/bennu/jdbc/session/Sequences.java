package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.planner.write.SequenceUse;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One session's use of sequences. */
final class Sequences {
  private static final int MAX_SPARE = 1024;

  /** Of a hidden key, a session draws ahead by this fraction of what it has used. */
  private static final int SPARE_DIVISOR = 8;

  private final Store store;
  private final SessionUser user;
  private final Map<Long, Long> current = new HashMap<>();
  private final Map<Long, Spare> hiddenKeys = new HashMap<>();

  /** Values that were drawn ahead. */
  private static final class Spare {
    final long tableId;
    long next;
    long left;
    long used;

    Spare(long tableId) {
      this.tableId = tableId;
    }
  }

  Sequences(Store store, SessionUser user) {
    this.store = store;
    this.user = user;
  }

  /**
   * Lets the sequence of a table's hidden key be drawn ahead, as nobody sees its gaps. TRUNCATE
   * gives the table a new id and may restart the sequence, so what was drawn before is dropped.
   */
  void hide(long sequenceId, long tableId) {
    hiddenKeys.compute(
        sequenceId,
        (unused, spare) -> spare != null && spare.tableId == tableId ? spare : new Spare(tableId));
  }

  /** The first value for each of the rows, which each take {@code each} values. */
  long[] draw(Sequence sequence, int rows, long each) {
    long[] values = new long[rows];
    long step = sequence.options().increment();
    if (!sequence.options().cycle()) {
      if (each > Long.MAX_VALUE / rows) {
        throw SqlError.SEQUENCE_EXHAUSTED.with(
            "Sequence " + sequence.name() + " does not have that many values.");
      }
      values[0] = reserve(sequence, rows * each);
      for (int row = 1; row < rows; row++) {
        values[row] = values[row - 1] + each * step;
      }
    } else if (each == 1) {
      Arrays.setAll(values, unused -> store.nextValues(sequence.id(), 1));
    } else {
      throw SqlError.INVALID_SQL.with("Sequence " + sequence.name()
          + " cycles, so NEXT n VALUES cannot reserve a run of it. Use NEXT VALUE.");
    }
    current.put(sequence.id(), values[rows - 1] + (each - 1) * step);
    return values;
  }

  private long reserve(Sequence sequence, long count) {
    Spare spare = hiddenKeys.get(sequence.id());
    if (spare == null) {
      return store.nextValues(sequence.id(), count);
    }
    if (spare.left < count) {
      long drawn = count + Math.min(MAX_SPARE, spare.used / SPARE_DIVISOR);
      spare.next = store.nextValues(sequence.id(), drawn);
      spare.left = drawn;
    }
    long first = spare.next;
    spare.next += count * sequence.options().increment();
    spare.left -= count;
    spare.used += count;
    return first;
  }

  boolean hasCurrentValues() {
    return !current.isEmpty();
  }

  void forgetCurrentValues() {
    current.clear();
  }

  /**
   * The expression, with each CURRENT VALUE and other {@link SessionValues value} this session's.
   */
  Expr bind(Expr expr) {
    return bindCurrent(SessionValues.bind(expr, store, user));
  }

  private Expr bindCurrent(Expr expr) {
    Sequence sequence = SequenceUse.read(expr);
    return sequence == null
        ? expr.mapOperands(this::bindCurrent)
        : new Expr.External(
            ((Expr.External) expr).name(), unused -> current(sequence), List.of(), expr.type());
  }

  private long current(Sequence sequence) {
    Long value = current.get(sequence.id());
    if (value == null) {
      throw SqlError.NO_CURRENT_VALUE.with("Sequence " + sequence.name()
          + " has no current value on this connection. Call NEXT VALUE FOR first.");
    }
    return value;
  }
}
