package io.bennu.engine;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableOptions;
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

  /** For each key, the places of its versions in the list, by timestamp. */
  private final Map<List<Object>, List<Integer>> placesByKey = new HashMap<>();

  private TtlModel ttls = new TtlModel();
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
    placesByKey.forEach((rowKey, places) -> copy.placesByKey.put(rowKey, new ArrayList<>(places)));
    copy.ttls = ttls.copy();
    return copy;
  }

  Comparator<List<Object>> keyOrder() {
    return keyOrder;
  }

  void add(Version version) {
    List<Integer> places = placesByKey.computeIfAbsent(version.key(), unseen -> new ArrayList<>());
    places.add(size());
    versions.add(version);
    places.sort(Comparator.comparingLong(place -> versions.get(place).timestamp()));
  }

  /** The first options hold for all time. */
  void setOptions(TableOptions options, long time) {
    ttls.set(options, time, size());
  }

  long shortestHistory() {
    return ttls.shortestHistory();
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

  /**
   * The rows in key order, each with the given columns, of which the first are the key's. Expiry is
   * judged at the bound, or without one at the time given.
   */
  List<List<Object>> read(long before, long time, List<Column> columns) {
    long now = before == ReadView.UNBOUNDED ? time : before - 1;
    List<List<Object>> result = new ArrayList<>();
    placesByKey.forEach((rowKey, places) -> {
      List<Integer> life = life(places, before);
      int last = life.isEmpty() ? -1 : life.get(life.size() - 1);
      if (last >= 0 && ttls.rowExpiry(versions.get(last).timestamp(), last) > now) {
        List<Object> row = new ArrayList<>(rowKey);
        columns
            .subList(key.size(), columns.size())
            .forEach(column -> row.add(value(life, column, now)));
        result.add(row);
      }
    });
    result.sort(keyOrder);
    return result;
  }

  /** The places of a row's upserts since it was last deleted or let expire. */
  private List<Integer> life(List<Integer> places, long before) {
    List<Integer> life = new ArrayList<>();
    for (int place : places) {
      Version version = versions.get(place);
      if (version.timestamp() >= before) {
        break;
      }
      int last = life.isEmpty() ? -1 : life.get(life.size() - 1);
      if (version.delete()
          || (last >= 0
              && ttls.rowExpiry(versions.get(last).timestamp(), last, place)
                  <= version.timestamp())) {
        life.clear();
      }
      if (!version.delete()) {
        life.add(place);
      }
    }
    return life;
  }

  private Object value(List<Integer> life, Column column, long now) {
    Object value = column.defaultValue();
    for (int place : life) {
      Version version = versions.get(place);
      if (version.cells().containsKey(column.id())) {
        boolean expired = ttls.cellExpiry(version.timestamp(), place, column.family()) <= now;
        value = expired ? column.defaultValue() : version.cells().get(column.id());
      }
    }
    return value;
  }
}
