package io.bennu.planner.describe;

import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The name patterns of SHOW and {@link DatabaseMetaData}: % and _, escaped by a backslash. */
public final class NamePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private NamePattern() {}

  /** A null pattern matches every name. */
  public static Predicate<String> of(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    int[] written = pattern.codePoints().toArray();
    IntStream.Builder parts = IntStream.builder();
    int at = 0;
    while (at < written.length) {
      int next = written[at++];
      if (next == '\\' && at < written.length) {
        parts.add(written[at++]);
      } else {
        parts.add(next == '%' ? ANY_RUN : next == '_' ? ANY_ONE : next);
      }
    }
    int[] compiled = parts.build().toArray();
    return name -> matches(compiled, name.codePoints().toArray());
  }

  /** Backs up to the last % only, where a regular expression could take exponential time. */
  private static boolean matches(int[] pattern, int[] name) {
    int part = 0;
    int at = 0;
    int afterRun = -1;
    int runEnd = 0;
    while (at < name.length) {
      if (part < pattern.length && pattern[part] == ANY_RUN) {
        afterRun = ++part;
        runEnd = at;
      } else if (part < pattern.length && (pattern[part] == ANY_ONE || pattern[part] == name[at])) {
        part++;
        at++;
      } else if (afterRun >= 0) {
        part = afterRun;
        at = ++runEnd;
      } else {
        return false;
      }
    }
    return Arrays.stream(pattern, part, pattern.length).allMatch(rest -> rest == ANY_RUN);
  }
}
