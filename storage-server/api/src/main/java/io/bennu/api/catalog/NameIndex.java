package io.bennu.api.catalog;

import io.bennu.api.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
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
  public Map<TableName, V> find(NameSearch search) {
    List<Map.Entry<TableName, V>> found = matches(search);
    found.sort(Map.Entry.comparingByKey());
    Map<TableName, V> ordered = new LinkedHashMap<>(2 * found.size());
    found.forEach(entry -> ordered.put(entry.getKey(), entry.getValue()));
    return ordered;
  }

  /** The values whose names match, in any order. */
  public List<V> values(NameSearch search) {
    return Lists.map(matches(search), Map.Entry::getValue);
  }

  private List<Map.Entry<TableName, V>> matches(NameSearch search) {
    NamePattern schemas = NamePattern.of(search.schema());
    NamePattern names = NamePattern.of(search.name());
    List<Map.Entry<TableName, V>> found = new ArrayList<>();
    var rest = byName.entrySet().iterator();
    while (rest.hasNext()) {
      var entry = rest.next();
      String name = entry.getKey();
      String next = nextCandidate(name, names);
      if (next != null && next.compareTo(name) > 0) {
        rest = byName.tailMap(next, true).entrySet().iterator();
      } else if (names.test(name)) {
        entry.getValue().forEach((schema, value) -> {
          if (schemas.test(schema)) {
            found.add(Map.entry(new TableName(schema, name), value));
          }
        });
      }
    }
    return found;
  }

  /** Where to look on if the name does not fit the pattern up to its first %, or else null. */
  private static @Nullable String nextCandidate(String name, NamePattern pattern) {
    int at = 0;
    for (int i = 0; i < pattern.length(); i++) {
      int part = pattern.part(i);
      if (part == NamePattern.ANY_RUN || (part == NamePattern.ANY_ONE && at == name.length())) {
        return null;
      } else if (part != NamePattern.ANY_ONE
          && (at == name.length() || name.codePointAt(at) != part)) {
        String fitting = name.substring(0, at) + Character.toString(part);
        return fitting.compareTo(name) > 0 ? fitting : name.substring(0, at) + Character.MAX_VALUE;
      }
      at += Character.charCount(name.codePointAt(at));
    }
    return at == name.length() ? null : name.substring(0, at) + Character.MAX_VALUE;
  }
}
