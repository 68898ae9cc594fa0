package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.PreparedChange;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.key.Key;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.Scalar;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.write.OnDuplicate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out an {@link OnDuplicate}: looks the proposed keys up, and takes the rows in order. */
final class Duplicates {
  /** About what is held for each key, and for each value of its row. */
  private static final int KEY_BYTES = 128;

  private static final int VALUE_BYTES = 32;

  private final OnDuplicate rule;
  private final Prepared prepared;
  private final RowWriter inserts;
  private final @Nullable RowWriter updates;
  private final KeyLookup lookup;
  private final Draws draws;
  private final List<Scalar> values;

  /** The arguments go on with the row that exists, the proposed row, and what is drawn. */
  private final int firstProposed;

  private final int firstDrawn;
  private final @Nullable PreparedChange inStore;

  Duplicates(OnDuplicate rule, Prepared prepared, RowWriter inserts, Environment environment) {
    this.rule = rule;
    this.prepared = prepared;
    this.inserts = inserts;
    PlannedStatement.Modify modify = (PlannedStatement.Modify) prepared.plan.statement;
    SessionOptions options = environment.options();
    updates = rule.columns().isEmpty()
        ? null
        : new RowWriter(
            modify.target(),
            prepared.plan.guards,
            Write.Kind.UPSERT,
            rule.columns(),
            options.phoenixMode(),
            true);
    lookup = new KeyLookup(inserts.layout, rule.read(), environment::runner);
    firstProposed = prepared.argumentCount + rule.read().size();
    firstDrawn = firstProposed + inserts.columns.size();
    draws = new Draws(rule.values(), environment.sequences());
    List<Expr> both = new ArrayList<>();
    Stream.concat(rule.read().stream(), inserts.columns.stream())
        .forEach(column ->
            both.add(new Expr.Parameter(prepared.argumentCount + both.size(), column.type())));
    values = rule.values().stream()
        .map(value -> Exprs.substitute(value, both))
        .map(value ->
            draws.bind(value, slot -> new Expr.Parameter(firstDrawn + slot, DataType.BIGINT)))
        .map(Scalar::of)
        .toList();
    int keySize = modify.table().key().size();
    boolean runsInStore = modify.listed()
        && !modify.table().options().raw()
        && modify.returning() == null
        && rule.values().stream().allMatch(Expr::portable)
        && (updates == null || !updates.checksView())
        && options.storeCanConvert(rule.columns().stream().skip(keySize).toList());
    inStore = runsInStore
        ? environment.change(OneRowChange.of(
            rule,
            inserts,
            lookup.scan(1, new BitSet(), firstProposed),
            both.subList(rule.read().size(), both.size())))
        : null;
  }

  boolean runsInStore() {
    return inStore != null;
  }

  /**
   * Commits one proposed row with one call to the store, and returns the update count; or returns
   * -1 if its key has a NULL, which that call cannot look up.
   */
  long commit(Batch proposed, Parameters bound, int row) {
    @Nullable Object[] arguments = arguments(bound, row);
    propose(proposed, 0, arguments);
    for (int part = 0; part < inserts.layout.table().key().size(); part++) {
      if (arguments[firstProposed + part] == null) {
        return -1;
      }
    }
    return requireNonNull(inStore).run(arguments);
  }

  private @Nullable Object[] arguments(Parameters bound, int row) {
    return prepared.given(bound, row, firstDrawn + draws.size() - prepared.argumentCount);
  }

  private void propose(Batch proposed, int row, @Nullable Object[] arguments) {
    for (int i = 0; i < inserts.columns.size(); i++) {
      arguments[firstProposed + i] =
          proposed.column(i).box(inserts.columns.get(i).type(), row);
    }
  }

  /** Looks up the keys of the proposed rows. */
  Run start(Batch proposed, Reading reading, StagedRows staged) {
    Run run = new Run(proposed, staged);
    lookup.find(proposed, reading, found -> {
      for (int row = 0; row < found.rowCount(); row++) {
        @Nullable Object[] state = new Object[rule.read().size()];
        for (int i = 0; i < state.length; i++) {
          state[i] = found.column(i).box(rule.read().get(i).type(), found.position(row));
        }
        run.remember(inserts.key(found, found.position(row)), state);
      }
    });
    return run;
  }

  /** The rows of one statement or batch, as they stand after those taken so far. */
  final class Run {
    private final Map<Key, @Nullable Object[]> rows = new HashMap<>();
    private final Batch proposed;
    private final StagedRows staged;
    private final BatchBuilder inserted;

    private Run(Batch proposed, StagedRows staged) {
      this.proposed = proposed;
      this.staged = staged;
      // A key's insert must come before its updates.
      inserted = staged.rows(inserts);
    }

    private void remember(Key key, @Nullable Object[] state) {
      rows.put(key, state);
      WriteBuffer.checkSize(0, rows.size() * (KEY_BYTES + (long) VALUE_BYTES * state.length));
    }

    /** Takes the proposed rows of one row of parameters, and returns how many it wrote. */
    long take(int from, int to, Parameters bound, int boundRow) {
      @Nullable Object[] arguments = arguments(bound, boundRow);
      long count = 0;
      for (int row = from; row < to; row++) {
        Key key = inserts.key(proposed, row);
        @Nullable Object[] state = rows.get(key);
        if (state == null && rule.inserts()) {
          state = rule.read().stream().map(Column::defaultValue).toArray();
          inserted.append(proposed.select(new int[] {row}, 1));
          remember(key, lastRow(inserts, inserted, state));
          count++;
        } else if (state != null && updates != null) {
          propose(proposed, row, arguments);
          update(updates, state, arguments);
          count++;
        }
        if (state != null) {
          staged.show(rule.read(), state);
        }
      }

      return count;
    }

    private void update(RowWriter writer, @Nullable Object[] state, @Nullable Object[] arguments) {
      System.arraycopy(state, 0, arguments, prepared.argumentCount, state.length);
      draws.drawInto(arguments, firstDrawn);
      BatchBuilder out = staged.rows(writer);
      long start = writer.startRow(out);
      for (int i = 0; i < values.size(); i++) {
        writer.cells[i].append(out.column(i), values.get(i).evaluate(arguments));
      }
      writer.endRow(out, start);
      lastRow(writer, out, state);
    }

    /** Lays the last row that was built over a row's state. */
    private @Nullable Object[] lastRow(
        RowWriter writer, BatchBuilder out, @Nullable Object[] state) {
      for (int i = 0; i < state.length; i++) {
        Column column = rule.read().get(i);
        int slot = writer.layout.slot(column);
        if (slot >= 0) {
          state[i] = out.column(slot).vector().box(column.type(), out.rowCount() - 1);
        }
      }
      return state;
    }
  }
}
