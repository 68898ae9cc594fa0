package io.bennu.engine.heat;

import io.bennu.engine.heat.Sample.Weighted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A copy of one table's samples, by the start of their period. */
final class Traffic {
  private static final int RECENT_PERIODS = 6;

  private final NavigableMap<Long, List<Weighted>> reads = new TreeMap<>();
  private final NavigableMap<Long, List<Weighted>> writes = new TreeMap<>();

  /** By table id: that of one tenant's sessions, or of all sessions if the tenant is empty. */
  static Map<Long, Traffic> of(List<Period> periods, String tenant) {
    Map<Long, Traffic> all = new HashMap<>();
    for (Period period : periods) {
      period.samples.forEach((source, sample) -> {
        if (tenant.isEmpty() || tenant.equals(source.tenant())) {
          sample.addTo(all.computeIfAbsent(source.tableId(), id -> new Traffic())
              .byPeriod(source.writes())
              .computeIfAbsent(period.start, start -> new ArrayList<>()));
        }
      });
    }
    return all;
  }

  NavigableMap<Long, List<Weighted>> byPeriod(boolean ofWrites) {
    return ofWrites ? writes : reads;
  }

  /** The latest minute's worth of periods that have any, or more if they have few. Oldest first. */
  List<Weighted> recent(boolean ofWrites) {
    List<Weighted> recent = new ArrayList<>();
    int periods = 0;
    for (List<Weighted> sample : byPeriod(ofWrites).descendingMap().values()) {
      if (periods++ >= RECENT_PERIODS && HotSpots.isEnough(recent)) {
        break;
      }
      recent.addAll(0, sample);
    }
    return recent;
  }
}
