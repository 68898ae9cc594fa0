package io.bennu.bench.results;

import java.util.List;
import java.util.Optional;

/**
 * Figures that were taken together. Only those of one run are ever compared.
 *
 * @param setting sentences that give the sizes, the machine and the versions
 */
public record Run(String name, String setting, List<Figure> figures) {
  /** A sentence for a setting. */
  public static String machine() {
    return "%s cores, %s %s, Java %s."
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"));
  }

  public Optional<Figure> find(String operation, String contestant) {
    return figures.stream()
        .filter(f -> f.operation().equals(operation) && f.contestant().equals(contestant))
        .findFirst();
  }
}
