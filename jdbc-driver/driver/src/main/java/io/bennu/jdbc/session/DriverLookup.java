package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.join.JoinMethod;
import io.bennu.exec.keys.ScanPath;
import io.bennu.exec.narrow.Sieve;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.write.Returning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lookup join that the store cannot run, as it meets uncommitted writes. It takes the left rows
 * in chunks, and joins each to the right with the chunk's keys in the key filter of its scan.
 */
final class DriverLookup {
  private static final int FIRST_CHUNK_ROWS = 16;
  private static final int MAX_CHUNK_ROWS = 1024;
  private static final int GROWTH = 4;

  private final Plan.Join join;
  private final Function<Plan, PlanRunner> runners;
  private final int leftWidth;

  /** A chunk has the left's columns, and then its join keys. */
  private final List<DataType> chunkTypes;

  private final PlanRunner left;

  /** By the number of keys that each takes. */
  private final Map<Integer, PlanRunner> joins = new HashMap<>();

  DriverLookup(Plan.Join join, Function<Plan, PlanRunner> runners) {
    this.join = join;
    this.runners = runners;
    List<Expr> columns = new ArrayList<>(Exprs.fields(join.left().types()));
    leftWidth = columns.size();
    columns.addAll(JoinMethod.leftKeys(join));
    Plan keyed = new Plan.Project(join.left(), columns);
    chunkTypes = keyed.types();
    left = runners.apply(keyed);
  }

  static boolean fits(Plan node) {
    return node instanceof Plan.Join join
        && JoinMethod.of(join, part -> false) == JoinMethod.LOOKUP
        && !Plans.needsWorkTable(join);
  }

  /** The reading's snapshot must stay open as long as the cursor. */
  Cursor open(@Nullable Object[] arguments, Reading reading) {
    Chunks chunks = new Chunks(arguments.clone(), reading, left.open(arguments, reading));
    try {
      // Even with no left row, so that a stale right fails before any row is returned.
      chunks.joinNext();
      return chunks;
    } catch (RuntimeException | Error e) {
      chunks.close();
      throw e;
    }
  }

  private final class Chunks implements Cursor {
    private final @Nullable Object[] arguments;
    private final Reading reading;
    private final Cursor input;
    private @Nullable Cursor joined;
    private @Nullable Batch rows;
    private int nextRow;
    private int chunkRows = FIRST_CHUNK_ROWS;
    private boolean leftEnded;

    Chunks(@Nullable Object[] arguments, Reading reading, Cursor input) {
      this.arguments = arguments;
      this.reading = reading;
      this.input = input;
    }

    @Override
    public @Nullable Batch next() {
      while (joined != null) {
        Batch result = joined.next();
        if (result != null) {
          return result;
        }
        joined.close();
        joined = null;
        if (hasLeftRow()) {
          joinNext();
        }
      }
      return null;
    }

    private boolean hasLeftRow() {
      if (!leftEnded && (rows == null || nextRow == rows.rowCount())) {
        rows = input.next();
        nextRow = 0;
        leftEnded = rows == null;
      }
      return !leftEnded;
    }

    void joinNext() {
      HeldRows chunk = new HeldRows(chunkTypes);
      List<@Nullable Object> values = new ArrayList<>(Arrays.asList(arguments));
      int count = 0;
      if (hasLeftRow()) {
        Batch from = requireNonNull(rows);
        count = Math.min(chunkRows, from.rowCount() - nextRow);
        chunk.add(from, nextRow, nextRow + count);
        for (int end = nextRow + count; nextRow < end; nextRow++) {
          for (int i = leftWidth; i < chunkTypes.size(); i++) {
            values.add(from.column(i).box(chunkTypes.get(i), from.position(nextRow)));
          }
        }
      }
      // Plans are made for few sizes, and filled up by repeating the last key.
      int size = 1;
      while (size < count) {
        size *= GROWTH;
      }
      int parts = join.keys().size();
      while (values.size() < arguments.length + size * parts) {
        values.add(count == 0 ? null : values.get(values.size() - parts));
      }
      chunkRows = Math.min(MAX_CHUNK_ROWS, chunkRows * GROWTH);
      joined = joins
          .computeIfAbsent(size, keys -> runners.apply(chunkJoin(keys, arguments.length)))
          .open(values.toArray(), reading.returning(chunk));
    }

    @Override
    public void close() {
      if (joined != null) {
        joined.close();
        joined = null;
      }
      input.close();
    }
  }

  private Plan chunkJoin(int keyCount, int firstParameter) {
    Plan chunk = new Plan.Project(
        new WorkTable(Returning.ROWS, chunkTypes), Exprs.fields(join.left().types()));
    int[] columns = Sieve.sources(JoinMethod.rightKeys(join));
    return join.withInputs(
        List.of(chunk, narrowed(join.right(), columns, keyCount, firstParameter)));
  }

  /** {@code columns} has, for each join key, the plan's column that holds it, or -1. */
  private Plan narrowed(Plan plan, int[] columns, int keyCount, int firstParameter) {
    if (plan instanceof Plan.Scan scan) {
      List<Expr> terms = new ArrayList<>(Stream.ofNullable(scan.keyFilter()).toList());
      terms.add(keyFilter(scan, columns, keyCount, firstParameter));
      return scan.withKeyFilter(Exprs.and(terms));
    }
    List<Plan> inputs = new ArrayList<>(plan.inputs());
    int[] sources = Sieve.sources(
        plan instanceof Plan.Project
            ? plan.expressions()
            : Exprs.fields(inputs.get(0).types()));
    int[] below = IntStream.of(columns)
        .map(column -> column >= 0 && column < sources.length ? sources[column] : -1)
        .toArray();
    inputs.set(0, narrowed(inputs.get(0), below, keyCount, firstParameter));
    return plan.withInputs(inputs);
  }

  private Expr keyFilter(Plan.Scan scan, int[] columns, int keyCount, int firstParameter) {
    int[] parts = ScanPath.parts(scan.table(), scan.columns());
    List<Expr> keys = new ArrayList<>();
    for (int row = 0; row < keyCount; row++) {
      List<Expr> tests = new ArrayList<>();
      for (int i = 0; i < columns.length; i++) {
        if (columns[i] >= 0 && parts[columns[i]] >= 0) {
          tests.add(matches(
              new Expr.Field(parts[columns[i]], scan.columns().get(columns[i]).type()),
              new Expr.Parameter(
                  firstParameter + row * columns.length + i, chunkTypes.get(leftWidth + i)),
              join.keys().get(i).nullsMatch()));
        }
      }
      keys.add(Exprs.and(tests));
    }
    return Exprs.or(keys);
  }

  private static Expr matches(Expr part, Expr value, boolean nullsMatch) {
    Expr equal = Exprs.predicate(Operator.EQUAL, part, value);
    Expr bothNull = Exprs.and(
        List.of(Exprs.predicate(Operator.IS_NULL, part), Exprs.predicate(Operator.IS_NULL, value)));
    return nullsMatch ? Exprs.or(List.of(equal, bothNull)) : equal;
  }
}
