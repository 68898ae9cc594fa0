package io.bennu.exec.expr;

import io.bennu.api.error.SqlError;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parameters of one run, and what is worked out from them once. Any thread may use it. */
public final class Bindings {
  private static final Object[] NONE = {};

  private final @Nullable Object[] parameters;
  private volatile @Nullable Map<Object, Object> derived;

  /** Keeps the array itself. */
  public Bindings(@Nullable Object @Nullable [] parameters) {
    this.parameters = parameters == null ? NONE : parameters;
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
