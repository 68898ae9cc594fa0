package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.expr.ScaledLongs;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate function, ready to run. Immutable. It is either a {@link Summary} or else
 * {@link Ordered}.
 *
 * @param inputs what it reads of a row: its values, and then the keys of its order
 * @param required how many of the first inputs make it skip a row where they are NULL
 */
record CompiledCall(
    List<Kernel.Factory> inputs,
    List<DataType> inputTypes,
    int required,
    Condition.@Nullable Factory filter,
    boolean distinct,
    @Nullable Supplier<Summary> summaries,
    @Nullable Ordered ordered,
    Step step) {
  private static final Vector NO_VALUE = new LongVector(Buffers.NO_LONGS, null);

  static CompiledCall of(AggregateCall call) {
    return of(call, false);
  }

  /** With {@code storedForms}, every batch of an input is in the stored form of its type. */
  static CompiledCall of(AggregateCall call, boolean storedForms) {
    Expr condition = call.filter();
    Condition.Factory filter = condition == null ? null : Condition.compile(condition);
    Ordered ordered = Ordered.of(call);
    List<Expr> inputs = ordered == null ? values(call) : ordered.inputs();
    List<DataType> types = inputs.stream().map(Expr::type).toList();
    boolean distinct = call.distinct() && dependsOnRepeats(call.kind());
    boolean scaled = !distinct
        && !storedForms
        && sumsExactly(call)
        && types.get(0).category() == Category.DECIMAL
        && !types.get(0).storedAsLong();
    return new CompiledCall(
        inputs.stream().map(scaled ? ScaledLongs::orStored : Kernel::compile).toList(),
        types,
        required(call, inputs.size()),
        filter,
        distinct,
        ordered == null ? summaries(call, types) : null,
        ordered,
        Step.WHOLE);
  }

  /** Whether it can be done in two {@link Step}s. */
  boolean splits() {
    return !distinct && summaries != null && summaries.get() instanceof PortableSummary;
  }

  CompiledCall firstStep() {
    return new CompiledCall(
        inputs, inputTypes, required, filter, false, summaries, null, Step.FIRST);
  }

  CompiledCall lastStep(Expr states) {
    return new CompiledCall(
        List.of(Kernel.compile(states)),
        List.of(states.type()),
        0,
        null,
        false,
        summaries,
        null,
        Step.LAST);
  }

  private static boolean sumsExactly(AggregateCall call) {
    return switch (call.kind()) {
      case SUM, AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> true;
      default -> false;
    };
  }

  private static boolean dependsOnRepeats(Kind kind) {
    return switch (kind) {
      case MIN, MAX, BOOL_AND, BOOL_OR, SINGLE_VALUE, APPROX_COUNT_DISTINCT -> false;
      default -> true;
    };
  }

  private static int required(AggregateCall call, int inputs) {
    return switch (call.kind()) {
      case SINGLE_VALUE, ARRAY_AGG -> 0;
      case LISTAGG -> 1;
      default -> inputs;
    };
  }

  private static List<Expr> values(AggregateCall call) {
    List<Expr> given = call.arguments();
    DataType type = call.type();
    return switch (call.kind()) {
      case SUM, AVG -> {
        boolean floating = type.category() == Category.FLOATING;
        yield floating == (given.get(0).type().category() == Category.FLOATING)
            ? given
            : List.of(Exprs.cast(given.get(0), floating ? DataType.DOUBLE : DataType.DECIMAL));
      }
      case MIN, MAX, SINGLE_VALUE, BOOL_AND, BOOL_OR -> List.of(Exprs.cast(given.get(0), type));
      case PERCENT_RANK -> List.of(Exprs.cast(oneIfBefore(call), type));
      default -> given;
    };
  }

  /** What PERCENT_RANK is the average of. */
  private static Expr oneIfBefore(AggregateCall call) {
    long atMost = call.order().get(0).descending() ? 0 : 1;
    return new Expr.Call(
        Operator.CASE,
        List.of(
            new Expr.Call(Operator.LESS_OR_EQUAL, call.arguments(), DataType.BOOLEAN),
            new Expr.Literal(atMost, DataType.BIGINT),
            new Expr.Call(Operator.GREATER, call.arguments(), DataType.BOOLEAN),
            new Expr.Literal(1 - atMost, DataType.BIGINT),
            new Expr.Literal(null, DataType.BIGINT)),
        DataType.BIGINT);
  }

  private static Supplier<Summary> summaries(AggregateCall call, List<DataType> inputs) {
    Kind kind = call.kind();
    DataType type = call.type();
    return switch (kind) {
      case COUNT -> Count::new;
      case APPROX_COUNT_DISTINCT -> DistinctSample::new;
      case SUM, AVG, PERCENT_RANK ->
        type.category() == Category.FLOATING
            ? () -> new FloatingSum(type, kind != Kind.SUM)
            : () -> new ExactSum(inputs.get(0), type, kind != Kind.SUM);
      case MIN, MAX, BOOL_AND, BOOL_OR ->
        type.storedAsLong()
            ? () -> new LongExtreme(kind == Kind.MAX || kind == Kind.BOOL_OR)
            : () -> new BytesExtreme(kind == Kind.MAX);
      case SINGLE_VALUE -> () -> new SingleValue(type);
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
        () -> new Variance(inputs.get(0), kind, type);
      default -> throw new IllegalArgumentException(kind + " needs its values in order");
    };
  }

  /** The first input, or for {@code COUNT(*)} a vector that must not be read. */
  static Vector value(Batch inputs) {
    return inputs.width() == 0 ? NO_VALUE : inputs.column(0);
  }

  Accumulator newAccumulator(Bindings bindings, boolean grouped) {
    if (ordered != null) {
      return ordered.isPercentileOfLongs() && !distinct
          ? new Percentiles(ordered, inputTypes.get(0), bindings)
          : new Collected(ordered, inputTypes, distinct, bindings);
    }
    Summary summary = requireNonNull(summaries).get();
    if (step != Step.WHOLE) {
      return step.new Of((PortableSummary) summary);
    }
    return distinct ? new Distinct(inputTypes, grouped, summary) : summary;
  }

  /** Picks the rows that count, and computes their inputs. For one thread. */
  final class Reader {
    private final Kernel[] kernels;
    private final @Nullable Condition test;
    private int[] filtered = Buffers.NO_INTS;
    private int[] present = Buffers.NO_INTS;

    Reader(Bindings bindings) {
      kernels = Kernel.bindAll(inputs, bindings);
      test = filter == null ? null : filter.bindLazily(bindings);
    }

    /** The inputs of the rows that count, which may be none, at those rows' positions. */
    Batch read(Batch rows) {
      Batch counted = rows;
      if (test != null) {
        filtered = Buffers.fit(filtered, rows.rowCount());
        counted = test.filter(rows, filtered);
      }
      Batch read = Batches.computed(counted, kernels);
      for (int i = 0; i < required && read.rowCount() > 0; i++) {
        Vector values = read.column(i);
        if (values.nulls() != null) {
          present = Buffers.fit(present, rows.rowCount());
          read = Batches.withoutNulls(read, values, present);
        }
      }
      return read;
    }
  }
}
