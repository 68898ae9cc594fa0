package io.bennu.engine.heat;

import io.bennu.engine.heat.Sample.Weighted;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A copy of one table's samples, by the start of their period. */
final class Traffic {
  private static final int RECENT_PERIODS = 6;

  private final Map<Operation, NavigableMap<Long, List<Weighted>>> samples =
      new EnumMap<>(Operation.class);

  /** By table id: that of one tenant's sessions, or of all sessions if the tenant is empty. */
  static Map<Long, Traffic> of(List<Period> periods, Set<Long> tableIds, String tenant) {
    Map<Long, Traffic> all = new HashMap<>();
    for (Period period : periods) {
      period.samples.forEach((source, sample) -> {
        if (tableIds.contains(source.tableId())
            && (tenant.isEmpty() || tenant.equals(source.tenant()))) {
          sample.addTo(all.computeIfAbsent(source.tableId(), id -> new Traffic())
              .byPeriod(source.operation())
              .computeIfAbsent(period.start, start -> new ArrayList<>()));
        }
      });
    }
    return all;
  }

  NavigableMap<Long, List<Weighted>> byPeriod(Operation operation) {
    return samples.computeIfAbsent(operation, any -> new TreeMap<>());
  }

  /** The starts of those that have any traffic. */
  NavigableSet<Long> periods() {
    NavigableSet<Long> all = new TreeSet<>();
    samples.values().forEach(byPeriod -> all.addAll(byPeriod.keySet()));
    return all;
  }

  /**
   * Those in the table's latest minute of traffic, oldest first. If there are some but too few to
   * judge, earlier ones are added.
   */
  List<Weighted> recent(Operation operation) {
    long since =
        periods().descendingSet().stream().limit(RECENT_PERIODS).reduce(Long.MAX_VALUE, Math::min);
    List<Weighted> recent = new ArrayList<>();
    for (var period : byPeriod(operation).descendingMap().entrySet()) {
      if (period.getKey() < since && (recent.isEmpty() || HotSpots.isEnough(recent))) {
        break;
      }
      recent.addAll(0, period.getValue());
    }
    return recent;
  }
}
