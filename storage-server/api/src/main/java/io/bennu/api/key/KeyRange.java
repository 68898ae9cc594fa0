package io.bennu.api.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The row keys from {@code start}, inclusive, to {@code end}, exclusive. Never empty. */
public record KeyRange(Key start, Key end) {
  public static final KeyRange ALL = new KeyRange(Key.MIN, Key.MAX);

  public KeyRange {
    if (start.compareTo(end) >= 0) {
      throw new IllegalArgumentException("start %s must sort before end %s".formatted(start, end));
    }
  }

  /** The range of one key alone. */
  public static KeyRange only(Key key) {
    return new KeyRange(key, Key.wrap(Arrays.copyOf(key.bytes(), key.bytes().length + 1)));
  }

  /** What it has in common with another; null if nothing. */
  public @Nullable KeyRange within(KeyRange other) {
    Key from = Key.max(start, other.start);
    Key to = Key.min(end, other.end);
    return from.compareTo(to) < 0 ? new KeyRange(from, to) : null;
  }

  /** Parts ascending, disjoint ranges at some ascending bounds. No part is empty. */
  public static List<List<KeyRange>> cut(List<KeyRange> ranges, List<Key> bounds) {
    List<List<KeyRange>> parts = new ArrayList<>();
    Key partEnd = Key.MIN;
    int next = 0;
    for (KeyRange range : ranges) {
      for (Key from = range.start; from.compareTo(range.end) < 0; from = partEnd) {
        if (from.compareTo(partEnd) >= 0) {
          while (next < bounds.size() && bounds.get(next).compareTo(from) <= 0) {
            next++;
          }
          partEnd = next < bounds.size() ? bounds.get(next) : Key.MAX;
          parts.add(new ArrayList<>());
        }
        parts.get(parts.size() - 1).add(new KeyRange(from, Key.min(range.end, partEnd)));
      }
    }
    return parts;
  }

  /** What two lists of ascending, disjoint ranges have in common. */
  public static List<KeyRange> common(List<KeyRange> some, List<KeyRange> others) {
    List<KeyRange> both = new ArrayList<>();
    for (int i = 0, j = 0; i < some.size() && j < others.size(); ) {
      KeyRange part = some.get(i).within(others.get(j));
      if (part != null) {
        both.add(part);
      }
      if (some.get(i).end.compareTo(others.get(j).end) < 0) {
        i++;
      } else {
        j++;
      }
    }
    return both;
  }
}
