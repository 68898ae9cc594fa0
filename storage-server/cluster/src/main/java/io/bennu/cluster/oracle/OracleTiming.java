package io.bennu.cluster.oracle;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * How an oracle tells time spans. Only tests need another than {@link #STANDARD}.
 *
 * @param tenure for how long a write proves that no other server answers for the oracle's region
 */
public record OracleTiming(LongSupplier nanoTime, Duration tenure) {
  public static final OracleTiming STANDARD =
      new OracleTiming(System::nanoTime, Duration.ofSeconds(1));
}
