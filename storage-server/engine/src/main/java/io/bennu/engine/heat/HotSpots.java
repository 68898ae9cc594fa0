package io.bennu.engine.heat;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import io.bennu.api.key.Key;
import io.bennu.engine.heat.Sample.Weighted;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Finds the hot spots in a table's reads, or in its writes. */
final class HotSpots {
  private static final int FEWEST_OPERATIONS = 100;
  private static final int FEWEST_SAMPLED = 50;

  private static final double KEY_SHARE = 0.2;
  private static final double RANGE_SHARE = 0.4;

  /** A spot gets at least this many times its share of the rows. */
  private static final int CROWDING = 4;

  /** The share that is hot even if the table has so few rows that it cannot be crowded. */
  private static final double NEARLY_ALL = 0.9;

  private static final int TRIED_PAIRS = 1_000;

  private final Bands bands;
  private final double total;

  /** In order of time. Those that a spot has explained are taken out. */
  private final List<Weighted> rest;

  private HotSpots(List<Weighted> sample, Bands bands) {
    this.bands = bands;
    this.total = count(sample);
    this.rest = new ArrayList<>(sample);
  }

  /** Takes operations in order of time, and gives the hottest spot first. */
  static List<HotSpot> find(List<Weighted> sample, Bands bands, boolean writes) {
    if (!isEnough(sample)) {
      return List.of();
    }
    HotSpots finder = new HotSpots(sample, bands);
    List<HotSpot> spots = finder.takeHotKeys();
    Optional<HotSpot> sequence = writes ? finder.sequence() : Optional.empty();
    sequence.or(finder::range).ifPresent(spots::add);
    spots.sort(Comparator.comparingDouble(HotSpot::share).reversed());
    return spots;
  }

  static boolean isEnough(List<Weighted> sample) {
    return sample.size() >= FEWEST_SAMPLED && count(sample) >= FEWEST_OPERATIONS;
  }

  static long count(List<Weighted> sample) {
    return sample.stream().mapToLong(Weighted::weight).sum();
  }

  private List<HotSpot> takeHotKeys() {
    double least = Math.max(KEY_SHARE, Math.min(NEARLY_ALL, (double) CROWDING / bands.count()));
    List<HotSpot> spots = new ArrayList<>();
    rest.stream()
        .filter(each -> !each.touch().isScan())
        .collect(
            groupingBy(each -> each.touch().start(), TreeMap::new, summingLong(Weighted::weight)))
        .forEach((key, count) -> {
          if (count / total >= least) {
            Touch touch = new Touch(key, null);
            int band = bands.touchedBy(touch).nextSetBit(0);
            spots.add(new HotSpot(HotSpot.Kind.KEY, count / total, band, band, key));
            rest.removeIf(each -> each.touch().equals(touch));
          }
        });
    return spots;
  }

  /**
   * In a young table such writes are spread evenly over today's bands, and only their order tells.
   * Pairs at any distance are compared, since rounds over many entities also rise from one write to
   * the next.
   */
  private Optional<HotSpot> sequence() {
    double share = count(rest) / total;
    if (share < RANGE_SHARE) {
      return Optional.empty();
    }
    List<Key> keys = rest.stream().map(each -> bands.stored(each.touch())).toList();
    SplittableRandom random = new SplittableRandom(0);
    int rising = 0;
    int falling = 0;
    for (int pair = 0; pair < TRIED_PAIRS && keys.size() > 1; pair++) {
      int one = random.nextInt(keys.size());
      int other = (one + 1 + random.nextInt(keys.size() - 1)) % keys.size();
      int order = keys.get(Math.max(one, other)).compareTo(keys.get(Math.min(one, other)));
      rising += order > 0 ? 1 : 0;
      falling += order < 0 ? 1 : 0;
    }
    int band = bands.touchedBy(rest.get(rest.size() - 1).touch()).nextSetBit(0);
    return Math.max(rising, falling) >= NEARLY_ALL * TRIED_PAIRS
        ? Optional.of(new HotSpot(HotSpot.Kind.SEQUENCE, share, band, band, null))
        : Optional.empty();
  }

  /** The run of bands that most exceeds what would count as crowded. */
  private Optional<HotSpot> range() {
    double[] all = new double[bands.count()];
    double[] scans = new double[bands.count()];
    for (Weighted each : rest) {
      BitSet touched = bands.touchedBy(each.touch());
      double part = each.weight() / total / touched.cardinality();
      touched.stream().forEach(band -> {
        all[band] += part;
        scans[band] += each.touch().isScan() ? part : 0;
      });
    }
    HotSpot best = null;
    double bestExcess = 0;
    for (int first = 0; first < all.length; first++) {
      double share = 0;
      double scanned = 0;
      for (int last = first; last < all.length; last++) {
        share += all[last];
        scanned += scans[last];
        double excess = share - (double) CROWDING * (last - first + 1) / all.length;
        if (share >= RANGE_SHARE && excess > bestExcess) {
          HotSpot.Kind kind = scanned > share / 2 ? HotSpot.Kind.SCANS : HotSpot.Kind.RANGE;
          best = new HotSpot(kind, Math.min(1, share), first, last, null);
          bestExcess = excess;
        }
      }
    }
    return Optional.ofNullable(best);
  }
}
