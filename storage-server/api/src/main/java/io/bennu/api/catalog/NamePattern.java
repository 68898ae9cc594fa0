package io.bennu.api.catalog;

import java.sql.DatabaseMetaData;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The name patterns of SHOW and {@link DatabaseMetaData}: % and _, escaped by a backslash. */
public final class NamePattern implements Predicate<String> {
  static final int ANY_RUN = -1;
  static final int ANY_ONE = -2;

  /** Code points and wildcards. */
  private final int[] parts;

  private NamePattern(int[] parts) {
    this.parts = parts;
  }

  /** A null pattern matches every name. */
  public static NamePattern of(@Nullable String pattern) {
    int[] written = (pattern == null ? "%" : pattern).codePoints().toArray();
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
    return new NamePattern(parts.build().toArray());
  }

  /** The pattern that only this name matches, or that all do if it is null. */
  public static String only(@Nullable String name) {
    return name == null ? "%" : name.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
  }

  int length() {
    return parts.length;
  }

  /** A code point, or one of the two wildcards. */
  int part(int index) {
    return parts[index];
  }

  @Override
  public boolean test(String name) {
    return (parts.length == 1 && parts[0] == ANY_RUN) || matches(name);
  }

  /** Backs up to the last % only, where a regular expression could take exponential time. */
  private boolean matches(String name) {
    int part = 0;
    int at = 0;
    int afterRun = -1;
    int runEnd = 0;
    while (at < name.length()) {
      if (part < parts.length && parts[part] == ANY_RUN) {
        afterRun = ++part;
        runEnd = at;
      } else if (part < parts.length
          && (parts[part] == ANY_ONE || parts[part] == name.codePointAt(at))) {
        part++;
        at += Character.charCount(name.codePointAt(at));
      } else if (afterRun >= 0) {
        part = afterRun;
        runEnd += Character.charCount(name.codePointAt(runEnd));
        at = runEnd;
      } else {
        return false;
      }
    }
    while (part < parts.length && parts[part] == ANY_RUN) {
      part++;
    }
    return part == parts.length;
  }
}
