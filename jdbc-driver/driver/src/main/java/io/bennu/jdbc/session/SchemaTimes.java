package io.bennu.jdbc.session;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Moment;
import io.bennu.exec.CompiledMoment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, for one planning of a statement, the time whose schema each AS OF is planned with. A
 * wrong choice costs another planning and no more, as the store refuses the scan.
 */
final class SchemaTimes {
  private final List<Long> inherited;
  private final @Nullable Object @Nullable [] arguments;

  /** The bound to take where a time cannot be worked out yet. */
  private final long guess;

  private final List<Long> chosen = new ArrayList<>();
  private boolean readsParameter;
  private boolean guessing;
  private long earlierGuess = -1;

  private SchemaTimes(List<Long> inherited, @Nullable Object @Nullable [] arguments, long guess) {
    this.inherited = inherited;
    this.arguments = arguments;
    this.guess = guess;
  }

  /** For a statement whose values are not known. A time that needs one is taken to be today. */
  static SchemaTimes unknown() {
    return new SchemaTimes(List.of(), null, ReadView.UNBOUNDED);
  }

  /** For a run with these values, and its start time after them. */
  static SchemaTimes of(@Nullable Object[] arguments) {
    return new SchemaTimes(List.of(), arguments, ReadView.UNBOUNDED);
  }

  /** For planning the same text with the same schemas. */
  SchemaTimes again() {
    return new SchemaTimes(chosen, null, guess);
  }

  /** For planning afresh after the catalog changed meanwhile. */
  SchemaTimes restarted() {
    return new SchemaTimes(inherited, arguments, guess);
  }

  /** The next guess when a name was not found, which is one DDL earlier. Null if there is none. */
  @Nullable
  SchemaTimes earlier() {
    return earlierGuess < 0 ? null : new SchemaTimes(inherited, arguments, earlierGuess);
  }

  /** The {@link ReadView#before} bound for the statement's next AS OF. */
  long choose(Moment time, int parameterCount, Store store, SessionOptions options) {
    boolean needsValue = Plans.usesParameter(time.value(), index -> index < parameterCount);
    readsParameter |= needsValue;
    guessing = needsValue && arguments == null && chosen.size() >= inherited.size();
    long before = guess;
    if (chosen.size() < inherited.size()) {
      before = inherited.get(chosen.size());
    } else if (!guessing) {
      @Nullable Object[] values = arguments != null ? arguments : new Object[parameterCount + 1];
      values[parameterCount] = options.now();
      try {
        before = new CompiledMoment(
                time.map(value -> SessionValues.bind(value, store, new SessionUser(store))))
            .before(values);
      } catch (BennuException reportedByTheRun) {
        before = guess;
      }
    }
    chosen.add(before);
    return Math.min(before, options.before());
  }

  /**
   * Told of each name that was looked up at the latest choice. If no table had it at that time, one
   * that was dropped may have had it earlier.
   */
  void lookedUp(TableName name, Optional<TableSchema> found, Store store) {
    if (guessing) {
      found
          .map(TableSchema::timestamp)
          .filter(since -> since < guess)
          .or(() -> store.lastNamed(name, guess - 1).map(table -> table.timestamp() + 1))
          .ifPresent(earlier -> earlierGuess = Math.max(earlierGuess, earlier));
    }
  }

  /** Whether the statement has an AS OF. */
  boolean any() {
    return !chosen.isEmpty();
  }

  /** Whether only the values of a run can tell which schema it needs. */
  boolean readsParameter() {
    return readsParameter;
  }
}
