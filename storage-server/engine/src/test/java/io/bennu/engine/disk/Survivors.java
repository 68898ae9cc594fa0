package io.bennu.engine.disk;

import java.util.List;
import java.util.Random;

/** Chooses which of the changes that were not forced have reached the disk. */
final class Survivors {
  private Survivors() {}

  /** None, all, the first few, about half, or nearly all. They stay in order. */
  static <T> List<T> of(List<T> changes, Random random) {
    return switch (random.nextInt(6)) {
      case 0, 1 -> List.of();
      case 2 -> List.copyOf(changes);
      case 3 -> List.copyOf(changes.subList(0, random.nextInt(changes.size() + 1)));
      case 4 -> changes.stream().filter(change -> random.nextBoolean()).toList();
      default -> changes.stream().filter(change -> random.nextInt(10) > 0).toList();
    };
  }
}
