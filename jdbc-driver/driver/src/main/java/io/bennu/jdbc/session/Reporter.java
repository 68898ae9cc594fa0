package io.bennu.jdbc.session;

import io.bennu.api.activity.Activity;
import io.bennu.api.activity.Execution;
import io.bennu.api.error.SqlError;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of one run of a statement so that the SYSTEM views show it, and it can be stopped.
 */
record Reporter(Activity activity, Execution execution) {
  /** For rows that no statement is waiting to give. */
  static final Reporter NONE = new Reporter(Activity.NONE, Execution.NONE);

  /** The failure, if there is one, is what the application gets. */
  void end(@Nullable Throwable failure) {
    execution.end(failure);
    if (failure != null) {
      activity.countFailure(SqlError.of(failure));
    }
  }

  /** Does all of the statement's work. */
  <T extends @Nullable Object> T run(Interrupter interrupter, Supplier<T> work) {
    T result = step(interrupter, work);
    end(null);
    return result;
  }

  void run(Interrupter interrupter, Runnable work) {
    run(interrupter, () -> {
      work.run();
      return true;
    });
  }

  /** Does some of the statement's work. A failure ends the statement. */
  <T extends @Nullable Object> T step(Interrupter interrupter, Supplier<T> work) {
    try {
      enter(interrupter);
      return work.get();
    } catch (RuntimeException | Error e) {
      end(e);
      throw e;
    } finally {
      exit(interrupter);
    }
  }

  /**
   * Starts a {@link #step} that its caller spells out. The paths of a get and an upsert do, since
   * the compiler cannot inline a lambda that all statements' work goes through.
   */
  void enter(Interrupter interrupter) {
    execution.resume();
    interrupter.enter();
  }

  void exit(Interrupter interrupter) {
    interrupter.exit();
    execution.pause();
  }
}
