package io.bennu.engine;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A table as the plain list of everything ever written to it, read by replaying that list. */
final class Model {
  /** A delete has no cells. The cells are by column id. */
  record Version(List<Object> key, long timestamp, boolean delete, Map<Integer, Object> cells) {}

  private final List<Version> versions = new ArrayList<>();
  private final List<KeyPart> key;
  private final Comparator<List<Object>> keyOrder;

  Model(List<KeyPart> key) {
    Comparator<List<Object>> order = Comparator.comparing(List::isEmpty);
    for (int part = 0; part < key.size(); part++) {
      int index = part;
      Comparator<Object> values = (a, b) -> a instanceof Long number
          ? number.compareTo((Long) b)
          : ((String) a).compareTo((String) b);
      order = order.thenComparing(
          row -> row.get(index),
          Comparator.nullsFirst(key.get(part).descending() ? values.reversed() : values));
    }
    this.key = key;
    this.keyOrder = order;
  }

  Model copy() {
    Model copy = new Model(key);
    copy.versions.addAll(versions);
    return copy;
  }

  Comparator<List<Object>> keyOrder() {
    return keyOrder;
  }

  void add(Version version) {
    versions.add(version);
  }

  /** Stands for a snapshot. */
  int size() {
    return versions.size();
  }

  Set<Long> timestamps() {
    return versions.stream().map(Version::timestamp).collect(Collectors.toCollection(TreeSet::new));
  }

  boolean writtenSince(Predicate<List<Object>> keys, int snapshot) {
    return versions.subList(snapshot, size()).stream().map(Version::key).anyMatch(keys);
  }

  /** The rows in key order, each with the given columns, of which the first are the key's. */
  List<List<Object>> read(int snapshot, long before, List<Column> columns) {
    List<Version> visible = versions.subList(0, snapshot).stream()
        .filter(version -> version.timestamp() < before)
        .sorted(Comparator.comparingLong(Version::timestamp))
        .toList();
    Map<List<Object>, Map<Integer, Object>> rows = new HashMap<>();
    for (Version version : visible) {
      if (version.delete()) {
        rows.remove(version.key());
      } else {
        rows.computeIfAbsent(version.key(), key -> new HashMap<>()).putAll(version.cells());
      }
    }
    List<List<Object>> result = new ArrayList<>();
    rows.forEach((key, cells) -> {
      List<Object> row = new ArrayList<>(key);
      for (Column column : columns.subList(key.size(), columns.size())) {
        row.add(cells.getOrDefault(column.id(), column.defaultValue()));
      }
      result.add(row);
    });
    result.sort(keyOrder);
    return result;
  }
}
