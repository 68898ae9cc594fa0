package io.bennu.exec.expr;

import io.bennu.api.error.SqlError;
import io.bennu.exec.spill.Workspace;
import io.bennu.functions.Allowance;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parameters of one run, and what is worked out from them once. Any thread may use it. */
public final class Bindings implements Allowance {
  private static final Object[] NONE = {};

  private final @Nullable Object[] parameters;
  private volatile @Nullable Map<Object, Object> derived;

  private final @Nullable Workspace workspace;
  private final BooleanSupplier cancelled;
  private volatile @Nullable ValueMemory longValues;

  /** Keeps the array itself. It reserves no memory, and need not be closed. */
  public Bindings(@Nullable Object @Nullable [] parameters) {
    this(parameters, null, () -> false);
  }

  /** With a workspace, it reserves memory for long values until it is closed. */
  public Bindings(
      @Nullable Object @Nullable [] parameters,
      @Nullable Workspace workspace,
      BooleanSupplier cancelled) {
    this.parameters = parameters == null ? NONE : parameters;
    this.workspace = workspace;
    this.cancelled = cancelled;
  }

  @Override
  public void checkCancelled() {
    checkCancelled(cancelled);
  }

  static void checkCancelled(BooleanSupplier cancelled) {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The statement was cancelled.");
    }
  }

  @Override
  public void makeRoomFor(long valueBytes) {
    if (valueBytes > ValueMemory.FREE_BYTES && workspace != null) {
      longValues(workspace).makeRoomFor(valueBytes);
    }
  }

  /** Reserves memory that a kernel keeps for the rest of the run. */
  void addBuffer(long bytes) {
    if (workspace != null) {
      longValues(workspace).addBuffer(bytes);
    }
  }

  private synchronized ValueMemory longValues(Workspace in) {
    ValueMemory memory = longValues;
    if (memory == null) {
      memory = new ValueMemory(in, cancelled);
      longValues = memory;
    }
    return memory;
  }

  public void close() {
    ValueMemory memory = longValues;
    if (memory != null) {
      memory.close();
    }
  }

  /** To read only. */
  public @Nullable Object[] parameters() {
    return parameters;
  }

  public @Nullable Object parameter(int index) {
    if (index >= parameters.length) {
      throw SqlError.PARAMETER_NOT_SET.with(
          "Parameter " + (index + 1) + " has no value. Set it before running the statement.");
    }
    return parameters[index];
  }

  /** Remembers the function's result for each run. Threads that race may each compute it. */
  @SuppressWarnings("unchecked") // Only this function's results are stored under it.
  static <T> Function<Bindings, T> once(Function<Bindings, T> function) {
    return bindings -> {
      Map<Object, Object> results = bindings.derived;
      if (results == null) {
        results = new ConcurrentHashMap<>(4);
        bindings.derived = results;
      }
      T result = (T) results.get(function);
      if (result == null) {
        result = function.apply(bindings);
        results.put(function, result);
      }
      return result;
    };
  }
}
