package io.bennu.api.activity;

import io.bennu.api.error.SqlError;
import java.util.function.Supplier;

/**
 * Tells a store what one session is doing, for the SYSTEM views. No call waits for an answer or
 * fails. One thread at a time, which is the one that uses the store.
 */
public interface Activity {
  /** Keeps nothing. */
  Activity NONE = new Activity() {};

  /** Longer SQL is {@link #cut}. */
  int MAX_SQL_LENGTH = 2000;

  int MAX_NAME_LENGTH = 200;

  /** The text, or its start and three dots in at most so many characters. */
  static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    int end = length - 3;
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
  }

  /**
   * Starts a statement, which the store's calls then work for.
   *
   * @param sql gives its text, {@link #cut} and without any password, to any thread and only if
   *     that is needed
   */
  default Execution begin(Supplier<String> sql) {
    return Execution.NONE;
  }

  /** Whether CANCEL QUERY has named the statement that it is working for. Any thread may ask. */
  default boolean isCancelled() {
    return false;
  }

  /** The application was given this error. */
  default void countFailure(SqlError error) {}

  /** Empty for none. */
  default void setApplication(String name) {}

  default void setInTransaction(boolean open) {}

  /** The thread of a CANCEL SESSION runs this, and then closes the store. */
  default void onCancelled(Runnable action) {}
}
