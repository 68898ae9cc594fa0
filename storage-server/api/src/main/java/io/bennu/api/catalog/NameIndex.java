package io.bennu.api.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Values by name. A search reads only the names that fit its pattern up to the first %, so one for
 * a single name takes no longer among thousands, even if that name has underscores.
 */
public final class NameIndex<V> {
  private final NavigableMap<String, Map<String, V>> byName = new TreeMap<>();

  public @Nullable V get(TableName name) {
    return byName.getOrDefault(name.name(), Map.of()).get(name.schema());
  }

  public void put(TableName name, V value) {
    byName.computeIfAbsent(name.name(), unused -> new HashMap<>(2)).put(name.schema(), value);
  }

  public void remove(TableName name) {
    byName.computeIfPresent(name.name(), (same, schemas) -> {
      schemas.remove(name.schema());
      return schemas.isEmpty() ? null : schemas;
    });
  }

  public boolean isEmpty() {
    return byName.isEmpty();
  }

  /** The entries whose names match, in the order of those. */
  public SortedMap<TableName, V> find(NameSearch search) {
    NamePattern schemas = NamePattern.of(search.schema());
    SortedMap<TableName, V> found = new TreeMap<>();
    for (String name : matching(NamePattern.of(search.name()))) {
      byName.getOrDefault(name, Map.of()).forEach((schema, value) -> {
        if (schemas.test(schema)) {
          found.put(new TableName(schema, name), value);
        }
      });
    }
    return found;
  }

  private List<String> matching(NamePattern pattern) {
    List<String> starts = List.of("");
    for (int i = 0; i < pattern.length() && !starts.isEmpty(); i++) {
      List<String> longer = new ArrayList<>();
      int part = pattern.part(i);
      for (String start : starts) {
        if (part == NamePattern.ANY_RUN) {
          addMatching(start, pattern, longer);
        } else if (part == NamePattern.ANY_ONE) {
          addContinuations(start, longer);
        } else if (first(start + Character.toString(part), start + Character.toString(part))
            != null) {
          longer.add(start + Character.toString(part));
        }
      }
      starts = longer;
      if (part == NamePattern.ANY_RUN) {
        break;
      }
    }
    return starts;
  }

  /** The first name from {@code least} on, if it has this start. */
  private @Nullable String first(String start, String least) {
    String name = byName.ceilingKey(least);
    return name != null && name.startsWith(start) ? name : null;
  }

  private void addMatching(String start, NamePattern pattern, List<String> found) {
    for (String name : byName.tailMap(start).keySet()) {
      if (!name.startsWith(start)) {
        return;
      } else if (pattern.test(name)) {
        found.add(name);
      }
    }
  }

  /** Adds the start with each character that follows it in some name. */
  private void addContinuations(String start, List<String> found) {
    String name = first(start, start + Character.MIN_VALUE);
    while (name != null) {
      String longer = name.substring(0, name.offsetByCodePoints(start.length(), 1));
      found.add(longer);
      char last = longer.charAt(longer.length() - 1);
      name = last == Character.MAX_VALUE
          ? null
          : first(start, longer.substring(0, longer.length() - 1) + (char) (last + 1));
    }
  }
}
