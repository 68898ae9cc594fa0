package io.bennu.api.key;

/** The row keys from {@code start}, inclusive, to {@code end}, exclusive. Never empty. */
public record KeyRange(Key start, Key end) {
  public static final KeyRange ALL = new KeyRange(Key.MIN, Key.MAX);

  public KeyRange {
    if (start.compareTo(end) >= 0) {
      throw new IllegalArgumentException("start %s must sort before end %s".formatted(start, end));
    }
  }
}
