package io.bennu.conformance.cluster;

import io.bennu.api.key.Key;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** A table of a {@link SimulatedCluster}, with its regions by their starts. */
record SimulatedTable(
    String name,
    Set<String> families,
    SimulatedRows rows,
    NavigableMap<Key, SimulatedRegion> regions) {
  SimulatedTable(String name) {
    this(name, new CopyOnWriteArraySet<>(), new SimulatedRows(), new ConcurrentSkipListMap<>());
  }
}
